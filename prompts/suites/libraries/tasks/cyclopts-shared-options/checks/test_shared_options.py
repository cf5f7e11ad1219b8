import pytest


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("ping", "ping localhost:5432 tls"),
        ("ping --port 6000 --no-tls", "ping localhost:6000 plain"),
        ("dump users", "dump users localhost:5432 tls"),
        ("dump --host db users --tls", "dump users db:5432 tls"),
    ],
)
def test_both_commands_take_the_options(run_script, line, printed):
    done = run_script(*line.split())
    assert (done.returncode, done.stdout.strip()) == (0, printed)
