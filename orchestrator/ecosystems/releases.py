"""Ask a registry for a package's newest release. A cached environment would keep an old one."""

import json
import re
import tempfile
from datetime import date
from pathlib import Path

from orchestrator.cache import cache_folder
from orchestrator.ecosystems.npm.node import find_node
from orchestrator.ecosystems.python.environment import run_uv


def pinned(requirement: str, ecosystem: str, as_of: date | None = None, python: str | None = None) -> str:
    """Add the newest version to a bare name. Any other requirement, and one as of a date, stays as it is."""
    bare = re.fullmatch(r"((?:@[\w.-]+/)?\w[\w.-]*)(\[[\w, -]*\])?", requirement)
    if not bare or as_of:
        return requirement
    cache_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        if ecosystem == "npm":
            answer = find_node().run_npm(
                Path(scratch), "view", "--json", "--prefer-online", bare[1], "version"
            )
            return f"{requirement}@{json.loads(answer)}"
        wanted, found = Path(scratch, "wanted.in"), Path(scratch, "found.txt")
        wanted.write_text(bare[1])
        options = ["--no-deps", "--no-header", "--no-annotate", "--refresh-package", bare[1]]
        run_uv(
            "pip", "compile", *options, *(["--python-version", python] if python else []), "-o", found, wanted
        )
        return f"{requirement}=={found.read_text().split('==')[1].strip()}"
