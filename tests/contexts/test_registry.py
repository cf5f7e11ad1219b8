import json
import os
import subprocess
import sys

import pytest
from pydantic import ValidationError

from contexts.attachment import Attachment
from contexts.errors import ContextError
from contexts.registry import build_context, context_kinds
from tests.fakes.docs_session import attach
from tests.fakes.services import LIBRARY

OPTIONS = {
    "mcp": {"command": ["sh", "server.sh"]},
    "combination": {"of": ["mine", "sitepkg"]},
    "llms-txt": {"index": "llms.txt"},
    "lcp-skill": {"skill": "skills/mine"},
    "vectorstore": {"embeddings": "./model", "instruction": "none", "tools": "none"},
}
DECLARED = {
    "mine": ("mcp", {"command": ["sh"], "instruction": "Ask mine."}),
    "both": ("combination", {"of": ["mine", "both"]}),
}


@pytest.mark.parametrize("kind", context_kinds())
def test_a_stored_context_is_the_same_from_any_folder_and_environment(kind, tmp_path, service, monkeypatch):
    built = build_context(kind, OPTIONS.get(kind, {}), tmp_path, DECLARED)
    stored = json.loads(json.dumps(built.model_dump(mode="json", exclude_none=True)))
    for name in service.environment():
        monkeypatch.setenv(name, "http://127.0.0.1:1")
    assert build_context(kind, stored, tmp_path / "elsewhere", {}) == built


@pytest.mark.parametrize(
    "kind", ["llms-full", "llms-txt", "llms-txt-optimized", "hybrid", "agents-md", "skill"]
)
def test_the_docs_contexts_hold_the_same_pages_with_or_without_an_instruction(services, kind):
    told, untold = attach(kind, services), attach(kind, services, instruction="none")
    assert (told.corpus, told.pages) == (services.docs.digest, tuple(services.docs.by_path))
    assert told.instruction
    assert untold == told.model_copy(update={"instruction": ""})


def test_none_and_baseline_give_nothing(services):
    assert attach("none", services) == attach("baseline", services) == Attachment()


def test_an_option_beats_its_preset_and_its_variable(tmp_path, service):
    assert build_context("hybrid", {"k": 2}, tmp_path, {}).k == 2
    assert build_context("registry", {}, tmp_path, {}).registry == f"{service.url}/registry"
    assert build_context("context7", {"url": "http://127.0.0.1:1/"}, tmp_path, {}).url == "http://127.0.0.1:1"


@pytest.mark.parametrize(
    ("kind", "options", "said"),
    [
        ("vectorstore", {"k": 0}, "greater than"),
        ("vectorstore", {"k": True}, "integer"),
        ("vectorstore", {"k": 50}, "more than the 100,000"),
        ("llms-full", {"deliver": "file"}, "not permitted"),
        ("registry", {"registry": "http://me:pw@127.0.0.1"}, "no password"),
        ("registry", {"registry": False}, "part of this kind"),
        ("hybrid", {"max_tokens": None}, "part of this kind"),
        ("combination", {"of": ["none"]}, "two or more"),
        ("combination", {"of": ["none", "nope"]}, 'unknown context "nope"'),
        ("combination", {"of": ["none", "both"]}, "a combination itself"),
        ("combination", {"of": ["none", {"kind": "hybrid", "k": 0}]}, "hybrid k: "),
    ],
)
def test_bad_options_are_refused(tmp_path, kind, options, said):
    with pytest.raises(ValidationError, match=said):
        build_context(kind, options, tmp_path, DECLARED)


def test_a_combination_has_all_of_its_members(services):
    options = {"of": ["mine", "agents-md", {"kind": "llms-txt", "instruction": "none"}]}
    both = build_context("combination", options, services.cache, DECLARED).attach(LIBRARY, services)
    alone = attach("agents-md", services)
    assert [server.name for server in both.servers] == ["mine", "kettle-docs"]
    assert both.instruction == f"Ask mine.\n\n{alone.instruction}"
    assert (both.files, both.memory, both.pages) == (alone.files, alone.memory, alone.pages)


def test_members_that_clash_are_refused(services):
    with pytest.raises(ContextError, match='both bring the server "kettle-docs"'):
        attach("combination", services, of=["llms-txt", "llms-txt-optimized"])


def test_a_package_adds_a_context_and_a_broken_one_hides_no_other(tmp_path):
    (tmp_path / "extra.py").write_text(
        'from contexts.context import Context\nclass Extra(Context):\n    "More."\n'
    )
    (info := tmp_path / "extra-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: extra\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[orchestrate.contexts]\nextra = extra:Extra\nbad = gone:It\nnone = gone:It"
    )
    code = "import json, contexts.registry as r; print(json.dumps(r.context_kinds()))"
    env = {**os.environ, "PYTHONPATH": str(tmp_path)}
    kinds = json.loads(subprocess.check_output([sys.executable, "-c", code], env=env))
    assert (kinds["extra"], kinds["none"]) == ("More.", "No docs.")
    assert "cannot be loaded" in kinds["bad"]
