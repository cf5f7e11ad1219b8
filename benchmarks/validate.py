"""Time `validate` of one task beside its checks run once by hand: ./dev python -m benchmarks.validate"""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from orchestrator.ecosystems.environments import task_environment
from prompts.files import save_files
from prompts.loader import load_suite
from tests.project import PROGRAM


def seconds(line: list[object], folder: Path) -> float:
    started = time.monotonic()
    subprocess.run(list(map(str, line)), cwd=folder, check=True, capture_output=True)
    return time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", default="recent")
    parser.add_argument("--task", action="append", help="Default: the first of each library.")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    suite = load_suite(options.suite)
    firsts = {task.library: task.id for task in reversed(suite.tasks.values())}
    for name in options.task or sorted(firsts.values()):
        task, environment = suite.tasks[name], task_environment(suite, suite.tasks[name])
        with tempfile.TemporaryDirectory() as scratch:
            folder, by_hand = Path(scratch), [environment.interpreter, "-m", "pytest", "-q"]
            save_files(folder, task.starter | task.reference | task.checks)
            if suite.libraries[task.library].ecosystem == "npm":
                (folder / "node_modules").symlink_to(environment.site_packages)
                by_hand = [folder / "node_modules/.bin/vitest", "run", "--no-cache"]
            if subprocess.run(list(map(str, by_hand)), cwd=folder, capture_output=True).returncode:
                print(f"{name}: left out, since its checks need our fixtures or our support for async tests")
                continue
            ours = [PROGRAM, "validate", options.suite, "--task", name, "--mutants", 0]
            seconds(ours, Path.cwd())
            pairs = [(seconds(ours, Path.cwd()), seconds(by_hand, folder)) for _ in range(options.rounds)]
        validate, checks = map(statistics.median, zip(*pairs, strict=True))
        print(
            f"{name}: {validate:.2f} s, against {checks:.2f} s by hand ({validate / checks:.1f}×)", flush=True
        )


if __name__ == "__main__":
    main()
