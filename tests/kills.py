"""Kill a run at random moments. The full size: ./dev python -m tests.kills"""

import json
import random
import tempfile
import time
from pathlib import Path

import psutil

from tests.project import Project

# What it writes differs each time, so a trial that ran twice could not have the same commit.
AGENT = """
import os, subprocess, time
subprocess.Popen(["sh", "-c", "trap '' TERM; sleep 600"], start_new_session=True,
                 stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
time.sleep(0.3)
open(os.environ["ORCHESTRATE_TASK"] + ".py", "w").write(f"import toolz  # {time.time_ns()}\\n")
"""


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.02)


def left_behind(processes):
    def living():
        found = []
        for process in processes:
            try:
                found += [process] if process.is_running() and process.status() != "zombie" else []
            except psutil.NoSuchProcess:
                continue
        return found

    deadline = time.monotonic() + 15
    while living() and time.monotonic() < deadline:
        time.sleep(0.05)
    return living()


def kill_at_random(project, reps, kills, seed):
    """Asserts that nothing was lost or repeated. Returns how many kills hit an unfinished run."""
    draw, run, finished, hits = random.Random(seed), project.path / "runs/r", {}, 0
    project.study(AGENT, reps=reps)
    for number in range(kills):
        process = project.start(
            *(["resume", "r"] if number else ["--study", "study.yaml", "--run-name", "r"])
        )
        if number % 5 == 4:
            time.sleep(draw.uniform(0, 1.5))  # while it starts up and recovers
        else:
            wait_for((run / "meta.json").exists)
            begun = _tries(run)
            wait_for(lambda begun=begun, process=process: _tries(run) != begun or process.poll() is not None)
            time.sleep(draw.uniform(0, 0.9))
        family = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
        process.kill()
        process.communicate()
        assert left_behind(family) == []
        for path in run.glob("trials/*/*/*/trial.json"):
            assert finished.setdefault(path, path.read_bytes()) == path.read_bytes()
        hits += len(finished) < 2 * reps
    assert "Every planned trial is there once" in project.cli("resume", "r").stderr
    assert all(path.read_bytes() == content for path, content in finished.items())
    lines = [json.loads(line) for line in (run / "results.jsonl").read_text().splitlines()]
    assert len({line["trial"] for line in lines}) == len(lines) == 2 * reps
    assert {(line["status"], line["passed"]) for line in lines} == {("completed", True)}
    assert project.git("rev-list", "--count", "--no-merges", "main") == b"%d\n" % (2 * reps + 1)
    assert project.git("fsck", "--strict", "--no-dangling") == b""
    return hits


def _tries(run):
    return sorted(run.glob("trials/*/*/*")) + sorted(run.glob("trials/*/*/*/attempts/*"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        hit = kill_at_random(Project.make(Path(folder)), reps=30, kills=30, seed=0)
    print(f"60 trials, 30 kills ({hit} of an unfinished run): nothing was lost, repeated or left running.")
