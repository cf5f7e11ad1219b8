"""Lay out a trial's files beside `node_modules` in a new sandbox, and run a program there."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO

from orchestrator.errors import ScoringError
from orchestrator.sandbox.cell import Cell
from orchestrator.sandbox.files import write_files
from orchestrator.sandbox.forkserver import JobResult
from orchestrator.scoring.submission import Submission
from prompts.suite import Files

# With these, a package.json could stand in for an installed package, or have a tool run the trial's code.
_FROM_THE_STARTER = ("name", "scripts", "postcss", "babel")
_AUTOMATIC_JSX = b'{"compilerOptions": {"jsx": "react-jsx"}}'
_KEPT_OUTPUT = 16_000
_LARGEST_REPORT = 16 * 2**20


@contextmanager
def workspace(submission: Submission, files: Files) -> Iterator[Cell]:
    with submission.cell() as cell:
        defaults = {"tsconfig.json": _AUTOMATIC_JSX} if any(name.endswith(".tsx") for name in files) else {}
        write_files(cell.workspace, defaults | files | {"package.json": _manifest(submission, files)})
        submission.environment.install_in(cell)
        yield cell
        if cell.never_started:
            raise ScoringError("the sandbox did not start")


def _manifest(submission: Submission, files: Files) -> bytes:
    starter = submission.task.starter
    content = files.get("package.json", starter.get("package.json"))
    if content is None:
        # Plug-ins read from it which packages are installed.
        installed = json.loads((submission.environment.root / "package.json").read_bytes())
        return json.dumps({**installed, "type": "module"}).encode()
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        given, original = json.loads(content), json.loads(starter.get("package.json", b"{}"))
        own = {key: value for key, value in given.items() if key not in _FROM_THE_STARTER}
        restored = own | {key: original[key] for key in _FROM_THE_STARTER if key in original}
        return content if restored == given else json.dumps(restored, indent=2).encode()
    return content


def run_in(
    cell: Cell,
    argv: Sequence[str],
    env: Mapping[str, str],
    seconds: Callable[[], float],
    request: bytes | None = None,
) -> tuple[JobResult, bytes]:
    """Also returns the answer to a `request`, which is the last line of the standard output."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as answer:
        stdout = output if request is None else answer
        process = cell.spawn(
            argv, {**env, "NO_COLOR": "1"}, stdin=subprocess.PIPE, stdout=stdout, stderr=output
        )
        assert process.stdin
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(request or b"")
        started = time.monotonic()
        while process.poll() is None and time.monotonic() - started < seconds():
            time.sleep(0.02)
        code = process.poll()
        cell.kill()
        stopped = f"was stopped after {seconds():g} seconds" if code is None else cell.breach or ""
        result = JobResult(code, _start_and_end(output), timed_out=code is None, stopped=stopped)
        return result, os.pread(answer.fileno(), _LARGEST_REPORT, 0).rpartition(b"\n")[2]


def _start_and_end(file: IO[bytes]) -> str:
    size = os.fstat(file.fileno()).st_size
    starts = [0] if size <= 2 * _KEPT_OUTPUT else [0, size - _KEPT_OUTPUT]
    parts = [os.pread(file.fileno(), 2 * _KEPT_OUTPUT // len(starts), start) for start in starts]
    return b"\n[...]\n".join(parts).decode(errors="replace")
