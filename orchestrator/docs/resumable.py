"""The output folder of an experiment, which the same command may take up again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from contexts.corpus.snapshot import check_vacant
from orchestrator.cache import write_atomically
from orchestrator.ecosystems.python.local_project import FIX_MARK
from orchestrator.errors import BadInput, Incomplete
from orchestrator.report.console import say
from orchestrator.store.conditions import digest
from orchestrator.store.writer import check_free

RESULT = "result.md"
_INPUTS = "inputs.sha256"


class ResumableFolder:
    def __init__(self, path: Path, *inputs: object) -> None:
        """Refuse a folder that holds anything but the work on these very inputs."""
        self.path, self._key = path, digest(repr(inputs)).encode()
        if not (path / _INPUTS).exists():
            check_vacant(path)
            check_free(path)
        elif (path / _INPUTS).read_bytes() != self._key:
            raise BadInput(f"{path} already exists, and is from other docs or settings. Name a new --out.")

    @contextmanager
    def working(self) -> Iterator[None]:
        """Make the folder. If the work stops part way, say how to go on."""
        write_atomically(self.path / _INPUTS, self._key)
        write_atomically(self.path / FIX_MARK, b"")
        again = f"To go on, give this command again with --out {self.path}"
        try:
            yield
        except KeyboardInterrupt:
            say(again)
            raise
        except Incomplete as stop:
            raise Incomplete(f"{stop.reason} {again}", out_of_budget=stop.out_of_budget) from None
