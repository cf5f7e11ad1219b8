"""Run a task's service, such as a small HTTP server, in a sandbox of its own that others can connect to."""

import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from orchestrator.cache import cache_folder
from orchestrator.sandbox import programs
from orchestrator.sandbox.cell import PortBridge
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.files import write_files
from prompts.suite import Task

_RELAY = Path(__file__).with_name("service_relay.py")


class ServiceError(Exception):
    """The task's service did not start. That is the suite's fault or ours, and never an assistant's."""


@dataclass(frozen=True)
class RunningService:
    bridge: PortBridge

    @property
    def env(self) -> dict[str, str]:
        return {"SERVICE_URL": f"http://127.0.0.1:{self.bridge.port}"}


@contextmanager
def task_service(task: Task, environment: Environment, sandbox: Sandbox) -> Iterator[RunningService | None]:
    """It runs on the task's starter, with the hidden checks in `checks/`, and never sees a trial's files."""
    if task.service is None:
        yield None
        return
    command, port = task.service.command, task.service.port
    with ExitStack() as stack:
        if not sandbox.isolation.own_network:
            # The port is then the machine's own, so trials take turns with it.
            stack.enter_context(FileLock(cache_folder() / "ports" / f"{port}.lock"))
            with socket.socket() as trying:
                trying.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                try:
                    trying.bind(("127.0.0.1", port))
                except OSError:
                    raise ServiceError(
                        f"the service's port {port} is in use. Free it, or choose another"
                    ) from None
        log, cell = stack.enter_context(tempfile.TemporaryFile()), stack.enter_context(sandbox.cell())
        write_files(
            cell.workspace, task.starter | {f"checks/{name}": task.checks[name] for name in task.checks}
        )
        environment.install_in(cell)
        cell.allow(_RELAY)
        door = cell.home / "service"
        line = [str(programs.PYTHON), "-I", "-S", str(_RELAY), command, str(port), cell.inside(door)]
        process = cell.spawn(line, {"PORT": str(port)}, stdout=log, stderr=log)
        deadline = time.monotonic() + task.timeout
        while not door.is_socket():
            if process.poll() is not None or time.monotonic() > deadline:
                log.seek(0)
                said = " ".join(log.read(100_000).decode(errors="replace").split())[-400:] or "no output"
                raise ServiceError(f"the service `{command}` did not listen on 127.0.0.1:{port} ({said})")
            time.sleep(0.02)
        yield RunningService(PortBridge(port, door))
