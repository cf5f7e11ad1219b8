"""A repository that holds several packages: find the library among them, and the members that it needs."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from orchestrator.errors import BadInput


@dataclass(frozen=True)
class Member:
    name: str
    folder: Path
    is_library: bool
    """False for what is never published, such as a website or the workspace's own top folder."""
    needs: Collection[str]
    """The names of its dependencies."""


Members = Callable[[Path], Sequence[Member]]
"""Lists the members of the workspace whose top is a folder, that folder's own package among them."""


def listed_folders(top: Path, included: Sequence[str], excluded: Sequence[str]) -> list[Path]:
    """Return the top folder, and those that a workspace's patterns name."""

    def matching(patterns: Sequence[str]) -> set[Path]:
        own = (pattern.removeprefix("./").rstrip("/") for pattern in patterns)
        return {path for pattern in own if pattern not in ("", ".") for path in top.glob(pattern)}

    found = matching(included) - matching(excluded)
    return [top, *sorted(path for path in found if "node_modules" not in path.relative_to(top).parts)]


def library_among(top: Path, members: Sequence[Member]) -> Path:
    """Choose the top package, the only library, or the one named like the repository. Else list them."""
    libraries = [member for member in members if member.is_library]
    if not libraries or libraries[0].folder == top:
        return top
    names = {top.name, *(member.name for member in members if member.folder == top)}
    for fitting in (libraries, [member for member in libraries if member.name in names]):
        if len(fitting) == 1:
            return fitting[0].folder.resolve()
    choices = "".join(f"\n  {member.folder}  ({member.name})" for member in libraries[:40])
    raise BadInput(f"{top} is a workspace with several libraries. Name the folder of one:{choices}")


def around(project: Path, members: Members) -> tuple[Path, Mapping[str, Member]]:
    """Return the top of the workspace that a project belongs to, and its members by name."""
    for top in (project, *project.parents):
        found = members(top)
        if any(member.folder.resolve() == project.resolve() for member in found):
            return top, {member.name: member for member in found}
    return project, {}


def needed_members(requirements: Sequence[str], members: Members) -> dict[str, str]:
    """Return what the local projects among the requirements need of their workspaces."""
    projects = (Path(entry) for entry in requirements if entry.startswith("/"))
    return {name: folder for project in projects for name, folder in _needed(project, members).items()}


def _needed(project: Path, members: Members) -> dict[str, str]:
    """Return the other members that a project depends on, even through others, as folders by name."""
    known = around(project, members)[1]
    needed = [member for member in known.values() if member.folder.resolve() == project.resolve()]
    for member in needed:  # the list grows as it is read
        needed += [known[name] for name in member.needs if name in known and known[name] not in needed]
    return {member.name: str(member.folder.resolve()) for member in needed[1:]}
