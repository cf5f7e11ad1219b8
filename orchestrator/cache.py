"""Locate the user's cache folder, name its entries, and write files atomically."""

import hashlib
import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    chosen = os.environ.get("ORCHESTRATE_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("orchestrate")


def json_digest(value: object) -> str:
    """Return the SHA-256 of a JSON value. Stored runs hold these, so it must never change."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def mark_used(entry: Path) -> None:
    """Keep `orchestrate cache --clear` from removing a folder of the cache for a while."""
    with suppress(OSError):
        os.utime(entry)


def write_atomically(path: Path, content: bytes, *, durable: bool = False) -> None:
    """A reader, or the next start after a crash, finds the old content or the new, and never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            os.fchmod(descriptor, 0o644)
            if durable:
                file.flush()
                os.fsync(descriptor)
        Path(name).replace(path)
    except BaseException:
        Path(name).unlink(missing_ok=True)
        raise
