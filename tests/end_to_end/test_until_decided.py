"""A run that stops once its answer is settled."""

import json

import yaml

from tests.kills import wait_for

# It passes only where a page of the docs says "works".
AGENT = """
import pathlib
told = any("works" in page.read_text() for page in pathlib.Path().rglob("*.md"))
open("main.py", "w").write("import toolz" if told else "import toolz.missing")
"""


def study(project, tasks, **settings):
    names = [f"t{number}" for number in range(tasks)]
    task = {"file": "main.py", "prompt": "Import toolz in `main.py`.", "metrics": ["import"]}
    for name in names:
        project.write(f"suite/tasks/{name}/task.yaml", yaml.safe_dump(task))
    project.write("docs/history.md", "# History\n\nIt works.\n")
    project.study(AGENT, contexts=["none", "agents-md"], tasks=names, **settings)


def test_a_killed_run_resumes_to_the_same_stop_and_is_complete(project):
    study(project, 10, reps=3, until_decided=True)
    process = project.start("--study", "study.yaml", "--run-name", "r", "--jobs", "1")
    wait_for(lambda: len(list(project.path.glob("runs/r/trials/*/*/*/trial.json"))) >= 5)
    process.kill()
    process.communicate()
    printed = project.cli("resume", "r", "--jobs", "3").stdout
    assert {result["rep"] for result in project.results().values()} == {1}
    assert len(project.results()) == 20
    sentence = "Use mine_agents-md: it is better than mine_none."
    assert "Use mine with AGENTS.md: it is better than mine with no docs." in printed
    assert "40 of the 60 planned trials were not needed" in printed
    for name in ("summary.md", "report.html"):
        assert "Do docs help?" in (project.path / "runs/r" / name).read_text()
    document = json.loads(project.cli("compare", "r", "--json").stdout)
    assert (document["answer"]["sentence"], len(document["not_needed"])) == (sentence, 40)
    assert "20 of 20 trials are done; 0 to run." in project.cli("resume", "r").stderr
    assert "Ran 0 trials, and reused 20" in project.cli("check", "--baseline", "r").stdout


def test_a_dry_run_leads_with_what_can_be_shown_and_what_a_key_would_cost(project):
    study(project, 12, reps=3)
    lines = project.run("--dry-run", "--until-decided").stdout.splitlines()
    assert lines[0].endswith("3 repetitions, or fewer once the answer is settled")
    assert lines[1].startswith("Can show: a difference of about 5")
    assert any(line.startswith("Estimate with a key") and "about $" in line for line in lines[:7])
    assert "no winner at all" in project.run("--dry-run", "--task", "t0,t1").stdout


def test_a_check_stops_once_it_has_its_verdict(project):
    study(project, 4, reps=3)
    project.run("--context", "agents-md", name="base")
    project.write("docs/history.md", "# History\n\nIt is broken.\n")
    printed = project.cli(
        "check", "--baseline", "base", "--until-decided", "--run-name", "r", status=1
    ).stdout
    assert printed.startswith("worse") and "8 trials were not needed" in printed
    assert len(project.results()) == 4
