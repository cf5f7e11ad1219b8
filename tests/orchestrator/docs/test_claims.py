"""`docs audit --assistant`, with a scripted assistant that writes true, false and dishonest claims."""

import json
import shlex

import pytest

from tests.project import Project

PAGE = """# Parts

`partition` pads a short last group
with `None` by default.

## Firsts

`first` gives the first item. `last` gives the last one. `second` gives the second. `nth` counts from 0.
"""
PADS = "`partition` pads a short last group with `None` by default."
GROUPS = "import toolz\ndef test_it():\n    assert list(toolz.partition(2, [1])) == {}\n"
FIRST = "import toolz\ndef test_it():\n    assert toolz.first([1]) == {}\n"
CLAIMS = {
    "pads": (PADS, "`partition` drops it.", GROUPS.format("[(1, None)]"), GROUPS.format("[]")),
    "true": ("`first` gives the first item.", "It does not.", FIRST.format(1), FIRST.format(1)),
    "on-its-word": ("`last` gives", "`last` takes", "def test_it():\n    assert 0\n", FIRST.format(1)),
    "only-imports": (
        "`last` gives",
        "`last` takes",
        "import toolz\ndef test_it():\n    assert 0\n",
        FIRST.format(1),
    ),
    "slip": ("`second` gives", "`second` takes", FIRST.format("one"), FIRST.format(1)),
    "both-fail": ("`nth` counts from 0.", "`nth` counts from 1.", FIRST.format(2), FIRST.format(3)),
    "invented": ("It never fails.", "It may.", FIRST.format(2), FIRST.format(1)),
}
WRITER = f"""
import json, os
todo = open("todo.md").read()
for name, (quote, correction, stated, corrected) in {CLAIMS!r}.items() if "Parts" in todo else ():
    os.makedirs(f"claims/{{name}}", exist_ok=True)
    json.dump(dict(page="p.md", quote=quote, correction=correction), open(f"claims/{{name}}/claim.yaml", "w"))
    open(f"claims/{{name}}/test_stated.py", "w").write(stated)
    open(f"claims/{{name}}/test_corrected.py", "w").write(corrected)
"""
AUDIT = ["docs", "audit", "docs", "--package", "toolz==1.0.0"]
ASSISTANT = ["--assistant", "{name: w, kind: command, run: [python3, writer.py]}"]


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("claims"))
    project.write("docs/p.md", PAGE)
    project.write("writer.py", WRITER)
    return project, json.loads(project.cli(*AUDIT, *ASSISTANT, "--json").stdout)["claims"]


def test_only_a_failing_test_with_a_passing_correction_is_a_finding(audited):
    claims = {claim["name"]: claim for claim in audited[1]}
    assert {name: claim["state"] for name, claim in claims.items()} == {
        "1-pads": "false",
        "1-true": "holds",
        "1-both-fail": "unproved",
    }
    assert (claims["1-pads"]["file"], claims["1-pads"]["line"]) == ("p.md", 3)
    assert claims["1-pads"]["detail"].startswith("AssertionError: assert [] == [(1, None)]")


def test_the_next_audit_asks_only_about_what_changed(audited):
    project, runs = audited[0], audited[0].path / "docs-claims" / "runs"
    before = set(runs.iterdir())
    assert "will write" not in project.cli(*AUDIT, *ASSISTANT).stderr
    project.write("docs/p.md", PAGE + "\n`peek` leaves the items in place.\n")
    assert "1 new or changed section." in project.cli(*AUDIT, *ASSISTANT).stderr
    [new] = set(runs.iterdir()) - before
    todo = next(new.glob("inputs/suite/tasks/*/starter/todo.md")).read_text()
    assert "Parts" not in todo
    assert "tested already: `first` gives the first item." in todo


def test_a_persons_own_assistant_gets_the_skill_and_a_command_that_judges_its_claims(tmp_path):
    project = Project(tmp_path)
    project.write("docs/p.md", PAGE)
    assert "not an empty folder" in project.cli(*AUDIT, "--claims", "docs", status=2).stderr
    assert "Follow mine/.claude/skills/test-claims/SKILL.md" in project.cli(*AUDIT, "--claims", "mine").stdout
    mine = Project(tmp_path / "mine")
    assert (mine.path / "pages/p.md").read_text() == PAGE
    for name, content in zip(("test_stated.py", "test_corrected.py"), CLAIMS["pads"][2:], strict=True):
        mine.write(f"claims/pads/{name}", content)
    mine.write(
        "claims/pads/claim.yaml", json.dumps({"page": "p.md", "quote": PADS, "correction": "It drops."})
    )
    command = (mine.path / "todo.md").read_text().partition("    orchestrate ")[2].partition("\n")[0]
    assert "False: 1.\n  p.md:3\n" in mine.cli(*shlex.split(command), "--fail-on", "error", status=1).stdout
    assert "Parts" not in (mine.path / "todo.md").read_text()
