"""Where Unix sockets can lie."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_LONGEST_FOLDER = 60
"""A Unix socket's whole path may have about 100 bytes."""


@contextmanager
def socket_folder() -> Iterator[Path]:
    parent = None if len(tempfile.gettempdir().encode()) <= _LONGEST_FOLDER else "/tmp"
    with tempfile.TemporaryDirectory(prefix="orchestrate-", dir=parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()
