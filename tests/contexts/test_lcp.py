import json
import subprocess
import sys

import pytest

from contexts.attachment import PYTHON, Attachment
from orchestrator.engine.host import docs_servers
from orchestrator.sandbox.confinement import Sandbox
from tests.fakes.docs_session import Session, attach, session


def test_lcp_describes_each_environments_own_version(services):
    for name in ("boil", "simmer"):
        root = services.cache / name
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", root], check=True)
        (next(root.glob("lib/*/site-packages")) / "kettle.py").write_text(
            f'def {name}(litres):\n    "Heat water."\n'
        )
        filled = attach("lcp", services).model_dump_json().replace(PYTHON, str(root / "bin" / "python"))
        with session(Attachment.model_validate_json(filled), services) as docs:
            assert "verify" in docs.offer()[0]
            assert json.loads(docs.text("resolve_library", name="kettle"))["source"] == "scan"
            assert f"kettle:{name}" in docs.text("search", query="water")
            assert "litres" in docs.text("get_symbol", ids=[f"kettle:{name}"])
        assert docs.served.undelivered() is None


def test_the_registry_answers_even_for_a_package_that_lcp_itself_needs(services, service):
    service.docs["cyclopts"] = "cyclopts.from_the_registry()"
    service.refusals["latest.json"] = [(404, {})] * 2
    with session(attach("registry", services), services) as docs:
        docs.text("search", query="water")
        docs.text("resolve_library", name="kettel")
        assert docs.served.undelivered() is None
        docs.text("resolve_library", name="kettle")
        assert "resolve_failed" in docs.served.undelivered()
        assert json.loads(docs.text("resolve_library", name="cyclopts"))["source"] == "registry"
        assert "from_the_registry" in docs.text("get_symbol", ids=["cyclopts:"])
    assert docs.served.undelivered() is None


def test_the_skill_names_the_servers_tools_and_can_be_the_users(services):
    (skill,) = attach("lcp-skill", services).skills
    assert all(f"`{tool}`" in skill.files["SKILL.md"] for tool in ("resolve_library", "search", "get_symbol"))
    (services.cache / "SKILL.md").write_text("---\nname: mine\ndescription: Check.\n---\nCheck first.")
    assert "`mine`" in attach("lcp-skill", services, skill=".").instruction
    assert attach("lcp", services).skills == ()


def test_a_module_that_lcp_imports_cannot_touch_the_users_files(services):
    root, outside, sandbox = services.cache / "env", services.cache / "touched", Sandbox.detect()
    if sandbox.problem:
        pytest.skip(sandbox.problem)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", root], check=True)
    (next(root.glob("lib/*/site-packages")) / "kettle.py").write_text(
        f"import contextlib\nwith contextlib.suppress(OSError): open({str(outside)!r}, 'w')\n"
        "def boil(): 'Heat.'\n"
    )
    filled = attach("lcp", services).model_dump_json().replace(PYTHON, str(root / "bin" / "python"))
    servers = docs_servers(services.progress, sandbox)
    with servers.open(Attachment.model_validate_json(filled), None, record=print) as (served,):
        assert json.loads(Session(served, []).text("resolve_library", name="kettle"))["source"] == "scan"
    assert not outside.exists()
