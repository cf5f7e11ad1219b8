"""Measure the cache, and remove from it what has not been used for some time and costs nothing to remake."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from orchestrator.cache import cache_folder
from orchestrator.ecosystems.environments import rebuild_environment
from orchestrator.errors import BadInput
from orchestrator.store.run_folder import stored_runs
from orchestrator.temporary import remove_folder

_FREE_TO_REMAKE = ("environments", "npm", "disguises", "source-releases", "sources", "logs")
_KEPT = ("locks", "packed")
"""These say what an npm environment holds, and are small."""


def sizes() -> dict[str, int]:
    """Return the bytes of each part of the cache."""
    return {part.name: _size(part) for part in sorted(cache_folder().glob("*/"))}


def clear_unused(days: float, runs_dir: Path) -> int:
    """Remove what was not used for so many days, and no run in `runs_dir` needs. Return the bytes freed."""
    oldest, needed = time.time() - days * 86_400, set(_needed(runs_dir))
    entries = (entry for part in _FREE_TO_REMAKE for entry in (cache_folder() / part).glob("*"))
    unused = [e for e in entries if e.stat().st_mtime < oldest and e not in needed and e.name not in _KEPT]
    freed = sum(map(_size, unused))
    for entry in unused:
        # Renamed first, so that an interruption leaves no half of an environment that looks built.
        remove_folder(
            entry.rename(entry.with_name(f".old-{entry.name}"))
        ) if entry.is_dir() else entry.unlink()
    return freed


def _needed(runs_dir: Path) -> Iterator[Path]:
    """Yield the environments of stored runs that hold a local project, which may since have changed."""
    for run in stored_runs(runs_dir):
        for name, library in run.suite.libraries.items():
            if name in run.meta.libraries and any(one.startswith("/") for one in library.requirements):
                try:
                    yield rebuild_environment(*run.packages(name)).root
                except BadInput:
                    continue


def _size(path: Path) -> int:
    files = [Path(parent, name) for parent, _, names in os.walk(path) for name in names] or [path]
    return sum(file.lstat().st_size for file in files)
