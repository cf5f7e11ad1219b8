import pytest


@pytest.mark.parametrize(
    ("line", "status", "printed"),
    [
        ("user add ann", 0, "added ann as reader"),
        ("user add ann --role owner", 0, "added ann as owner"),
        ("user remove bo", 0, "removed bo"),
        ("user rm bo", 0, "removed bo"),
        ("user rm root", 3, ""),
        ("import a.csv b.csv c.csv", 0, "importing 3 files"),
    ],
)
def test_commands(run_script, line, status, printed):
    done = run_script(*line.split())
    assert (done.returncode, done.stdout.strip()) == (status, printed)


@pytest.mark.parametrize("line", ["user add ann --role king", "add ann"])
def test_refused(run_script, line):
    done = run_script(*line.split())
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
