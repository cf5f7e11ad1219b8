"""Find or install a program from npm at a pinned version, such as a docs server."""

import re
from pathlib import Path

from filelock import FileLock

from assistants.installed import find, version_of
from orchestrator.cache import cache_folder
from orchestrator.ecosystems.npm.node import OLDEST_NODE, find_node
from orchestrator.errors import BadInput


def npm_program(package: str, program: str) -> Path:
    """Return the one on PATH if it is of that version, and else one in the cache."""
    if not find("node"):
        raise BadInput(f"{package} needs Node, which is not on PATH. Install Node {OLDEST_NODE} or newer.")
    if (found := find(program)) and version_of(program) == package.rpartition("@")[2]:
        return found
    folder = cache_folder() / "npm" / re.sub(r"[^\w.]+", "-", package).strip("-")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if not (folder / ".installed").exists():
            find_node().run_npm(
                folder, "install", "--no-package-lock", "--", package, aim=f"install {package}"
            )
            (folder / ".installed").touch()
    return folder / "node_modules" / ".bin" / program
