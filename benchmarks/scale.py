"""Time for each trial, and the coordinator's memory, from 400 to 4,000: ./dev python -m benchmarks.scale"""

import argparse
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.project import Project


def measure(project: Project, trials: int, flags: list[str]) -> tuple[float, float]:
    began, peak = time.monotonic(), 0
    line = ["--study", "study.yaml", "--reps", trials // 2, "--run-name", trials, *flags]
    process = project.start(*line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, psutil.Process(process.pid).memory_info().rss)
        time.sleep(0.1)
    seconds = time.monotonic() - began
    assert (process.returncode, len(project.results(str(trials)))) == (0, trials)
    return seconds / trials, peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-score", action="store_true")
    flags = ["--no-score"] * parser.parse_args().no_score
    with tempfile.TemporaryDirectory() as folder:
        project = Project.make(Path(folder))
        write = 'echo "import toolz" > "$ORCHESTRATE_TASK.py"'
        project.study(assistants=[{"name": "trivial", "kind": "command", "run": ["sh", "-c", write]}])
        measure(project, 2, flags)
        found = {trials: measure(project, trials, flags) for trials in (400, 4000)}
    for trials, (each, memory) in found.items():
        print(f"{trials} trials: {each * 1000:.0f} ms each ({each / found[400][0]:.2f}×), {memory:.0f} MB")


if __name__ == "__main__":
    main()
