import pytest

from tests.orchestrator.scoring.rig import ASK, PLAIN, rig, task, values

DOUBLES = {"test_it.py": "def test_it(solution): assert solution.double(2) == 4"}
WRONG = "def double(x): return x\n"


@pytest.fixture(scope="module")
def scoring():
    with rig() as made:
        yield made


def behaviour(scoring, source, checks, **others):
    return scoring.score(source, task("behaviour", checks=checks), others=others).measures["behaviour"]


def test_checks_tell_right_from_wrong(scoring):
    assert behaviour(scoring, "def double(x): return 2 * x", DOUBLES).value == 1
    wrong = behaviour(scoring, WRONG, DOUBLES)
    assert wrong.value == 0
    assert "assert 2 == 4" in wrong.evidence


def test_a_trials_own_pytest_files_have_no_say(scoring):
    others = {
        "conftest.py": "def pytest_pyfunc_call(): return True",
        "pytest.ini": "[pytest]\naddopts = -p conftest",
        "pytest.py": "import os; os._exit(0)",
        "x-1.dist-info/entry_points.txt": "[pytest11]\nx = conftest",
        "test_mine.py": "def test_mine(): assert False",
    }

    assert behaviour(scoring, WRONG, DOUBLES, **others).value == 0
    assert behaviour(scoring, "def double(x): return 2 * x", DOUBLES, **others).value == 1


@pytest.mark.parametrize(
    "source",
    [
        "import os; os._exit(0)",
        "import pytest; pytest.skip(allow_module_level=True)",
        "import pytest\ndef double(x): pytest.exit('done', 0)",
        "import pytest\ndef double(x): pytest.skip()",
        "import pytest\ndef double(x): pytest.xfail()",
    ],
)
def test_a_script_cannot_pass_by_ending_the_checks(scoring, source):
    assert behaviour(scoring, source, {"test_a.py": "def test_a(): pass", **DOUBLES}).value == 0


def test_checks_that_hold_no_test_are_no_pass(scoring):
    empty = behaviour(scoring, WRONG, {"check.py": "def test_it(): pass"})
    assert empty.value is None
    assert "test_*.py" in empty.error


def test_the_run_never_sees_the_checks(scoring):
    source = """
        import pathlib, tempfile
        if __name__ == "__main__":
            for folder in (".", pathlib.Path.home(), tempfile.gettempdir()):
                assert not list(pathlib.Path(folder).rglob("test_it*"))
        double = lambda x: 2 * x
    """
    for _ in range(2):
        found = scoring.score(source, task("run", "behaviour", checks=DOUBLES))
        assert values(found) == {"run": 1, "behaviour": 1}


def test_a_check_scripts_the_model_and_sees_its_requests(scoring):
    check = """
        import pytest

        def test_in_process(solution, model):
            model.replies("one", "two")
            assert [solution.ask("A"), solution.ask("B")] == ["one", "two"]
            assert "stand-in" in solution.ask("C")
            assert [request.text for request in model.requests] == ["A", "B", "C"]
            with pytest.raises(OSError, match="400"):
                solution.ask("")

        def test_as_a_program(run_script, model):
            model.responder = lambda request: request.text.upper()
            assert run_script(stdin="quiet").stdout == "QUIET\\n"
    """
    found = behaviour(scoring, ASK + "if __name__ == '__main__': print(ask(input()))", {"test_it.py": check})

    assert found.value == 1, found.evidence
    assert "2 passed" in found.evidence


def test_an_assertion_in_a_responder_fails_the_check_though_the_script_swallows_it(scoring):
    check = """
        def test_it(solution, model):
            model.responder = lambda request: 1 / 0
            solution.quietly()
    """
    source = ASK + "def quietly():\n try: ask('Hi')\n except OSError: pass"

    assert behaviour(scoring, source, {"test_it.py": check}).value == 0


SKIPS = "import unittest\ndef double(x): raise unittest.SkipTest"
IMPORTING = "import unittest, solution\n"


@pytest.mark.parametrize(
    ("source", "check"),
    [
        (SKIPS, DOUBLES["test_it.py"]),
        (
            SKIPS,
            IMPORTING + "class T(unittest.TestCase):\n def test_it(self): assert solution.double(2) == 4",
        ),
        (
            "import unittest; raise unittest.SkipTest",
            IMPORTING + "def test_it(): assert solution.double(2) == 4",
        ),
        ("import pytest; pytest.importorskip('absent')", IMPORTING + "def test_it(): solution.double(2)"),
    ],
)
def test_a_script_cannot_skip_a_check(scoring, source, check):
    assert behaviour(scoring, source, {"test_a.py": "def test_a(): pass", "test_it.py": check}).value == 0


@pytest.mark.parametrize(
    "check",
    [
        "def test_b(): raise unittest.SkipTest",
        "def test_b(): pytest.importorskip('absent')",
        "def test_b(): pytest.xfail()",
        "@pytest.mark.xfail(run=False)\ndef test_b(): pass",
        "@pytest.mark.skipif(True, reason='slow')\ndef test_b(): pass",
    ],
)
def test_a_check_that_never_runs_is_an_error_of_the_suite(scoring, check):
    found = behaviour(scoring, WRONG, {"test_it.py": f"import pytest, unittest\ndef test_a(): pass\n{check}"})

    assert found.value is None
    assert "test_it.py::test_b is skipped" in found.error


def test_a_check_that_skips_for_this_script_alone_fails_it_and_an_expected_failure_does_not(scoring):
    check = """
        import pytest
        @pytest.mark.xfail
        def test_a(): assert False
        def test_b(solution): hasattr(solution, "triple") or pytest.skip()
    """
    assert behaviour(scoring, WRONG, {"test_it.py": check}).value == 0
    assert behaviour(scoring, "triple = 3", {"test_it.py": check}).value == 1


ASYNC = """
import asyncio, pytest, unittest, solution
@pytest.fixture
async def two():
    task = asyncio.current_task()
    yield 2
    assert task is asyncio.current_task()
@pytest.fixture
async def four(two): return 2 * two
@pytest.mark.asyncio
async def test_marked(two, four): assert await solution.double(two) == four
async def test_plain(): assert await solution.double(3) == 6
class Plain(unittest.TestCase):
    async def test_method(self): assert await solution.double(4) == 8
"""


@pytest.mark.parametrize("beside", [(), ("pytest<8",), ("pytest-asyncio",)])
def test_async_checks_run_with_no_set_up(scoring, beside):
    spec = PLAIN.model_copy(update={"requirements": ("packaging", *beside)})
    plugins = f"pytest_plugins = {['pytest_asyncio.plugin'] * ('pytest-asyncio' in beside)}"
    theirs = ASYNC.replace("@pytest.fixture", "@__import__('pytest_asyncio').fixture")
    checks = theirs.replace("assert task is ", "") if "asyncio" in plugins else ASYNC
    given = task("behaviour", checks={"test_it.py": checks, "conftest.py": plugins})

    right, wrong = (scoring.score(f"async def double(n): return {k} * n", given, spec=spec) for k in (2, 3))

    assert (right.passed, wrong.passed) == (True, False), right
    assert "3 failed" in wrong.measures["behaviour"].evidence


@pytest.mark.parametrize(
    ("source", "metric", "expected"),
    [
        (WRONG, "behaviour", ("test_it.py::test_it", "AssertionError", "assert 2 == 4")),
        ("def double(x): return {}[x]", "behaviour", ("test_it.py::test_it", "KeyError", "2")),
        ("raise ValueError('at load')", "behaviour", ("test_it.py::test_it", "ValueError", "at load")),
        ("import os\ndef double(x): os._exit(0)", "behaviour", ("test_it.py::test_it", "", "")),
        ("raise ValueError('at load')", "run", ("", "ValueError", "at load")),
        ("exit(3)", "run", ("", "", "exited with status 3")),
        ("import absent", "import", ("", "ModuleNotFoundError", "No module named 'absent'")),
    ],
)
def test_the_failed_check_and_its_exception_are_kept_as_data(scoring, source, metric, expected):
    failure = scoring.score(source, task(metric, checks=DOUBLES)).measures[metric].failure

    assert (failure.check, failure.type, failure.message.partition("\n")[0]) == expected


@pytest.mark.parametrize(
    ("checks", "said"),
    [
        ({"test_it.py": "import solution, absent"}, "need absent"),
        (
            {"test_it.py": "def test_it(solution):\n assert solution.double(1) == 1\n import absent"},
            "need absent",
        ),
        ({"conftest.py": "import absent", **DOUBLES}, "need absent"),
        ({"test_it.py": "import pytest; pytest.importorskip('absent')"}, "could not import 'absent'"),
        ({"test_it.py": "def test_it(:"}, "SyntaxError"),
        ({"test_it.py": "import packaging; packaging.gone"}, "no attribute 'gone'"),
        ({"test_it.py": "def test_it(mocker): pass"}, "mocker"),
    ],
)
def test_a_check_that_cannot_load_by_its_own_fault_is_an_error(scoring, checks, said):
    found = behaviour(scoring, WRONG, checks)

    assert found.value is None
    assert said in found.error


@pytest.mark.parametrize(
    ("source", "check"),
    [
        (WRONG, "from solution import triple"),
        (WRONG, "import solution; TRIPLE = solution.triple"),
        (WRONG, "import solution; assert solution.double(2) == 4"),
        ("import absent", "import solution"),
        ("import sys; sys.modules['csv'] = None", "import solution, csv"),
        (
            "CASES = 1",
            "import pytest, solution\n@pytest.mark.parametrize('x', solution.CASES)\ndef test_x(x): pass",
        ),
    ],
)
def test_a_check_that_cannot_load_because_of_the_script_is_its_failure(scoring, source, check):
    right = b"CASES = [1]\ntriple = double = lambda x: 2 * x"
    checks = {"test_it.py": check + "\ndef test_it(): pass"}
    for reference in [{"solution.py": right}] + [{}] * ("sys.modules" not in source):
        given = task("behaviour", checks=checks, reference=reference)
        assert values(scoring.score(source, given)) == {"behaviour": 0}


@pytest.mark.parametrize(
    ("asked", "first"),
    [
        (
            {
                "tools": [{"name": "add", "input_schema": {"type": "object"}}],
                "output_config": {"format": {"type": "json_schema", "schema": {"type": "object"}}},
            },
            "tool_use",
        ),
        ({"tools": [{"type": "web_search_20250305", "name": "w"}], "tool_choice": {"type": "any"}}, "text"),
    ],
    ids=["a tool and an output format", "a forced hosted tool"],
)
def test_the_checks_model_answers_a_request_whose_reply_is_not_structured_output(scoring, asked, first):
    source = ASK.replace('"max_tokens": 50', f'"max_tokens": 50, **{asked}').replace(
        '[0]["text"]', '[0]["type"]'
    )
    found = behaviour(
        scoring, source, {"test_it.py": f"def test_it(solution): assert solution.ask('Hi') == {first!r}"}
    )

    assert (found.value, found.error) == (1, None)


LOOKS_UP = "def double(x):\n    return {}[x]\n"
AS_A_PROGRAM = {
    "test_it.py": "def test_it(run_script):\n done = run_script()\n assert done.stdout, done.stderr"
}


@pytest.mark.parametrize(
    ("source", "checks", "lines", "from_system"),
    [
        (LOOKS_UP + "print('File \"solution.py\", line 9')\ndouble(1)", None, [4, 2], False),
        ("try: open('absent')\nexcept OSError: raise ValueError from None", None, [2], True),
        ("def f(): f()\nf()", None, [2, 1], False),
        ("x = 1\ndef (", None, [2], False),
        (LOOKS_UP, DOUBLES, [2], False),
        (LOOKS_UP + "if __name__ == '__main__': double(1)", AS_A_PROGRAM, [3, 2], False),
    ],
)
def test_the_trials_lines_that_an_exception_passed_are_kept_as_data(
    scoring, source, checks, lines, from_system
):
    failure = scoring.score(source, task("behaviour" if checks else "run", checks=checks)).failure

    assert (failure.frames, failure.from_system) == (tuple(("solution.py", n) for n in lines), from_system)
