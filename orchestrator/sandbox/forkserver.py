"""The client of a warm, sandboxed process in a library's environment, which runs one job after another.

The server sends `{"up": true}`, waits for GO, loads the library and sends `{"can_fork": ...}`. A job is GO,
ten digits of length and a JSON object. The server answers with its result, and then `{"swept": true}`.
"""

import json
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from threading import Event
from typing import Any

from orchestrator.errors import ScoringError
from orchestrator.sandbox.cell import Limits, PortBridge
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.files import write_files
from orchestrator.sandbox.json_pipe import JsonPipe, json_object
from orchestrator.sandbox.scratch_folders import ScratchFolders
from orchestrator.sandbox.service import RunningService
from orchestrator.temporary import TemporaryFolder
from prompts.files import Files

LIMITS = Limits()

GO, STOP, QUIT = b"g", b"s", b"q"
_START_SECONDS = 300
_STOP_SECONDS = 15


@dataclass(frozen=True)
class Job:
    step: str
    """The module in `probe/` that runs the job."""
    files: Files
    arguments: Mapping[str, object]
    env: Mapping[str, str]
    seconds: Callable[[], float]
    """The time limit. It is polled, because it grows with each live request."""
    checks: Files = field(default_factory=dict)
    service: RunningService | None = None
    any_fork: bool = False
    """It scores no script, so it runs in a fork even where a new process might behave otherwise."""


@dataclass(frozen=True)
class JobResult:
    code: int | None = None
    output: str = ""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """What the step reported."""
    timed_out: bool = False
    stopped: str = ""
    """Why the job was ended, worded to follow "The script"."""
    lost: bool = False
    """The server died or froze, which the script may or may not have caused, or a fork would not do."""
    observed: Sequence[Mapping[str, Any]] | None = None
    """The places that were executed and the warnings that were issued. None if it was not watched."""

    @property
    def account(self) -> str:
        """Its output and errors as one text, for a measure's evidence."""
        stopped = self.stopped and f"The script {self.stopped}."
        parts = (self.output, self.facts.get("unusable"), self.facts.get("failure"), stopped)
        return "\n".join(part.strip("\n") for part in parts if part)


class ForkServer:
    def __init__(
        self,
        sandbox: Sandbox,
        bridges: Sequence[PortBridge],
        environment: Environment,
        preload: Sequence[str],
        closing: Event,
        env: Mapping[str, str],
    ) -> None:
        self.usable = True
        with ExitStack() as stack:
            probe = stack.enter_context(TemporaryFolder())
            litter = shutil.ignore_patterns("__pycache__")
            shutil.copytree(environment.probe, probe / "_probe", ignore=litter)
            log = stack.enter_context(tempfile.TemporaryFile())
            pipes = stack.enter_context(ExitStack())
            self._cell = stack.enter_context(sandbox.cell(*bridges, limits=LIMITS))
            self._cell.allow(probe)
            environment.install_in(self._cell)
            line = environment.server_command(self._cell, probe / "_probe", preload)
            process = self._cell.spawn(line, env, stdin=subprocess.PIPE, stderr=log)
            self._pipe = JsonPipe(process, closing)
            pipes.callback(self._pipe.close)
            if not self._pipe.receive(lambda: _START_SECONDS):
                log.seek(0)
                said = log.read().decode(errors="replace").strip()[-500:]
                raise ScoringError(f"the library's environment did not start: {said}")
            self._scratch = ScratchFolders(
                self._cell.workspace, self._cell.home, self._cell.home.with_name("tmp")
            )
            self._pipe.send(GO)
            hello = self._pipe.receive(lambda: _START_SECONDS)
            # A library that made files at import would miss them after the first wipe.
            self.can_fork = bool(hello and hello["can_fork"]) and self._scratch.is_clean()
            stack.callback(self._quit, process)
            self.close = stack.pop_all().close

    def _quit(self, process: subprocess.Popen[bytes]) -> None:
        """A server that ends by itself is waited for, so its CPU time shows in ours."""
        if self.usable:
            self._pipe.send(QUIT)
            with suppress(subprocess.TimeoutExpired):
                process.wait(2)

    def run(self, job: Job) -> JobResult:
        """Afterwards the server is either wiped or no longer `usable`."""
        self.usable = False
        checks = self._cell.home / "checks"
        write_files(self._cell.workspace, job.files)
        write_files(checks, job.checks)
        env = {**job.env, **(job.service.env if job.service else {})}
        seal = secrets.token_hex(8)
        order = {"step": job.step, "env": env, "seal": seal, "any_fork": job.any_fork}
        body = json.dumps({"checks": self._cell.inside(checks), **job.arguments, **order}).encode()
        self._pipe.send(GO + b"%010d" % len(body) + body)
        reply = self._pipe.receive(job.seconds)
        late = f"did not end within {job.seconds():.0f} s" if reply == {} else ""
        if late:
            self._pipe.send(STOP)
            reply = self._pipe.receive(lambda: _STOP_SECONDS)
        if not reply:
            self._cell.kill()
            breach = self._cell.breach
            stopped = breach or late or "killed the process that was running it"
            return JobResult(timed_out=bool(late), stopped=stopped, lost=not breach)
        if "swept" in reply:
            return JobResult(stopped="ended the process that started it", lost=True)
        outcome = JobResult(lost=True)
        if "needs_new_process" not in reply:
            texts = {
                key: self._without_local_details(reply[key], job) for key in ("output", "reports", "observed")
            }
            outcome = self._outcome(reply | texts, seal, late if reply["code"] is None else "")
        last = self._pipe.receive(lambda: _STOP_SECONDS)
        self.usable = bool(last and last.get("swept")) and self._scratch.wipe()
        return outcome

    def _outcome(self, reply: dict[str, Any], seal: str, late: str) -> JobResult:
        facts: dict[str, Any] = {}
        for line in reply["reports"].split("\n"):
            if (report := json_object(line)) and report.pop("seal", None) == seal:
                facts |= report
        output, code = reply["output"], reply["code"]
        if not facts.get("started"):
            raise ScoringError(f"the scoring process did not start: {output.strip()[-500:] or late}")
        if "fault" in facts:
            raise ScoringError(facts["fault"], output)
        killed = f"was ended by signal {-code}" if code is not None and code < 0 else ""
        observed = [entry for line in reply["observed"].split("\n") if (entry := json_object(line))]
        return JobResult(code, output, facts, timed_out=bool(late), stopped=late or killed, observed=observed)

    def _without_local_details(self, text: str, job: Job) -> str:
        """Without the job's token, and with the script's files named as the trial names them."""
        for token in {value for name, value in job.env.items() if name.endswith("_KEY")}:
            text = text.replace(token, "[token]")
        return text.replace(f'"{self._cell.inside(self._cell.workspace)}/', '"')
