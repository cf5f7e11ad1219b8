"""A temporary folder whose path is short enough for Unix sockets."""

import tempfile
from pathlib import Path

from orchestrator.temporary import TemporaryFolder

_LONGEST_FOLDER = 60
"""A Unix socket's whole path may have about 100 bytes."""


def socket_folder() -> TemporaryFolder:
    return TemporaryFolder(None if len(tempfile.gettempdir().encode()) <= _LONGEST_FOLDER else Path("/tmp"))
