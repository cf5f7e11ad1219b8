"""`Library`: the name, version and paths of the installed library under test."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Library:
    name: str
    version: str
    modules: tuple[str, ...]
    """Its top-level import names."""
    python: Path
    """The interpreter of its environment."""
    site_packages: Path
