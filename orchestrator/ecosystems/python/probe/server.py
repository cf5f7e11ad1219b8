"""The fork server's main loop: import the library once, then run each job in a forked process.

    server ─ keeper ─ worker (the script)

`sandbox/forkserver.py` is the client. The server never reads a job or its outcome, so that no script finds
another's in its memory. The keeper holds the job's pipes, and is the parent that a script may kill.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import json
import os
import select
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path
from typing import Any

from . import deprecations, watch
from .forking import Preloaded

GO, STOP, QUIT = b"g", b"s", b"q"
_KEPT_OUTPUT = 8_000
_KEPT_REPORTS = 400_000
_SET_DUMPABLE, _SET_CHILD_SUBREAPER = 4, 36
_encode = json.JSONEncoder().encode  # bound before a script can patch `json`


def main(preload: list[str]) -> None:
    orders, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    _prctl(_SET_CHILD_SUBREAPER, 1)
    _prctl(_SET_DUMPABLE, 0)  # or a script could reach our pipes and memory through /proc
    _send(replies, {"up": True})
    os.read(orders, 1)
    deprecations.intercept()
    preloaded = Preloaded(preload)
    sys.stdout.flush()
    sys.stderr.flush()
    threads = len(list(Path("/proc/self/task").glob("*"))) or len(sys._current_frames())
    _send(replies, {"can_fork": preloaded.imported and threads == 1 and not _children()})
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(1, 2)
    gc.freeze()
    while (order := os.read(orders, 1)) not in (b"", QUIT):
        if order != GO:
            continue
        keeper = os.fork()
        if not keeper:
            try:
                _keep(orders, replies, preloaded)
            finally:
                os._exit(0)
        os.waitpid(keeper, os.WUNTRACED)
        _send(replies, {"swept": _sweep()})
    os._exit(0)


def _keep(orders: int, replies: int, preloaded: Preloaded) -> None:
    job = json.loads(_read(orders, int(_read(orders, 10))))
    if preloaded.affects(job.get("roots", ())):
        _send(replies, {"needs_new_process": True})
        return
    output, sink = os.pipe()
    ended, alarm = os.pipe()
    os.set_blocking(alarm, False)
    signal.set_wakeup_fd(alarm)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    observed, job["observed"] = tempfile.mkstemp(prefix=".")
    _send(observed, {**job.get("watch", {}), "workspace": str(Path.cwd())})
    planned = os.lseek(observed, 0, os.SEEK_CUR)
    with tempfile.TemporaryFile() as reports:
        worker = os.fork()
        if not worker:
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            os.dup2(sink, 1)
            os.dup2(sink, 2)
            for descriptor in (orders, replies, output, sink, ended, alarm, observed):
                os.close(descriptor)
            _work(job, reports.fileno())
        code, printed = _watch(worker, orders, output, ended)
        reports.seek(0)
        reported = reports.read(-1 if job["any_fork"] else _KEPT_REPORTS).decode(errors="replace")
    seen = os.pread(observed, _KEPT_REPORTS, planned).decode(errors="replace")
    if not os.fstat(observed).st_nlink:
        seen += _encode({"unwatched": "the record was deleted"})
    output_text = printed.decode(errors="replace")
    _send(replies, {"code": code, "output": output_text, "reports": reported, "observed": seen})


def _watch(worker: int, orders: int, output: int, ended: int) -> tuple[int | None, bytes]:
    """The worker's exit status, or None if we were told to stop it; and the two ends of its output."""
    printed, code = b"", None
    while True:
        ready = select.select([orders, output, ended], [], [])[0]
        if output in ready:
            printed = _ends(printed + os.read(output, 2**20))
        if ended in ready:
            os.read(ended, 4096)
            pid, status = os.waitpid(worker, os.WNOHANG)
            if pid:
                code = os.waitstatus_to_exitcode(status)
                break
        if orders in ready:
            break
    with contextlib.suppress(OSError):
        os.killpg(worker, signal.SIGKILL)
    if select.select([output], [], [], 0)[0]:
        printed = _ends(printed + os.read(output, 2**20))
    return code, printed


def _ends(printed: bytes) -> bytes:
    if len(printed) <= 2 * _KEPT_OUTPUT:
        return printed
    return printed[:_KEPT_OUTPUT] + b"\n[...]\n" + printed[-_KEPT_OUTPUT:]


def _work(job: dict[str, Any], reports: int) -> None:
    own, code = os.getpid(), 1

    def report(**facts: object) -> None:
        if os.getpid() == own:  # a script that forks returns here twice
            _send(reports, {**facts, "seal": job["seal"]})

    try:
        os.setsid()
        _prctl(_SET_DUMPABLE, 1)
        sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
        _pin(job["env"])
        step = importlib.import_module("." + job["step"], __package__)
        finish = watch.start(job["observed"]) if "watch" in job else lambda: None
        report(started=True)
        code = step.main(job, report)
        finish()
    except BaseException:
        traceback.print_exc()
    finally:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(BaseException):
                stream.flush()
        os._exit(code)


def _pin(variables: dict[str, str]) -> None:
    """Set them for good: a `.env` full of placeholders must not cut the script off from the gateway."""
    os.environ.update(variables)
    environ = type(os.environ)
    original = environ.__setitem__

    def setting(self: Any, name: str, value: str) -> None:
        original(self, name, variables.get(name, value) if isinstance(value, str) else value)

    environ.__setitem__ = setting  # type: ignore[method-assign]


def _sweep() -> bool:
    """End whatever a job left running. Orphans become our children, so that is all of it."""
    deadline = time.monotonic() + 5
    while time.monotonic() < deadline:
        try:
            while os.waitpid(-1, os.WNOHANG)[0]:
                continue
        except ChildProcessError:
            return True
        for pid in _children():
            for target in (-pid, pid):
                with contextlib.suppress(OSError):
                    os.kill(target, signal.SIGKILL)
        time.sleep(0.001)
    return False


def _children() -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            if int((stat / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(stat.name))
    return found


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        with contextlib.suppress(ImportError):
            import ctypes

            ctypes.CDLL(None).prctl(option, value, 0, 0, 0)


def _read(descriptor: int, size: int) -> bytes:
    data = b""
    while len(data) < size and (more := os.read(descriptor, size - len(data))):
        data += more
    return data


def _send(descriptor: int, message: dict[str, Any]) -> None:
    # The line break in front ends a line that a killed process left unfinished.
    data = f"\n{_encode(message)}\n".encode()
    while data:
        data = data[os.write(descriptor, data) :]
