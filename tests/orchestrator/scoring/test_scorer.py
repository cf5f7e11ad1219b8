import ast
import math
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from orchestrator.ecosystems.python import probe
from orchestrator.sandbox.pool import ServerPool
from orchestrator.scoring.scorer import passed
from orchestrator.store.records import Measure
from prompts.suite import ApiRules
from tests.orchestrator.scoring.rig import ASK, rig, task, values


@pytest.fixture(scope="module")
def scoring():
    with rig() as made:
        yield made


@pytest.mark.parametrize(
    ("source", "imports", "runs"),
    [
        ("def main(): pass", 1, 1),
        (b"\xef\xbb\xbfx = 1\r\nprint(x)\r\n", 1, 1),
        (b"# coding: latin-1\nassert ord('\xe9') == 233", 1, 1),
        ("from sibling import x", 1, 1),
        ("import json; json.invented()", 1, 0),
        ("if __name__ == '__main__': raise ValueError", 1, 0),
        ("from packaging import invented", 0, 0),
        ("import invented", 0, 0),
    ],
)
def test_only_an_import_error_costs_the_import_point(scoring, source, imports, runs):
    found = scoring.score(source, others={"sibling.py": "x = 1", "my café.py": b"\xff", "a.bin": b"\0"})

    assert values(found) == {"import": imports, "run": runs}


@pytest.mark.parametrize("source", [None, "", "# to do\n", '"""To do."""', "def f(:", b"x = '\xe9'", b"\0"])
def test_a_missing_empty_or_unparsable_file_scores_nothing(scoring, source):
    checks = {"test_it.py": "def test_it(): pass"}
    for metrics in (("import", "run", "deploy", "api", "behaviour"), ("api",), ("behaviour",)):
        found = scoring.score(source, task(*metrics, checks=checks))

        assert values(found) == dict.fromkeys(metrics, 0)
        assert found.passed is False


def test_the_evidence_is_the_scripts_own_traceback(scoring):
    evidence = scoring.score("print('before')\n1 / 0").measures["run"].evidence

    assert evidence.startswith('before\nTraceback (most recent call last):\n  File "solution.py", line 2')


def test_the_evidence_holds_no_token(scoring):
    found = scoring.score("import os; print(os.environ['ANTHROPIC_API_KEY'], os.environ['OPENAI_BASE_URL'])")

    assert found.measures["run"].evidence.count("[token]") == 2


def test_a_placeholder_key_or_address_does_not_cut_a_script_off(scoring):
    found = scoring.score(ASK + "os.environ['ANTHROPIC_BASE_URL'] = 'todo'; print(ask('Hi', key='my-key'))")

    assert found.passed
    assert found.script_model == "stand-in"


def test_a_retired_model_fails_unless_another_stands_in(scoring):
    source = ASK + "ask('Hi', model='claude-3-5-sonnet-latest')"

    assert values(scoring.score(source))["run"] == 0
    with rig(script_model="claude-sonnet-4-6") as substituting:
        assert substituting.score(source).passed


def test_a_script_that_asks_without_end_is_stopped_and_scores_zero(scoring):
    assert values(scoring.score(ASK + "while True: ask('Again')")) == {"import": 1, "run": 0}


def test_file_names_are_loose_only_for_code_made_elsewhere(scoring):
    given, others = task(file="multi-agent.py"), {"multi_agent.py": "x = 1"}

    assert scoring.score(None, given, others=others).passed is False
    with rig(external_code=True) as loose:
        assert loose.score(None, given, others=others).passed


def test_misuses_and_missing_symbols_are_recorded(scoring):
    given = task("api", api=ApiRules(require=("packaging.version.parse",)))
    found = scoring.score("from packaging.version import Versoin", given)

    assert values(found) == {"api": 0}
    assert [(misuse.symbol, misuse.line) for misuse in found.misuses] == [("packaging.version.Versoin", 1)]
    assert found.missing_symbols == found.needed_symbols == ("packaging.version.parse",)


@pytest.mark.parametrize("value", [math.nan, 7, -1])
def test_a_value_out_of_range_is_a_scorers_error_and_only_that_is_measured_again(scoring, monkeypatch, value):
    given = task("import", "run", "api")
    with monkeypatch.context() as patch:
        patch.setattr(
            "orchestrator.scoring.metrics.api.measure",
            lambda submission: Measure.model_construct(value=value),
        )
        first = scoring.score("import os; print(os.urandom(8))", given)

    assert (values(first), list(first.errors)) == ({"import": 1, "run": 1, "api": None}, ["api"])
    assert first.passed is None
    second = scoring.score("import os; print(os.urandom(8))", given, keep=first)
    assert second.passed
    assert second.measures["run"] == first.measures["run"]


@pytest.mark.parametrize(
    ("scores", "pass_on", "expected"),
    [
        ({"run": 1, "deploy": 0.5, "judge": 0.1}, (), True),
        ({"run": 1, "deploy": 0}, (), False),
        ({"run": 1, "deploy": 0}, ("run", "api"), True),
        ({"run": 1, "deploy": None}, (), None),
        ({"run": 0, "deploy": None}, (), False),
        ({"run": 1, "judge": 0.9}, ("judge",), False),
        ({"run": 1}, ("api",), None),
    ],
)
def test_a_pass_needs_full_points_on_every_metric_that_counts(scores, pass_on, expected):
    assert passed({name: Measure(value=value) for name, value in scores.items()}, pass_on) is expected


def test_the_probe_is_written_for_python_3_9():
    for path in Path(probe.__file__).parent.glob("*.py"):
        tree = ast.parse(path.read_bytes(), feature_version=(3, 9))
        assert not any("orchestrator" in ast.dump(n) for n in tree.body if isinstance(n, ast.ImportFrom))


@pytest.mark.parametrize(
    ("metric", "step"), [("run", "program"), ("behaviour", "checks"), ("api", "api.step")]
)
def test_two_trials_are_scored_at_the_same_time(metric, step, monkeypatch):
    both, run = threading.Barrier(2, timeout=60), ServerPool.run

    def meeting(pool, environment, preload, job):
        assert job.step == step
        both.wait()
        return run(pool, environment, preload, job)

    monkeypatch.setattr(ServerPool, "run", meeting)
    given = task(metric, checks={"test_it.py": "def test_it(solution): assert solution.x"})
    with rig() as made, ThreadPoolExecutor(2) as threads:
        assert [one.passed for one in threads.map(made.score, ["x = 1", "x = 2"], [given] * 2)] == [True] * 2


def test_a_script_that_runs_as_a_program_does_not_find_pytest_imported():
    given = task("run", "behaviour", checks={"test_it.py": "def test_it(): assert 1"})
    with rig() as made:
        assert values(made.score("x = 1", task("behaviour", checks=given.checks))) == {"behaviour": 1}
        found = made.score("import sys\nassert 'pytest' not in sys.modules", given)
    assert values(found) == {"run": 1, "behaviour": 1}
