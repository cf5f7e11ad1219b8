import ast

import pytest
import yaml

from orchestrator.authoring.mutants import mutants
from prompts.loader import load_suite


def test_each_way_in_which_a_task_proves_nothing_is_named(project):
    project.write("suite/tasks/count/reference/count.py", "from toolz import frequency\n")
    project.write("suite/tasks/count/wrong/fine/count.py", "import toolz\n")
    said = project.cli("validate", "suite", status=1).stdout
    for part in (
        "the reference fails import",
        "wrong/fine passes",
        "there is no reference/pairs.py",
        "0 of 2",
    ):
        assert part in said


def write_task(project, checks):
    prompt = "Write `tally(words)` in `count.py`.\n\n    >>> tally(['a', 'a'])\n    {'a': 2}\n"
    project.write("suite/tasks/count/task.yaml", yaml.safe_dump({"prompt": prompt, "file": "count.py"}))
    reference = "import toolz\n\ndef tally(words):\n    return toolz.frequencies(toolz.take(9, words))\n"
    project.write("suite/tasks/count/reference/count.py", reference)
    project.write("suite/tasks/count/checks/test_it.py", f"def test_it(solution):\n    assert {checks}\n")


@pytest.mark.parametrize(
    ("checks", "status", "parts"),
    [
        ("callable(solution.tally)", 1, ["only names the symbols passes", "0 of 3 mutants"]),
        ("solution.tally(['a', 'a']) == {'a': 2}", 1, ["repeats what the prompt shows passes"]),
        ("solution.tally(['b']) == {'b': 1}", 0, ["ok     count  strength 3/3"]),
    ],
)
def test_checks_that_junk_can_pass_make_a_task_invalid(project, checks, status, parts):
    write_task(project, checks)
    said = project.cli("validate", "suite", "--task", "count", "--mutants", "3", status=status).stdout
    assert all(part in said for part in parts), said


def test_mutants_change_only_what_the_reference_added():
    starter = {"a.py": b"given(1, 2)\n", "b.ts": b"given(1, 2);\n"}
    reference = {
        "a.py": starter["a.py"] + b"x = lib.cut(text, width=3)\n",
        "b.ts": starter["b.ts"] + b'const x = lib.cut(text, [a, ","]);\n',
    }
    found = {one.source.splitlines()[1] for one in mutants(starter, reference, 50)}
    assert found == {
        *("x = lib.cut(text)", "x = lib.cut(width=3)", "x = text", "x = given(text, width=3)"),
        *("x = lib.cut(text, width=13)", "const x = lib.cut(text);", 'const x = lib.cut([a, ","], text);'),
        *("const x = lib;", 'const x = lib.given(text, [a, ","]);'),
    }


def test_every_mutant_of_a_shipped_reference_is_another_program():
    for task in load_suite("libraries").tasks.values():
        original = ast.dump(ast.parse(task.reference[task.file]))
        found = mutants(task.starter, task.reference)
        assert found == mutants(task.starter, task.reference)
        assert all(ast.dump(ast.parse(one.source)) != original for one in found), task.id
