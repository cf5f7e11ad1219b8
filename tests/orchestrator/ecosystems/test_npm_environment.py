import json
import shutil
from datetime import date

import pytest

from orchestrator.ecosystems.environments import rebuild_environment
from orchestrator.ecosystems.npm import environment as npm_environment
from orchestrator.ecosystems.npm import lock as npm_lock
from orchestrator.ecosystems.npm.environment import build_npm_environment
from orchestrator.ecosystems.packages import ecosystem_of
from orchestrator.errors import BadInput
from orchestrator.sandbox.confinement import Sandbox

pytestmark = pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed. Install Node 20.")


@pytest.fixture
def without_tools(monkeypatch, tmp_path):
    """A new cache, in which environments are quick to build."""
    monkeypatch.setenv("ORCHESTRATE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(npm_environment, "_tools", lambda _: {})


def package(folder, **manifest):
    folder.mkdir()
    (folder / "package.json").write_text(json.dumps({"name": "@me/lib", "version": "1.0.0", **manifest}))
    (folder / "index.js").write_text("exports.answer = 42")
    return str(folder)


def test_a_starters_lock_is_kept_without_its_registry_and_rebuilt_elsewhere(
    without_tools, tmp_path, monkeypatch
):
    manifest = {"dependencies": {"ms": "^2.0.0"}}
    entry = {"version": "2.1.1", "resolved": "https://mirror.invalid/ms/-/ms-2.1.1.tgz"}
    lock = {"lockfileVersion": 3, "packages": {"": manifest, "node_modules/ms": entry}}
    starter = {"package.json": json.dumps(manifest).encode(), "package-lock.json": json.dumps(lock).encode()}
    built = build_npm_environment(["ms"], starter=starter)
    assert built.version("ms") == "2.1.1" and "http" not in "".join(built.packages)
    renamed = starter | {"package.json": json.dumps({"name": "other", **manifest}).encode()}
    assert build_npm_environment(["ms"], starter=renamed).root == built.root

    first = built.root
    monkeypatch.setenv("ORCHESTRATE_CACHE", str(tmp_path / "worker"))
    again = rebuild_environment(built.runtime, built.packages)
    assert again.root != first and again.digest == built.digest
    assert json.loads((again.site_packages / "ms/package.json").read_bytes())["version"] == "2.1.1"


def test_as_of_installs_the_version_of_that_day(without_tools):
    assert build_npm_environment(["ms"], as_of=date(2020, 1, 1)).version("ms") == "2.1.2"


def test_a_local_package_is_installed_confined_and_shown_read_only(without_tools, tmp_path, sandbox_kind):
    (tmp_path / "mine").write_text("")
    script = f"test -e {tmp_path}/mine && echo outside > seen || echo confined > seen"
    environment = build_npm_environment([package(tmp_path / "lib", scripts={"postinstall": script})])
    with Sandbox.detect().cell() as cell:
        environment.install_in(cell)
        commands = """cat node_modules/@me/lib/seen; node -p 'require("@me/lib").answer'
            touch node_modules/@me/lib/new || echo read-only; mkdir node_modules/.cache && echo cache"""
        said = cell.run(["sh", "-c", commands], timeout=60).stdout.decode()
    assert said.split() == ["confined", "42", "read-only", "cache"]


def test_a_project_that_is_not_built_is_refused(without_tools, tmp_path):
    with pytest.raises(BadInput, match=r"has no dist/index\.js\. Run its build"):
        build_npm_environment([package(tmp_path / "lib", main="./dist/index.js")])


def test_a_version_in_the_suite_wins_over_the_starters():
    starter = {"package.json": b'{"devDependencies": {"a": "1", "b": "1", "vitest": "2"}}'}
    manifest = npm_lock.manifest_for({"a": "3", "b": None}, {"vitest": "4"}, starter)
    assert manifest == {"dependencies": {"a": "3"}, "devDependencies": {"b": "1", "vitest": "2"}}


def test_an_address_with_a_credential_is_not_stored(tmp_path):
    entry = {"resolved": "https://me:secret@example.invalid/a.tgz"}
    (tmp_path / "package-lock.json").write_text(json.dumps({"packages": {"node_modules/a": entry}}))
    with pytest.raises(BadInput, match="holds a credential"):
        npm_lock.lock_lines({}, tmp_path, {})


def test_a_package_json_project_is_never_taken_for_a_pypi_package(tmp_path, monkeypatch):
    package(tmp_path / "zod")
    monkeypatch.chdir(tmp_path)
    named = ["zod", "./zod", "npm:@a/b@1", "pypi:zod", "polars"]
    assert list(map(ecosystem_of, named)) == ["npm", "npm", "npm", "pypi", "pypi"]
