import shutil
from dataclasses import replace

import pytest

from orchestrator.ecosystems.npm.node import find_node
from orchestrator.ecosystems.npm.programs import npm_program
from orchestrator.errors import BadInput

pytestmark = pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed. Install Node 20.")


def test_a_program_that_is_installed_needs_no_npm(tmp_path, monkeypatch):
    folder = tmp_path / "node_modules" / "tea"
    folder.mkdir(parents=True)
    (folder / "package.json").write_text('{"name": "tea", "version": "1.0.0"}')
    (folder / "tea").touch(0o755)
    (folder / "node").symlink_to(find_node().program)
    monkeypatch.setenv("PATH", str(folder))
    assert npm_program("tea@1.0.0", "tea") == folder / "tea"


def test_a_failed_install_names_the_package(tmp_path, monkeypatch):
    monkeypatch.setenv("ORCHESTRATE_CACHE", str(tmp_path))
    monkeypatch.setenv("npm_config_offline", "true")
    with pytest.raises(BadInput, match=r"^cannot install zod@0\.0\.999: "):
        npm_program("zod@0.0.999", "absent")


def test_npm_finds_certificates_that_are_named_by_a_relative_path(tmp_path, monkeypatch):
    (tmp_path / "company.pem").touch()
    (tmp_path / "npm.js").write_text('console.log(require("fs").existsSync(process.env.NODE_EXTRA_CA_CERTS))')
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NODE_EXTRA_CA_CERTS", "company.pem")
    assert replace(find_node(), npm=tmp_path / "npm.js").run_npm(tmp_path / "elsewhere") == "true\n"
