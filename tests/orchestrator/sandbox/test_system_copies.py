import json
from pathlib import Path

import pytest

from orchestrator.sandbox.confinement import Sandbox

IN_NPM = Path("/usr/lib/node_modules/npm/node_modules/semver/package.json")


@pytest.fixture(scope="module")
def sandbox():
    found = Sandbox.detect()
    if found.problem:
        pytest.skip(found.problem)
    return found


def readable(cell, path):
    return cell.run(["cat", str(path)], timeout=60).code == 0


@pytest.mark.skipif(not IN_NPM.exists(), reason="npm is not installed in /usr")
def test_the_copy_inside_npm_is_hidden_unless_npm_is_the_program_to_run(sandbox):
    with sandbox.cell() as plain, sandbox.without(["semver"]).cell() as cell:
        assert (readable(plain, IN_NPM), readable(cell, IN_NPM)) == (True, False)
        cell.allow_program(Path("/usr/lib/node_modules/npm/bin/npm-cli.js"))
        assert readable(cell, IN_NPM)


def test_copies_beside_an_assistant_are_hidden_but_for_the_one_that_it_runs_on(sandbox, tmp_path):
    top = tmp_path / "node_modules"
    packages = {"agent": ["part"], "part": ["zod"], "zod": [], "other/node_modules/zod": [], "@types/zod": []}
    for folder, needs in packages.items():
        (top / folder).mkdir(parents=True)
        (top / folder / "package.json").write_text(json.dumps({"dependencies": dict.fromkeys(needs, "*")}))
    with sandbox.without(["zod"]).cell() as cell:
        cell.allow_program(top / "agent/cli.js")
        assert [name for name in packages if readable(cell, top / name / "package.json")] == [
            "agent",
            "part",
            "zod",
        ]
