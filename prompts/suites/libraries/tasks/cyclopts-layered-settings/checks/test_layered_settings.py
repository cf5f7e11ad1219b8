import pytest

FILE = '[project]\nname = "demo"\n\n[tool.relay]\nhost = "filed"\nport = 1\n'


@pytest.mark.parametrize(
    ("file", "variables", "options", "printed"),
    [
        (None, {}, [], "localhost:8000"),
        ('[project]\nname = "demo"\n', {"RELAY_HOST": "set"}, [], "set:8000"),
        (FILE, {}, [], "filed:1"),
        (FILE, {"RELAY_PORT": "2"}, [], "filed:2"),
        (FILE, {"RELAY_HOST": "set", "RELAY_PORT": "2"}, ["--port", "3"], "set:3"),
    ],
)
def test_precedence(run_script, tmp_path, monkeypatch, file, variables, options, printed):
    monkeypatch.chdir(tmp_path)
    if file:
        (tmp_path / "pyproject.toml").write_text(file)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    done = run_script("serve", *options)
    assert (done.returncode, done.stdout.strip()) == (0, printed)
