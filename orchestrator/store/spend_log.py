"""`spend.jsonl`: every paid request, written down before it is sent so that no crash can lose one."""

import errno
import os
from pathlib import Path

from pydantic import ValidationError

from orchestrator.cache import write_atomically
from orchestrator.errors import BadInput
from orchestrator.spend import Spend


class SpendLog:
    """A request under way has a file with its estimated cost, which a line with its real cost replaces."""

    def __init__(self, folder: Path) -> None:
        self.path, self._pending = folder / "spend.jsonl", folder / "spend-pending"

    def read(self) -> list[Spend]:
        """With the estimates for requests that never ended."""
        try:
            pending = [Spend.model_validate_json(path.read_bytes()) for path in self._pending.glob("*.json")]
        except FileNotFoundError:  # it ended just now
            return self.read()
        except ValidationError:
            raise BadInput(f"{self._pending} is damaged. Restore it from a copy of the run.") from None
        booked = self._booked()
        ended = {spend.request for spend in booked}
        return booked + [spend for spend in pending if spend.request not in ended]

    def announce(self, estimate: Spend) -> None:
        write_atomically(self._pending / f"{estimate.request}.json", estimate.model_dump_json().encode())

    def withdraw(self, request: str | None) -> None:
        (self._pending / f"{request}.json").unlink(missing_ok=True)

    def add(self, spend: Spend) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab", buffering=0) as file:
            line, before = spend.model_dump_json().encode() + b"\n", file.tell()
            if file.write(line) != len(line):
                file.truncate(before)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), file.name)
        self.withdraw(spend.request)

    def recover(self) -> None:
        """After a crash: drop a half-written line, and book what was under way at its estimate."""
        if self.path.exists() and not (content := self.path.read_bytes()).endswith(b"\n"):
            os.truncate(self.path, content.rfind(b"\n") + 1)
        for spend in self.read()[len(self._booked()) :]:
            self.add(spend)
        for path in self._pending.glob("*"):
            path.unlink()

    def _booked(self) -> list[Spend]:
        lines = self.path.read_bytes().split(b"\n")[:-1] if self.path.exists() else []
        try:
            return [Spend.model_validate_json(line) for line in lines if line.strip()]
        except ValidationError:
            raise BadInput(f"{self.path} is damaged. Restore it from a copy of the run.") from None
