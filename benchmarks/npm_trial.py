"""CPU and disk of a further npm trial, beside vitest run by hand: ./dev python -m benchmarks.npm_trial"""

import argparse
import ctypes
import os
import platform
import shutil
import statistics
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import yaml

from orchestrator.ecosystems.npm.environment import build_npm_environment
from tests.fakes.npm import REQUIREMENTS
from tests.project import Project

FEW, MANY = 4, 14
SOLUTION = """import { z } from "zod";
export const User = z.object({ name: z.string().min(1), email: z.email(), age: z.int().optional() });
export const problems = (input: unknown) => User.safeParse(input).error?.issues.map((issue) => issue.path);
"""
CHECK = """import { expect, test } from "vitest";
import { problems } from "./solution";
test("accepts a user", () => expect(problems({ name: "A", email: "a@b.org" })).toBeUndefined());
test("names the field", () => expect(problems({ name: "A", email: "a" })).toEqual([["email"]]));
"""
COMPONENT = """<script lang="ts">let n = $state(0);</script>
<button onclick={() => n++}>{n}</button>
"""
COMPONENT_CHECKS = {
    "vitest.config.ts": """import { svelte } from "@sveltejs/vite-plugin-svelte";
export default { plugins: [svelte()], resolve: { conditions: ["browser"] }, test: { environment: "jsdom" } };
""",
    "counter.test.ts": """import { flushSync, mount } from "svelte";
import { expect, test } from "vitest";
import Counter from "./Counter.svelte";
test("counts", () => {
  mount(Counter, { target: document.body });
  flushSync(() => document.querySelector("button").click());
  expect(document.body.textContent).toBe("1");
});
""",
}
# A random comment makes each solution a new file for the compiler.
WRITE = 'printf "%s$2\\n" "$0" "$(od -An -N8 -x /dev/urandom)" > "$1"'
_PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241}


def cpu_seconds(work: Callable[[], object]) -> float:
    """Of every process that `work` starts, also in a sandbox, by Linux's `task-clock` counter."""
    software, size, task_clock, inherit, user_only = 1, 128, 1, 1 << 1, 1 << 5
    settings = struct.pack("IIQ24xQ80x", software, size, task_clock, inherit | user_only)
    libc = ctypes.CDLL(None, use_errno=True)
    counter = libc.syscall(_PERF_EVENT_OPEN[platform.machine()], settings, 0, -1, -1, 0)
    if counter < 0:
        raise OSError(ctypes.get_errno(), "cannot count CPU time. Set kernel.perf_event_paranoid to 2")
    with os.fdopen(counter, "rb", buffering=0) as counted:
        own = time.thread_time()
        work()
        return int(struct.unpack("Q", counted.read(8))[0]) / 1e9 - (time.thread_time() - own)


def disk_bytes(folder: Path) -> int:
    total = 0
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            with suppress(OSError):
                total += Path(parent, name).lstat().st_blocks * 512
    return total


def run_study(project: Project, trials: int, name: str) -> tuple[float, int, int]:
    """CPU seconds, the bytes of the run folder, and the most bytes that its temporary folders held."""
    peak = 0

    def work() -> None:
        nonlocal peak
        with tempfile.TemporaryDirectory() as scratch:
            line = ["--study", "study.yaml", "--reps", trials, "--jobs", 1, "--run-name", name]
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            process = project.start(*line, env={"TMPDIR": scratch}, **quiet)
            while process.poll() is None:
                peak = max(peak, disk_bytes(Path(scratch)))
                time.sleep(0.2)

    seconds = cpu_seconds(work)
    assert [result["passed"] for result in project.results(name).values()] == [True] * trials
    return seconds, disk_bytes(project.path / "runs" / name), peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--metrics", default="import,run,api,behaviour")
    parser.add_argument("--svelte", action="store_true", help="Score a component, in place of a zod schema.")
    options = parser.parse_args()
    library, file, solution, comment, checks = (
        ("svelte", "Counter.svelte", COMPONENT, "<!-- %s -->", COMPONENT_CHECKS)
        if options.svelte
        else ("zod", "solution.ts", SOLUTION, "// %s", {"user.test.ts": CHECK})
    )
    environment = build_npm_environment(REQUIREMENTS)
    with tempfile.TemporaryDirectory() as folder:
        project, by_hand = Project(Path(folder)), Path(folder, "by-hand")
        libraries = {library: {"ecosystem": "npm", "requirements": list(REQUIREMENTS)}}
        task = {"prompt": "Write it.", "file": file, "metrics": options.metrics.split(",")}
        project.write("suite/suite.yaml", yaml.safe_dump({"libraries": libraries}))
        project.write("suite/tasks/user/task.yaml", yaml.safe_dump(task))
        for name, text in checks.items():
            project.write(f"suite/tasks/user/checks/{name}", text)
        assistant = {
            "name": "trivial",
            "kind": "command",
            "run": ["sh", "-c", WRITE, solution, file, comment],
        }
        project.study(assistants=[assistant], docs=None)
        for name, text in (*checks.items(), (file, solution), ("package.json", '{"type": "module"}')):
            project.write(f"by-hand/{name}", text)
        shutil.copytree(environment.site_packages, by_hand / "node_modules", symlinks=True)

        def vitest(*program: str) -> float:
            line = [*program, "run"]
            env = {"PATH": os.environ["PATH"], "HOME": folder, "npm_config_update_notifier": "false"}
            return cpu_seconds(
                lambda: subprocess.run(line, cwd=by_hand, env=env, capture_output=True, check=True)
            )

        run_study(project, 1, "warm-up")
        rows = []
        for turn in range(options.rounds):
            few, many = (run_study(project, trials, f"{trials}-{turn}") for trials in (FEW, MANY))
            trial, stored = ((many[part] - few[part]) / (MANY - FEW) for part in (0, 1))
            direct = statistics.median(vitest("node_modules/.bin/vitest") for _ in range(5))
            npx = statistics.median(vitest("npx", "--no", "vitest") for _ in range(3))
            rows.append((trial, direct, trial / direct, npx, trial / npx, stored / 1e6, many[2] / 1e6))
            print(" ".join(f"{figure:.2f}" for figure in rows[-1]), flush=True)
    print(
        "A further trial: {:.2f} s. vitest: {:.2f} s ({:.2f}×). npx vitest: {:.2f} s ({:.2f}×). "
        "Stored: {:.2f} MB. Temporary, at most: {:.2f} MB.".format(
            *map(statistics.median, zip(*rows, strict=True))
        )
    )
    print(f"node_modules: {disk_bytes(environment.site_packages) / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
