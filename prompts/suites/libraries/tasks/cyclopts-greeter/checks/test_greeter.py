import pytest


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("Ann", ["Hello, Ann!"]),
        ("Ann -t 2 --shout", ["HELLO, ANN!"] * 2),
        ("--times 3 Bo", ["Hello, Bo!"] * 3),
        ("--version", ["1.4.0"]),
    ],
)
def test_output(run_script, line, printed):
    done = run_script(*line.split())
    assert (done.returncode, done.stdout.strip().splitlines()) == (0, printed)


def test_help(run_script, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    assert "How often to greet." in run_script("--help").stdout


@pytest.mark.parametrize("line", ["Ann --no-shout", "Ann --times many"])
def test_refused(run_script, line):
    done = run_script(*line.split())
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
