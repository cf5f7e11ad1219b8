"""The program's log: shown with `--verbose`, and saved with the traceback of an unexpected exception."""

import logging
import os
import re
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

from contexts.redaction import REDACTED, redact

log = logging.getLogger("orchestrate")
log.addHandler(logging.NullHandler())

_SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD|HEADERS")


class _WithoutSecrets(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = re.sub(r"orchestrate-[0-9a-f]{40}|(?<=://)[^/\s]+(?=@)", REDACTED, super().format(record))
        values = " ".join(value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name))
        return redact(text, values.split())


class ErrorLog(logging.Handler):
    """Writes each error, with the lines before it, into the latest run's folder or else into the cache."""

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None
        """Where the last error was written."""
        self._run: Path | None = None
        self._recent: deque[logging.LogRecord] = deque(maxlen=200)

    def emit(self, record: logging.LogRecord) -> None:
        self._run = getattr(record, "run", self._run)
        self._recent.append(record)
        if record.levelno < logging.ERROR:
            return
        from orchestrator.cache import cache_folder

        cached = cache_folder() / "logs" / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.log"
        for path in [self._run / "orchestrate.log", cached] if self._run else [cached]:
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("a", encoding="utf-8", errors="replace") as file:
                    file.writelines(f"{self.format(each)}\n" for each in self._recent)
                self.path = path
                self._recent.clear()
                return


def start_log(*, verbose: bool) -> ErrorLog:
    errors = ErrorLog()
    log.handlers = [errors, logging.StreamHandler()] if verbose else [errors]
    log.setLevel(logging.INFO)
    log.propagate = False
    for handler in log.handlers:
        handler.setFormatter(_WithoutSecrets("%(asctime)s %(levelname)s %(message)s"))
    return errors
