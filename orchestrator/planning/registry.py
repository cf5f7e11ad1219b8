"""Decide whether a package's name means npm or PyPI, and ask where it could mean either."""

import re
from collections.abc import Iterator
from pathlib import Path

from contexts.corpus.declarations import manifest
from orchestrator.ecosystems.packages import project_path
from orchestrator.errors import BadInput

_ONLY_NPM = re.compile(r"@[\w.-]+/[\w.-]+(@[^:]*)?|[\w.-]+@[^:/]+")
_GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def with_registry(package: str) -> str:
    """A bare name means PyPI, unless the npm project around the working directory knows that name."""
    if package.startswith(("npm:", "pypi:")) or project_path(package):
        return package
    if _ONLY_NPM.fullmatch(package):
        return f"npm:{package}"
    name = re.split(r"[^\w.-]", package)[0]
    for folder in _npm_projects():
        about = manifest(folder)
        if about.get("name") == name or any(name in (about.get(group) or ()) for group in _GROUPS):
            raise BadInput(
                f'"{name}" could be on npm or on PyPI: {folder / "package.json"} names it. '
                f"Write npm:{name} or pypi:{package}, or the path of its project."
            )
    return package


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
