"""Find copies of the library under test in system folders, so that the sandbox can hide them."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from orchestrator.cache import cache_folder, write_atomically
from orchestrator.sandbox.isolation import SYSTEM


def copies_of(modules: Sequence[str]) -> list[Path]:
    """The search takes seconds, so it is made again only after a program was installed or removed."""
    tops = [Path(path) for path in SYSTEM if Path(path).name.startswith(("lib", "share"))]
    folders = sorted(
        (entry.path, entry.stat().st_mtime)
        for top in tops
        if top.is_dir() and not top.is_symlink()
        for entry in os.scandir(top)
        # The standard library is no copy, and what is installed beside it is hidden anyway.
        if entry.is_dir(follow_symlinks=False) and not entry.name.startswith("python")
    )
    stored = cache_folder() / "system" / hashlib.sha256(repr(folders).encode()).hexdigest()[:16]
    if not stored.exists():
        write_atomically(stored, json.dumps([p for folder, _ in folders for p in _packages(folder)]).encode())
    names = {module.partition(".")[0] for module in modules}
    found = [Path(path) for path in json.loads(stored.read_bytes()) if path.rpartition("/")[2] in names]
    return [path for path in found if not any(other in path.parents for other in found)]


def _packages(folder: str) -> Iterator[str]:
    return (parent for parent, _, files in os.walk(folder) if "__init__.py" in files)
