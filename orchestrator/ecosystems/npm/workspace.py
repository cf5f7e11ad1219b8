"""Lay out a trial's files beside `node_modules` in a new sandbox, and run a program there."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from orchestrator.ecosystems.ecosystem import Execution, Solution
from orchestrator.ecosystems.npm.environment import PROBE
from orchestrator.sandbox.cell import LARGEST_REPORT, Cell
from orchestrator.sandbox.files import write_files
from orchestrator.sandbox.forkserver import JobResult
from orchestrator.sandbox.json_pipe import json_object
from prompts.files import Files

# With these, a package.json could stand in for an installed package, or have a tool run the trial's code.
_FROM_THE_STARTER = ("name", "scripts", "postcss", "babel")
_AUTOMATIC_JSX = b'{"compilerOptions": {"jsx": "react-jsx"}}'
_FIXTURES = {"test", "tests", "__tests__", "fixtures", "__fixtures__"}
_KEPT_OUTPUT = 16_000


def own_packages(solution: Solution) -> dict[str, PurePosixPath]:
    """Return the folders of the task's own packages, by name."""
    given, found = solution.task.starter | solution.task.reference, {}
    for path in sorted(map(PurePosixPath, given), key=lambda path: -len(path.parts)):
        if path.name == "package.json" and _FIXTURES.isdisjoint(path.parts):
            name = (json_object(given[str(path)]) or {}).get("name")
            if isinstance(name, str) and re.fullmatch(r"(@\w[\w.-]*/)?\w[\w.-]*", name):
                found[name] = path.parent
    return found


def install_in(cell: Cell, solution: Solution) -> None:
    """Link the installed packages into `node_modules`, and the task's own in place of any installed copy."""
    solution.environment.install_in(cell)
    for name, folder in own_packages(solution).items():
        link = cell.workspace / "node_modules" / name
        if link.parent.is_symlink():  # a scope, whose other packages stay
            stored = link.parent.readlink()
            link.parent.unlink()
            link.parent.mkdir()
            for other in (solution.environment.site_packages / link.parent.name).iterdir():
                (link.parent / other.name).symlink_to(".." / stored / other.name)
        link.parent.mkdir(exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(os.path.relpath(cell.workspace / folder, link.parent))


def _manifest(solution: Solution, files: Files) -> bytes:
    starter = solution.task.starter
    content = files.get("package.json", starter.get("package.json"))
    if content is None:
        # Plug-ins read from it which packages are installed.
        installed = json.loads((solution.environment.root / "package.json").read_bytes())
        return json.dumps({**installed, "type": "module"}).encode()
    return with_keys_of(starter.get("package.json", b"{}"), content, _FROM_THE_STARTER)


def with_keys_of(given: bytes, written: bytes, keys: Sequence[str]) -> bytes:
    """Return the `written` package.json with these keys as the `given` one has them."""
    try:
        ours, theirs = dict(json.loads(given)), dict(json.loads(written))
    except (ValueError, TypeError, RecursionError):
        return written  # npm refuses it too
    kept = {key: value for key, value in theirs.items() if key not in keys}
    merged = kept | {key: ours[key] for key in keys if key in ours}
    return written if merged == theirs else json.dumps(merged, indent=2).encode() + b"\n"


def run_in_workspace(
    solution: Solution, files: Files, execution: Execution, argv: Sequence[str], request: bytes | None = None
) -> tuple[JobResult, bytes]:
    """Also returns the answer to a `request`, which is the last line of the standard output."""
    if execution.watch and execution.only_watching:
        files = files | {name: text.encode(errors="replace") for name, text in execution.watch.marked.items()}
    defaults = {"tsconfig.json": _AUTOMATIC_JSX} if any(name.endswith(".tsx") for name in files) else {}
    with execution.cell() as cell, (cell.home / ".watch").open("w+b") as record:
        write_files(cell.workspace, defaults | files | {"package.json": _manifest(solution, files)})
        install_in(cell, solution)
        cell.allow(PROBE)
        env = {**execution.env, "NO_COLOR": "1", "ORCHESTRATE_WATCH": cell.inside(cell.home / ".watch")}
        env["NODE_OPTIONS"] = f'--require "{PROBE / "watch.cjs"}"'
        code, output, answer = cell.run_logged(argv, env, execution.seconds, _KEPT_OUTPUT, request)
        entries = list(filter(None, map(json_object, record.read(LARGEST_REPORT).splitlines())))
        late = f"was stopped after {execution.seconds():g} seconds"
        result = JobResult(
            code,
            output,
            next((entry for entry in reversed(entries) if entry.keys() == {"exception"}), {}),
            timed_out=code is None,
            stopped=late if code is None else cell.breach or "",
            observed=entries if execution.only_watching else None,
        )
        return result, answer
