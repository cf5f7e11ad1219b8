"""Tell which ecosystem a package that the user named belongs to, and install it."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from contexts.library import Library
from orchestrator.cache import cache_folder
from orchestrator.ecosystems.registry import DEFAULT, ECOSYSTEMS
from orchestrator.ecosystems.workspaces import library_among
from orchestrator.errors import BadInput
from orchestrator.sandbox.environment import Environment
from prompts.suite import LibrarySpec


def install(
    package: str, as_of: date | None = None, beside: Sequence[str] = ()
) -> tuple[Environment, Library]:
    """Install `polars==1.0`, `pypi:polars`, `npm:zod@4`, or the path of a project."""
    if (project := project_path(package)) and not _owner(project):
        *files, last = (name for ecosystem in ECOSYSTEMS.values() for name in ecosystem.project_files)
        raise BadInput(
            f"{package} has no {', '.join(files)} or {last}. Name a project's folder, or a package."
        )
    ecosystem = ecosystem_of(package)
    return ECOSYSTEMS[ecosystem].install(pinned(requirement_of(package), ecosystem, as_of), as_of, beside)


def pinned(requirement: str, ecosystem: str, as_of: date | None = None, python: str | None = None) -> str:
    """Add the newest version to a bare name, since a cached environment would keep an old one."""
    if as_of or not re.fullmatch(r"(@[\w.-]+/)?\w[\w.-]*(\[[\w, -]*\])?", requirement):
        return requirement
    cache_folder().mkdir(parents=True, exist_ok=True)
    return requirement + ECOSYSTEMS[ecosystem].newest(requirement_name(requirement), python)


def installed_library(package: str) -> Library:
    return install(package)[1]


def library_spec(package: str, library: Library, beside: Sequence[str]) -> LibrarySpec:
    """Describe an installed package as a suite does, pinned to its version."""
    requirement = requirement_of(package)
    if not project_path(package):
        requirement = ECOSYSTEMS[library.ecosystem].pin(requirement, library.version)
    return LibrarySpec(
        name=library.name,
        ecosystem=library.ecosystem,
        requirements=(requirement, *beside),
        modules=library.modules,
        preload=library.modules,
    )


def with_registry(package: str, registry: str = "") -> str:
    """Add the prefix of `registry`, or else of the one that the name must mean. Refuse an ambiguous name."""
    if _split(package)[0] or project_path(package):
        return package
    registry = registry or next((name for name, one in ECOSYSTEMS.items() if one.claims(package)), "")
    return package if registry in ("", DEFAULT.name) else f"{registry}:{package}"


def without_registry(package: str) -> str:
    return _split(package)[1]


def ecosystem_of(package: str) -> str:
    """Name the package's ecosystem by its prefix, or by a project's files, or else as the default."""
    project = project_path(package)
    return _split(package)[0] or (project and _owner(project)) or DEFAULT.name


def registry_of(package: str) -> str:
    """Name the package's registry for people. After the default, say how to choose another."""
    own = ECOSYSTEMS[ecosystem_of(package)]
    others = (f"for {one.registry}, write {one.name}:NAME" for one in ECOSYSTEMS.values() if one is not own)
    return f"{own.registry} ({'; '.join(others)})" if own is DEFAULT else own.registry


def project_path(package: str) -> Path | None:
    """Return the absolute path that `package` is, or in a workspace its library's. None for a requirement."""
    prefix, package = _split(package)
    is_path = package.startswith((".", "/", "~")) or ("/" in package and "@" not in package)
    is_folder_here = not prefix and Path(package).is_dir() and _owner(Path(package))
    if not is_path and not is_folder_here:
        return None
    path = Path(package).expanduser().resolve()
    owner = ECOSYSTEMS.get(prefix or _owner(path) or "")
    return library_among(path, owner.members(path)) if owner else path


def requirement_of(package: str) -> str:
    """Return `package` as an entry of a library's `requirements`."""
    return str(project_path(package) or _split(package)[1])


def requirement_name(requirement: str) -> str:
    """Return the package in `polars>=1`, `zod@4` or `npm:@sveltejs/kit@2`. Empty for a path."""
    found = re.match(r"(@[\w.-]+/)?\w[\w.-]*", _split(requirement)[1])
    return found[0] if found else ""


def _owner(project: Path) -> str | None:
    """Name the first ecosystem that the folder is a project of, or the file a package of."""
    for name, ecosystem in ECOSYSTEMS.items():
        if ecosystem.is_archive(project) or any(
            (project / file).is_file() for file in ecosystem.project_files
        ):
            return name
    return None


def _split(package: str) -> tuple[str, str]:
    prefix, _, rest = package.partition(":")
    return (prefix, rest) if prefix in ECOSYSTEMS else ("", package)
