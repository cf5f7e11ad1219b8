"""`Cell`: one sandbox instance, with its own workspace and home, that starts and ends processes."""

import marshal
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Self

from assistants.assistant import Stream
from orchestrator.errors import ScoringError
from orchestrator.sandbox import programs
from orchestrator.sandbox.isolation import Isolation, VisiblePaths
from orchestrator.sandbox.system_copies import copies_beside
from orchestrator.temporary import TemporaryFolder

LARGEST_REPORT = 16 * 2**20
_SUPERVISOR = "supervisor.pyc"
# Ctrl-C reaches the whole foreground group. Were a trial to die of it, that would look like a crash.
_IGNORE_SIGNALS = ("/bin/sh", "-c", 'trap "" INT HUP QUIT; exec /usr/bin/env -i "$@"', "sh")


@dataclass(frozen=True)
class Limits:
    memory: int = 4 * 2**30
    """Resident bytes, over all of a command's processes."""
    processes: int = 256
    disk: int = 2**30
    """Bytes in the workspace, the home and the temporary folder together."""

    def describe(self, name: str) -> str:
        amount = self.processes if name == "processes" else f"{getattr(self, name) >> 20} MB"
        return f"went over the limit on {name} ({amount})"


@dataclass(frozen=True)
class PortBridge:
    """A server that sandboxed programs can reach: its loopback port, bridged through a Unix socket."""

    port: int
    socket: Path


@dataclass(frozen=True)
class Finished:
    code: int | None
    """None if the time ran out."""
    stdout: bytes
    stderr: bytes


class Cell:
    def __init__(
        self,
        isolation: Isolation,
        doors: Sequence[PortBridge],
        limits: Limits,
        hidden: Sequence[Path],
        env: Mapping[str, str],
        hidden_modules: Sequence[str] = (),
    ) -> None:
        self.hidden_modules = hidden_modules
        self._isolation, self._doors, self._limits, self._hidden = isolation, doors, limits, tuple(hidden)
        self._folder = TemporaryFolder()
        self._root = self._folder.path
        for part in ("workspace", "home", "tmp", "control"):
            (self._root / part).mkdir()
        self.workspace, self.home = self._root / "workspace", self._root / "home"
        self._control = self._root / "control"
        # Held open, because a confined program can take away the permission to open it.
        self._status_file = (self._control / "status").open("w+b", buffering=0)
        (self._control / _SUPERVISOR).write_bytes(_compiled_supervisor())
        self._readable = list(programs.needs(programs.PYTHON))
        self._mounts: list[tuple[Path, str]] = []
        self._path = [str(programs.PYTHON.parent), *programs.SYSTEM_PATH]
        self._env = dict(env)
        self._lock = threading.Lock()
        self._lifelines: list[tuple[Path, int]] = []
        self._spawned: list[subprocess.Popen[bytes]] = []
        self._commands = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self._status_file.close()
        self._folder.close()

    def keep(self) -> None:
        """Leave the folder on disk, because what it holds could not be saved."""
        self._folder.keep()

    def inside(self, path: Path) -> str:
        if not path.is_relative_to(self._root):
            return str(path)
        part, *rest = path.relative_to(self._root).parts
        return "/".join([self._isolation.inside(self._root, part), *rest])

    def allow(self, *paths: Path) -> None:
        self._readable += [path.absolute() for path in paths]

    def allow_program(self, program: Path) -> None:
        unneeded, needed = copies_beside(program, self.hidden_modules)
        self._hidden += tuple(unneeded)
        self.allow(*programs.needs(program), *needed)

    def put_on_path(self, folder: Path) -> None:
        self._path.insert(0, self.inside(folder))

    def set_variables(self, env: Mapping[str, str]) -> None:
        self._env |= env

    def mount(self, folder: Path, target: Path) -> None:
        """Show `folder` read-only at `target`, a new path in this cell. Without mounts, that is a link."""
        target.parent.mkdir(parents=True, exist_ok=True)
        if self._isolation.can_mount:
            target.mkdir()
            self._mounts.append((folder, self.inside(target)))
        else:
            target.symlink_to(folder)
            self.allow(folder)

    def command(self, argv: Sequence[str], env: Mapping[str, str] | None = None) -> list[str]:
        with self._lock:
            self._commands += 1
            spec, lifeline = (self._control / f"{self._commands}.{kind}" for kind in ("spec", "lifeline"))
            os.mkfifo(lifeline)
            self._lifelines.append((lifeline, os.open(lifeline, os.O_RDWR)))
        writable = [self.inside(self._root / part) for part in ("workspace", "home", "tmp")]
        basics = {"PATH": os.pathsep.join(self._path), "HOME": writable[1], "TMPDIR": writable[2]}
        basics |= {"LANG": "C.UTF-8", "TERM": "dumb", "USER": "assistant", "SHELL": "/bin/bash"}
        bridges = [(bridge.port, str(bridge.socket)) for bridge in self._doors if self._isolation.own_network]
        # The environment travels in a file, since anyone on the machine can read a command line.
        spec.write_bytes(
            marshal.dumps(
                {
                    "argv": [os.fsencode(word) for word in argv],
                    "env": {**basics, **self._env, **(env or {})},
                    "cwd": writable[0],
                    "writable": writable,
                    "mounted": {*map(str, self._readable), *(target for _, target in self._mounts)},
                    "lifeline": self.inside(lifeline),
                    "status": self.inside(self._control / "status"),
                    "bridges": bridges,
                    "limits": asdict(self._limits),
                }
            )
        )
        sockets = tuple(bridge.socket for bridge in self._doors)
        view = VisiblePaths(self._root, tuple(self._readable), sockets, self._hidden, tuple(self._mounts))
        supervisor = [
            str(programs.PYTHON),
            "-I",
            "-S",
            "-X",
            "utf8",
            self.inside(self._control / _SUPERVISOR),
        ]
        return [*_IGNORE_SIGNALS, *self._isolation.wrap(view, [*supervisor, self.inside(spec)])]

    def spawn(
        self,
        argv: Sequence[str],
        env: Mapping[str, str] | None = None,
        *,
        stdin: Stream = subprocess.DEVNULL,
        stdout: Stream = subprocess.PIPE,
        stderr: Stream = subprocess.PIPE,
    ) -> subprocess.Popen[bytes]:
        line = self.command(argv, env)
        process = subprocess.Popen(
            line, env={}, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
        )
        self._spawned.append(process)
        return process

    def run(
        self, argv: Sequence[str], env: Mapping[str, str] | None = None, *, timeout: float, stdin: bytes = b""
    ) -> Finished:
        """Run one command to its end. If the time runs out, everything in the cell is ended."""
        with self.spawn(argv, env, stdin=subprocess.PIPE) as process:
            try:
                stdout, stderr = process.communicate(stdin, timeout)
            except subprocess.TimeoutExpired:
                self.kill()
                return Finished(None, *process.communicate())
            except BaseException:
                self.kill()
                raise
        return Finished(process.returncode, stdout, stderr)

    def run_logged(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        seconds: Callable[[], float],
        kept: int,
        request: bytes | None = None,
    ) -> tuple[int | None, str, bytes]:
        """Run untrusted code, which may print without end. Raises ScoringError if the sandbox fails.

        Returns the exit status, or None if the time ran out; the first and last `kept` bytes of what it
        printed; and the answer to a `request`, which is the last line of its standard output.
        """
        with tempfile.TemporaryFile() as log, tempfile.TemporaryFile() as answer:
            stdin, stdout = (subprocess.DEVNULL, log) if request is None else (subprocess.PIPE, answer)
            process, started = self.spawn(argv, env, stdin=stdin, stdout=stdout, stderr=log), time.monotonic()
            if process.stdin:
                with suppress(BrokenPipeError), process.stdin:
                    process.stdin.write(request or b"")
            while (code := process.poll()) is None and time.monotonic() - started < seconds():
                time.sleep(0.02)
            self.kill()
            if self.never_started:
                raise ScoringError("the sandbox did not start")
            size, printed = os.fstat(log.fileno()).st_size, os.pread(log.fileno(), 2 * kept, 0)
            if size > len(printed):
                printed = printed[:kept] + b"\n[...]\n" + os.pread(log.fileno(), kept, size - kept)
            last_line = os.pread(answer.fileno(), LARGEST_REPORT, 0).rpartition(b"\n")[2]
            return code, printed.decode(errors="replace"), last_line

    def kill(self) -> None:
        with self._lock:
            # One by one, so that a call after Ctrl-C has interrupted this one closes none twice.
            while self._lifelines:
                path, descriptor = self._lifelines.pop()
                os.close(descriptor)
                _await_no_reader(path)
            for process in self._spawned:
                try:
                    process.wait(10)
                except subprocess.TimeoutExpired:
                    process.kill()
            self._spawned.clear()

    @property
    def never_started(self) -> bool:
        """Whether the sandbox itself failed to come up for every command."""
        return self._commands > 0 and not self._status()

    @property
    def breach(self) -> str | None:
        """A description of the resource limit that ended a command, if one did."""
        broken = [name for name in self._status() if name in asdict(self._limits)]
        return self._limits.describe(broken[-1]) if broken else None

    def _status(self) -> list[str]:
        return os.pread(self._status_file.fileno(), 65536, 0).decode(errors="replace").split()


@cache
def _compiled_supervisor() -> bytes:
    """It starts for every trial, and under the interpreter that we run in."""
    code = compile(Path(__file__).with_name("supervisor.py").read_bytes(), "supervisor.py", "exec")
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _await_no_reader(lifeline: Path) -> None:
    """A supervisor holds its lifeline until all that it started has ended."""
    for _ in range(2000):
        try:
            os.close(os.open(lifeline, os.O_WRONLY | os.O_NONBLOCK))
        except OSError:
            return
        time.sleep(0.005)
