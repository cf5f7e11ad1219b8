import pytest


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("start db", ["profile=dev verbosity=0", "started db"]),
        ("-v -v stop db", ["profile=dev verbosity=2", "stopped db"]),
        ("-vvv --profile test stop mail --force", ["profile=test verbosity=3", "killed mail"]),
    ],
)
def test_the_shared_line_comes_first(run_script, line, printed):
    done = run_script(*line.split())
    assert (done.returncode, done.stdout.strip().splitlines()) == (0, printed)
