import pytest

from orchestrator.cli.app import dispatch
from orchestrator.log import start_log
from tests.staged import outcome, stage_run

KEY = "sk-ant-0123456789abcdef"


@pytest.mark.parametrize(
    ("words", "broken", "folder"),
    [
        (["report", "r"], "orchestrator.report.files.results_csv", "runs/r"),
        (["list", "suites"], "prompts.loader.shipped_suites", "cache/logs"),
    ],
)
def test_an_unexpected_exception_is_one_line_and_a_log(tmp_path, monkeypatch, capsys, words, broken, folder):
    def fail(*_):
        raise KeyError(f"{KEY} at https://me:hunter2@example.org")

    stage_run(tmp_path / "runs/r", [outcome("none", "router")])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ORCHESTRATE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setattr(broken, fail)

    capsys.readouterr()
    assert dispatch(words) == 4
    [line], [log] = capsys.readouterr().err.splitlines(), (tmp_path / folder).glob("*.log")
    assert "unexpected KeyError" in line and line.endswith(log.name)
    assert dispatch([*words, "--verbose"]) == 4
    start_log(verbose=False)
    for text in (log.read_text(), capsys.readouterr().err):
        assert "Traceback" in text and KEY not in text and "hunter2" not in text


def test_a_closed_pipe_does_not_look_like_a_failed_check(project):
    process = project.start("list", "contexts")
    process.stdout.close()
    assert process.wait() == 141
