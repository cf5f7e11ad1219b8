import ast
import json

import pytest
import yaml

from orchestrator.authoring.mutants import mutants
from orchestrator.authoring.rules import rule_problems
from orchestrator.ecosystems.registry import for_file
from prompts.loader import load_suite, shipped_suites
from prompts.suite import Task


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


def test_the_author_is_told_each_problem_and_how_each_other_solution_did(project):
    write_task(project, "solution.tally(['b']) == {'b': 1}")
    rules = {"require": ["toolz.frequencies", "toolz.take"]}
    task = {
        "prompt": "Write `tally`.",
        "file": "count.py",
        "pages": ["counting.md", "countin.md"],
        "api": rules,
    }
    project.write("suite/tasks/count/task.yaml", yaml.safe_dump(task))
    reference = (
        "import toolz\n\ndef tally(words):\n    toolz.take(9, words)\n    return toolz.frequencies(words)\n"
    )
    project.write("suite/tasks/count/reference/count.py", reference)
    project.write("suite/tasks/count/wrong/raises/count.py", "def tally(words):\n    raise KeyError('b')\n")
    project.write("suite/tasks/count/right/empty/count.py", reference.replace("ies(words", "ies([]"))
    project.write("suite/tasks/pairs/task.yaml", "not: [finished")
    project.write("mine/count.py", reference)
    flags = "--task", "count", "--mutants", "0", "--solution", "mine", "--docs", "docs", "--json"
    found = json.loads(project.cli("validate", "suite", *flags, status=1).stdout)["tasks"]["count"]

    right, removed, page = found["problems"]
    assert right.startswith("right/empty fails behaviour")
    assert removed.startswith("the checks still pass when toolz.take is taken out")
    assert '"countin.md"' in page and "counting.md" in page
    wrong = found["wrong"]["raises"]
    assert (wrong["check"], wrong["error"]) == ("test_it.py::test_it", "KeyError: 'b'")
    assert (found["valid"], found["solution"]["passed"]) == (False, True)


@pytest.mark.parametrize(
    ("prompt", "feature", "problem"),
    [
        ("Use sliding_window.", "toolz.sliding_window", "names the API"),
        ("Call `take`.", "toolz.take", "names the API"),
        ("Pass default=3.", "toolz.get(default=)", "names the API"),
        ("Then take the default one, and get it.", "toolz.get(default=)", None),
        ("Then take three.", "toolz.take", None),
        ("Go.", "toolz", "bare package"),
    ],
)
def test_a_prompt_may_not_name_the_feature_and_require_must(prompt, feature, problem):
    task = Task(id="a", library="toolz", prompt=prompt, api={"require": [feature]})
    assert [problem in one for one in rule_problems(task, ["toolz"], None)] == [True] * bool(problem)


@pytest.mark.parametrize("name", shipped_suites())
def test_no_shipped_prompt_gives_its_task_away(name):
    suite = load_suite(name)
    for task in suite.tasks.values():
        problems = rule_problems(
            task.model_copy(update={"pages": ()}), suite.libraries[task.library].modules, None
        )
        assert list(problems) == [], task.id


@pytest.mark.parametrize(
    ("file", "code", "keyword", "versions"),
    [
        ("a.py", "x = db.hold(q)", "", ["x = q", "x = db", "pass"]),
        ("a.py", "with db.hold():\n    go()", "", ["with db:\n    go()", "go()"]),
        ("a.py", "@hold\ndef f():\n    pass", "", ["def f():\n    pass"]),
        ("a.py", "hold(1, slow=True)\nf(slow=1)", "slow", ["hold(1)\nf(slow=1)"]),
        ("a.ts", "pipe(a, v.hold(1))", "", ["pipe(a, (1))", "pipe(a, v)", "pipe(a, ...[])"]),
        ("a.ts", "hold({ slow: 1, b }); f({ slow })", "slow", ["hold({ ...{}, b }); f({ slow })"]),
    ],
)
def test_a_feature_is_taken_out_in_each_way_that_may_still_run(file, code, keyword, versions):
    found = for_file(file).without_feature(code, "hold", keyword)
    assert [one.strip() for one in found] == versions
