"""Scoring again, and scoring code that was made elsewhere."""

import csv

from tests.project import WRITES_THE_FILE

TRIAL = "mine_none/count/1"


def test_a_run_is_scored_again_and_keeps_its_trial_and_earlier_scores(project):
    project.study(WRITES_THE_FILE, tasks=["count"])
    project.run()
    folder = project.path / "runs/r/trials" / TRIAL
    before = {name: (folder / name).read_bytes() for name in ("trial.json", "scores/1.json")}
    project.write(
        "suite/tasks/count/checks/test_it.py", "def test_it(solution):\n    assert solution.counts\n"
    )
    project.cli("evaluate", "r", "--suite", "suite")

    assert project.results()[TRIAL]["scores"] == {"import": 1, "run": 1, "api": 1, "behaviour": 0}
    assert {name: (folder / name).read_bytes() for name in before} == before


def test_a_folder_is_scored_into_a_new_run_and_left_as_it_was(project):
    files = {
        "made/cursor_llmstxt/count.py": "import toolz\n",
        "made/cursor_llmstxt/Pairs.py": "from toolz import window\n",
        "made/cursor_llmstxt/.env": "KEY=users-own-key\n",
        "made/=cmd_none/count.py": "raise SystemExit(1)\n",
    }
    for name, text in files.items():
        project.write(name, text)
    project.cli("evaluate", "made", "--suite", "suite", "--run-name", "r")

    [table] = project.path.glob("runs/r/eval_results_*.csv")
    header, *rows = csv.reader(table.read_text("utf-8-sig").splitlines())
    assert ",".join(header[:6]) == "Experiment,Script,Success,Import Success,LLM Score,Deployment Score"
    assert (header[6], header[-1]) == ("Deprecated API", "Passed")
    assert [(row[0], row[1], float(row[2]), float(row[3])) for row in rows] == [
        ("'=cmd_none", "count.py", 0, 1),
        ("'=cmd_none", "pairs.py", 0, 0),
        ("cursor_llmstxt", "count.py", 1, 1),
        ("cursor_llmstxt", "pairs.py", 0, 0),
    ]
    assert b"users-own-key" not in project.git("cat-file", "--batch-all-objects", "--batch")
    now = {
        str(p.relative_to(project.path)): p.read_text() for p in project.path.glob("made/**/*") if p.is_file()
    }
    assert now == files
    only = ["--experiment", "cursor_llmstxt", "--script", "count.py"]
    project.cli("evaluate", "made", "--suite", "suite", "--run-name", "one", *only)
    assert list(project.results("one")) == ["cursor_llmstxt/count/1"]


def test_a_day_on_which_the_scripts_model_did_not_exist_is_refused(project):
    flags = ["--assistant", "claude-code", "--context", "none", "--as-of", "2025-04-02"]
    assert "came out after 2025-04-02" in project.cli(*flags, status=2).stderr
