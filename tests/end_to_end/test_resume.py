"""A run that is cut off loses nothing and pays for nothing twice."""

import os
import signal
import subprocess

import psutil
import pytest

from tests.fakes.kettle_study import SERVER, server
from tests.kills import kill_at_random, left_behind, wait_for
from tests.project import WRITES_THE_FILE

WAITS_IN_PAIRS = f"""{WRITES_THE_FILE}
import subprocess, time
if os.environ["ORCHESTRATE_TASK"] == "pairs":
    subprocess.Popen(["sh", "-c", "trap '' TERM; sleep 600"], start_new_session=True)
    print("waiting", flush=True)
    time.sleep(600)
"""


def waiting(project):
    # A shell starts its background jobs, and so perhaps these tests, with Ctrl-C ignored.
    as_in_a_terminal = {
        "start_new_session": True,
        "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    }
    started = project.start("--study", "study.yaml", "--run-name", "r", **as_in_a_terminal)
    wait_for(lambda: any(p.read_text() for p in project.path.glob("runs/r/trials/*/pairs/1/stdout.txt")))
    return started


def test_a_run_killed_at_random_moments_holds_every_trial_once(project):
    assert kill_at_random(project, reps=6, kills=5, seed=1) >= 3


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_keeps_what_is_finished_scores_nothing_cut_off_and_leaves_no_process(project, number):
    project.study(WAITS_IN_PAIRS, jobs=1)
    started = waiting(project)
    family = psutil.Process(started.pid).children(recursive=True)
    os.killpg(started.pid, number) if number == signal.SIGINT else started.send_signal(number)
    _, stderr = started.communicate()

    assert (started.returncode, "orchestrate resume" in stderr) == (130, True)
    assert list(project.results()) == ["mine_none/count/1"]
    assert project.written("mine_none/count/1", "count.py")
    assert left_behind(family) == []


def test_two_processes_cannot_write_one_run(project):
    project.study(WAITS_IN_PAIRS, tasks=["pairs"])
    started = waiting(project)
    try:
        assert "another orchestrate is writing" in project.cli("resume", "r", status=2).stderr
    finally:
        started.terminate()
        started.communicate()


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("docs/counting.md", "Count how", "Tally how", "counting.md"),
        ("suite/tasks/count/task.yaml", "a program", "a script", "the task count has changed"),
        ("study.yaml", "jobs: 1", "jobs: 1\ntimeout: 9", "timeout"),
        ("agent.py", "waiting", "idle", "agent.py has changed"),
        ("runs/r/meta.json", "your own", "0.1", "the version of mine went from 0.1"),
    ],
)
def test_resume_refuses_a_change_and_names_it(project, file, old, new, named):
    project.study(WAITS_IN_PAIRS, jobs=1, contexts=["llms-txt"], score=False)
    started = waiting(project)
    started.kill()
    started.communicate()
    project.write(file, (project.path / file).read_text().replace(old, new))
    assert named in project.cli("resume", "r", status=2).stderr


def test_contexts_that_differ_only_in_a_servers_arguments_are_run_apart(project):
    project.write("answer.md", "Docs.")
    project.write("server.py", SERVER.replace("time.sleep(1)", ""))
    project.study(WRITES_THE_FILE, contexts=[server("a", "one"), server("b", "two")], tasks=["count"])
    project.run("--no-score")
    assert len({result["inputs_digest"] for result in project.results().values()}) == 2


def test_a_full_disk_pauses_the_run_and_resume_completes_it(project):
    disk = project.path / "runs"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("a small disk can be mounted only by root")
    try:
        project.study(WRITES_THE_FILE + "open('big', 'wb').write(os.urandom(300_000))", reps=6, score=False)
        assert "No space left" in project.run(status=3).stderr
        before = {path: path.read_bytes() for path in disk.glob("r/trials/*/*/*/trial.json")}
        subprocess.run(["mount", "-o", "remount,size=64m", disk], check=True)
        assert "agrees with git" in project.cli("resume", "r").stderr
        assert [result["status"] for result in project.results().values()] == ["completed"] * 12
        assert before and all(path.read_bytes() == content for path, content in before.items())
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_run_whose_branch_was_changed_is_not_called_whole(project):
    project.study(WRITES_THE_FILE, score=False)
    project.run()
    project.git("branch", "-f", "mine_none", "mine_none~1")
    assert "is not on its branch as recorded" in project.cli("resume", "r", status=3).stderr


def test_the_users_own_branches_and_tags_in_the_repository_are_left_alone(project):
    project.study(WRITES_THE_FILE, score=False)
    project.run()
    project.git("checkout", "-qb", "my-fix")
    project.git(
        "-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "--allow-empty", "-m", "my fix"
    )
    project.git("tag", "mine")
    project.cli("resume", "r")
    assert b"my fix" not in project.git("log", "main")


def test_resume_names_a_file_of_the_assistant_that_is_gone(project):
    project.study(WAITS_IN_PAIRS, tasks=["pairs"])
    started = waiting(project)
    started.kill()
    started.communicate()
    (project.path / "agent.py").unlink()
    assert "agent.py is gone" in project.cli("resume", "r", status=2).stderr
