"""Write a suite's tasks in Harbor's format, and prove each test script before it is kept."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import tomli_w

from contexts.corpus.snapshot import check_vacant
from orchestrator.ecosystems.ecosystem import Container
from orchestrator.ecosystems.environments import suite_environments
from orchestrator.ecosystems.registry import ECOSYSTEMS
from orchestrator.engine.schedule import with_progress
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.files import write_files
from prompts.files import Executable, Files, below, save_files
from prompts.suite import Suite, Task

DIFFERENCES = (
    "Only the hidden checks and commands are exported, so code that rebuilds a required feature passes.",
    "The library is installed where the agent works, and no docs are attached.",
    "A local Python project is installed by its name and version, so it must be published.",
)
_DOCKERFILE = """\
FROM {image}
COPY packages/ /packages/
RUN cd /packages && {install}
WORKDIR /app
ENV PATH=/app/node_modules/.bin:$PATH
"""
_SOLVE = b'#!/bin/bash\ncp -R "$(dirname "$0")/files/." .\n'
_TEST = """\
#!/bin/bash
tests=$(cd "$(dirname "$0")" && pwd)
logs=${{VERIFIER_LOGS:-/logs/verifier}}
mkdir -p "$logs"
echo 0 > "$logs/reward.txt"
export TASK_FILE={file}
set -e
{steps}
echo 1 > "$logs/reward.txt"
"""


def export_harbor(
    suite: Suite, tasks: Sequence[Task], out: Path, sandbox: Sandbox, jobs: int
) -> dict[str, str]:
    """Write a folder for each task. Return the tasks that were left out, each with the reason."""
    check_vacant(out)
    environments, left_out = suite_environments(suite, tasks, None), {}

    def export(task: Task) -> None:
        environment = environments[suite.environment_name(task)]
        files = _files(
            suite, task, ECOSYSTEMS[suite.libraries[task.library].ecosystem].container(environment)
        )
        if reason := _unfit(task) or _unproved(task, files, environment, sandbox):
            left_out[task.id] = reason
        else:
            save_files(out / task.id, files)

    with_progress("Proving the test scripts", export, tasks, jobs)
    return dict(sorted(left_out.items()))


def _unfit(task: Task) -> str | None:
    if task.service:
        return "it needs a service beside the agent"
    if not {"behaviour", "commands"} & set(task.metrics):
        return "it has neither checks nor commands"
    return None if task.has_reference else "it has no reference solution"


def _files(suite: Suite, task: Task, container: Container) -> Files:
    steps = [f'mkdir -p {container.checks_in} && cp -R "$tests/checks/." {container.checks_in}'] * bool(
        task.checks
    )
    steps += [container.test] * ("behaviour" in task.metrics)
    steps += [f"sh -c {shlex.quote(command)}" for command in task.commands]
    settings = {
        "schema_version": "1.4",
        "metadata": {"suite": suite.name, "library": task.library, "required": task.api.features},
        "agent": {"timeout_sec": 600.0},
        "verifier": {"timeout_sec": 60 + task.timeout * len(steps)},
    }
    names_file = not task.file or task.file in task.prompt
    dockerfile = _DOCKERFILE.format(image=container.image, install=container.install)
    files = {
        "instruction.md": (
            task.prompt + ("\n" if names_file else f"\n\nWrite it to `{task.file}`.\n")
        ).encode(),
        "task.toml": tomli_w.dumps(settings).encode(),
        "environment/Dockerfile": (dockerfile + "COPY starter/ /app/\n" * bool(task.starter)).encode(),
        "solution/solve.sh": Executable(_SOLVE),
        "tests/test.sh": Executable(
            _TEST.format(file=shlex.quote(task.file), steps="\n".join(steps)).encode()
        ),
    }
    folders = {
        "environment/packages": container.files,
        "environment/starter": task.starter,
        "solution/files": task.reference,
        "tests/checks": task.checks,
        "tests/support": container.support,
    }
    return files | {f"{folder}/{name}": held[name] for folder, held in folders.items() for name in held}


def _unproved(task: Task, files: Files, environment: Environment, sandbox: Sandbox) -> str | None:
    """Run the exported scripts in our own sandbox: the reference must get 1, and the starter 0."""
    for solution, script, wanted in (("reference", "~/solution/solve.sh; ", b"1"), ("starter", "", b"0")):
        with sandbox.cell() as cell:
            write_files(cell.workspace, below(files, "environment/starter"))
            write_files(cell.home, {name: held for name, held in files.items() if name[0] in "st"})
            environment.install_in(cell)
            line = f"{script}VERIFIER_LOGS=~/logs ~/tests/test.sh >&2; cat ~/logs/reward.txt"
            done = cell.run(["bash", "-c", line], timeout=60 + task.timeout * (1 + len(task.commands)))
        if done.stdout.strip() != wanted:
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:150]
            return f"without orchestrate, its {solution} does not get {wanted.decode()} ({said})"
    return None
