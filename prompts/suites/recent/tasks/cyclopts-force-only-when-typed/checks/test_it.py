import pytest
import solution
from cyclopts import CycloptsError


def run(app, *words):
    return app(list(words), exit_on_error=False, print_error=False, result_action="return_value")


def make(tmp_path, text):
    path = tmp_path / "settings.toml"
    path.write_text(text)
    return solution.make_app(path)


def test_defaults(tmp_path):
    assert run(make(tmp_path, "")) == (30, False)


def test_file_and_command_line(tmp_path):
    assert run(make(tmp_path, "days = 7\n")) == (7, False)
    assert run(make(tmp_path, "days = 7\n"), "--days", "2", "--force") == (2, True)


def test_file_may_not_force(tmp_path):
    with pytest.raises(CycloptsError):
        run(make(tmp_path, "days = 7\nforce = true\n"))
