import json

import pytest


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("--every 45s", {"every": 45, "hosts": [], "window": [0, 24]}),
        ("--hosts a b c --every 3h", {"every": 10800, "hosts": ["a", "b", "c"], "window": [0, 24]}),
        ("--window 8 17 --every 5m --hosts a", {"every": 300, "hosts": ["a"], "window": [8, 17]}),
    ],
)
def test_accepted(run_script, line, expected):
    done = run_script(*line.split())
    assert (done.returncode, json.loads(done.stdout)) == (0, expected)


@pytest.mark.parametrize("line", ["--every 5d", "--every soon", "--hosts a", "--every 5m --window 8"])
def test_refused(run_script, line):
    done = run_script(*line.split())
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
