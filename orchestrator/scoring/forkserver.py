"""Our end of one confined fork server."""

import json
import os
import secrets
import select
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any

from orchestrator.sandbox.cell import Limits, PortBridge
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.files import write_files
from orchestrator.scoring.faults import ScoringFault
from orchestrator.scoring.probe.server import GO, QUIT, STOP
from orchestrator.scoring.scratch_folders import ScratchFolders
from orchestrator.temporary import TemporaryFolder
from prompts.suite import Files

LIMITS = Limits()

_START = (
    "import sys; sys.path[0] = sys.argv[1]; from _probe.server import main; "
    "del sys.path[0]; main(sys.argv[2:])"
)
_ENVIRONMENT = {
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    # With one thread, numerical libraries start no pool at import and can be forked.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MPLBACKEND": "Agg",
    "NO_COLOR": "1",
    "DO_NOT_TRACK": "1",
}
_START_SECONDS = 300
_STOP_SECONDS = 15


@dataclass(frozen=True)
class Job:
    step: str
    """The probe's module that does it."""
    files: Files
    arguments: Mapping[str, object]
    env: Mapping[str, str]
    seconds: Callable[[], float]
    """The time limit. It is asked again and again, so it may grow."""
    checks: Files = field(default_factory=dict)


@dataclass(frozen=True)
class JobResult:
    code: int | None = None
    output: str = ""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """What the step reported."""
    timed_out: bool = False
    stopped: str = ""
    """Why the job did not come to its own end, to follow "The script"."""
    lost: bool = False
    """The server vanished or froze under it, which the script may or may not have caused."""
    observed: Sequence[Mapping[str, Any]] = ()
    """What `probe/watch.py` recorded."""


class ForkServer:
    def __init__(
        self,
        sandbox: Sandbox,
        bridge: PortBridge,
        environment: Environment,
        preload: Sequence[str],
        closing: Event,
    ) -> None:
        self._closing, self._unread, self.usable = closing, b"", True
        with ExitStack() as stack:
            probe = stack.enter_context(TemporaryFolder())
            litter = shutil.ignore_patterns("__pycache__")
            shutil.copytree(Path(__file__).with_name("probe"), probe / "_probe", ignore=litter)
            log = stack.enter_context(tempfile.TemporaryFile())
            pipes = stack.enter_context(ExitStack())
            self._cell = stack.enter_context(sandbox.cell(bridge, limits=LIMITS, env=_ENVIRONMENT))
            self._cell.allow(probe)
            self._cell.allow_program(environment.python)
            self._cell.put_on_path(environment.python.parent)
            line = [str(environment.python), "-s", "-c", _START, str(probe), *preload]
            process = self._cell.spawn(line, stdin=subprocess.PIPE, stderr=log)
            assert process.stdin and process.stdout
            self._orders = pipes.enter_context(process.stdin).fileno()
            self._replies = pipes.enter_context(process.stdout).fileno()
            os.set_blocking(self._orders, False)
            if not self._receive(lambda: _START_SECONDS, time.monotonic()):
                log.seek(0)
                said = log.read().decode(errors="replace").strip()[-500:]
                raise ScoringFault(f"the suite's Python did not start: {said}")
            self._scratch = ScratchFolders(
                self._cell.workspace, self._cell.home, self._cell.home.with_name("tmp")
            )
            self._send(GO)
            hello = self._receive(lambda: _START_SECONDS, time.monotonic())
            # A library that made files at import would miss them after the first wipe.
            self.sound = bool(hello and hello["sound"]) and self._scratch.is_clean()
            self.modules = frozenset((hello or {}).get("modules", ()))
            self.variables = frozenset((hello or {}).get("variables", ()))
            stack.callback(self._retire, process)
            self.close = stack.pop_all().close

    def _retire(self, process: subprocess.Popen[bytes]) -> None:
        """A server that ends by itself is waited for, so its CPU time shows in ours."""
        if self.usable:
            self._send(QUIT)
            with suppress(subprocess.TimeoutExpired):
                process.wait(2)

    def run(self, job: Job) -> JobResult:
        """Afterwards the server is either wiped or no longer `usable`."""
        self.usable = False
        checks = self._cell.home / "checks"
        write_files(self._cell.workspace, job.files)
        write_files(checks, job.checks)
        seal = secrets.token_hex(8)
        order = {"step": job.step, "env": dict(job.env), "seal": seal, "checks": self._cell.inside(checks)}
        body = json.dumps({**job.arguments, **order}).encode()
        started = time.monotonic()
        self._send(GO + b"%010d" % len(body) + body)
        reply = self._receive(job.seconds, started)
        late = f"did not end within {job.seconds():.0f} s" if reply == {} else ""
        if late:
            self._send(STOP)
            reply = self._receive(lambda: _STOP_SECONDS, time.monotonic())
        if not reply:
            self._cell.kill()
            breach = self._cell.breach
            stopped = breach or late or "ended the processes around it"
            return JobResult(timed_out=bool(late), stopped=stopped, lost=not breach)
        if "swept" in reply:
            return JobResult(stopped="ended the process that started it", lost=True)
        texts = {key: self._neutral(reply[key], job) for key in ("output", "reports", "observed")}
        outcome = self._outcome(reply | texts, seal, late if reply["code"] is None else "")
        last = self._receive(lambda: _STOP_SECONDS, time.monotonic())
        self.usable = bool(last and last.get("swept")) and self._scratch.wipe()
        return outcome

    def _outcome(self, reply: dict[str, Any], seal: str, late: str) -> JobResult:
        facts: dict[str, Any] = {}
        for line in reply["reports"].split("\n"):
            if (report := _parsed(line)) and report.pop("seal", None) == seal:
                facts |= report
        output, code = reply["output"], reply["code"]
        if not facts.get("started"):
            raise ScoringFault(f"the probe did not start: {output.strip()[-500:] or late}")
        if "fault" in facts:
            raise ScoringFault(facts["fault"], output)
        killed = f"was ended by signal {-code}" if code is not None and code < 0 else ""
        observed = [entry for line in reply["observed"].split("\n") if (entry := _parsed(line))]
        return JobResult(code, output, facts, timed_out=bool(late), stopped=late or killed, observed=observed)

    def _neutral(self, text: str, job: Job) -> str:
        """Without the job's token, and with the script's files named as the trial names them."""
        for token in {value for name, value in job.env.items() if name.endswith("_KEY")}:
            text = text.replace(token, "[token]")
        return text.replace(f'"{self._cell.inside(self._cell.workspace)}/', '"')

    def _send(self, data: bytes) -> None:
        poll = select.poll()
        poll.register(self._orders, select.POLLOUT)
        with suppress(BrokenPipeError):
            while data and poll.poll(_STOP_SECONDS * 1000):
                data = data[os.write(self._orders, data) :]

    def _receive(self, seconds: Callable[[], float], since: float) -> dict[str, Any] | None:
        """The next message; an empty one if the time ran out, and None if the server is gone."""
        poll = select.poll()
        poll.register(self._replies, select.POLLIN)
        while True:
            while b"\n" in self._unread:
                line, _, self._unread = self._unread.partition(b"\n")
                if message := _parsed(line):
                    return message
            if self._closing.is_set():
                raise ScoringFault("scoring was interrupted")
            if poll.poll(100):
                if not (data := os.read(self._replies, 2**20)):
                    return None
                self._unread += data
            elif time.monotonic() - since > seconds():
                return {}


def _parsed(line: str | bytes) -> dict[str, Any] | None:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return message if isinstance(message, dict) else None
