"""Decide whether a package's name means npm or PyPI, and ask where it could mean either."""

import re
from collections.abc import Iterator
from pathlib import Path

from contexts.corpus.reference.declarations import manifest
from orchestrator.ecosystems.npm.lock import GROUPS
from orchestrator.errors import BadInput

_ONLY_NPM = re.compile(r"@[\w.-]+/[\w.-]+(@[^:]*)?|[\w.-]+@[^:/]+")


def claims(requirement: str) -> bool:
    """Whether it is spelt as only npm's are. A bare name that the npm project around us knows is refused."""
    if _ONLY_NPM.fullmatch(requirement):
        return True
    name = re.split(r"[^\w.-]", requirement)[0]
    for folder in _npm_projects():
        about = manifest(folder)
        if about.get("name") == name or any(name in (about.get(group) or ()) for group in GROUPS):
            raise BadInput(
                f'"{name}" could be on npm or on PyPI: {folder / "package.json"} names it. '
                f"Write npm:{name} or pypi:{requirement}, or the path of its project."
            )
    return False


def _npm_projects() -> Iterator[Path]:
    """The working directory, its parents within the repository, and the packages of a monorepo."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "package.json").is_file():
            yield folder
            yield from (
                file.parent
                for file in sorted(folder.glob("*/*/package.json"))
                if "node_modules" not in file.parts
            )
        if (folder / ".git").exists():
            return
