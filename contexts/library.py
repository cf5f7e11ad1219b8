"""`Library`: the name, version and paths of the installed library under test."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Library:
    name: str
    version: str
    modules: tuple[str, ...]
    """Its top-level import names. For npm, the names of its packages."""
    python: Path
    """The interpreter of its environment: Python, or Node."""
    site_packages: Path
    """Where the environment's packages are. For npm, `node_modules`."""
    ecosystem: Literal["pypi", "npm"] = "pypi"
