"""Install a package that the user named, and find out what it is imported as."""

import re
from collections.abc import Sequence
from datetime import date
from importlib.metadata import distributions
from pathlib import Path
from typing import Literal

from packaging.requirements import InvalidRequirement, Requirement

from contexts.library import Library
from orchestrator.ecosystems.npm.environment import build_npm_environment
from orchestrator.ecosystems.npm.local_project import package_name
from orchestrator.ecosystems.python.environment import build_environment
from orchestrator.ecosystems.releases import pinned
from orchestrator.errors import BadInput
from orchestrator.sandbox.environment import Environment
from prompts.suite import LibrarySpec

NOT_THE_LIBRARY = {"tests", "test", "docs", "examples", "benchmarks", "scripts"}


def installed_library(package: str) -> Library:
    return install(package)[1]


def project_path(package: str) -> Path | None:
    """None if `package` is a requirement."""
    prefix, package = _split(package)
    is_path = package.startswith((".", "/", "~")) or ("/" in package and "@" not in package)
    is_folder_here = not prefix and (_is_project(package) or Path(package, "package.json").is_file())
    return Path(package).expanduser().resolve() if is_path or is_folder_here else None


def ecosystem_of(package: str) -> Literal["pypi", "npm"]:
    """By its prefix, or by a project's files. A project of both kinds, and a bare name, count as Python."""
    if prefix := _split(package)[0]:
        return "npm" if prefix == "npm" else "pypi"
    project = project_path(package)
    if project and not _is_project(str(project)):
        return "npm" if project.suffix == ".tgz" or (project / "package.json").is_file() else "pypi"
    return "pypi"


def requirement_of(package: str) -> str:
    """`package` as an entry of a library's `requirements`."""
    return str(project_path(package) or _split(package)[1])


def requirement_name(requirement: str) -> str:
    """The package in `polars>=1`, `zod@4` or `npm:@sveltejs/kit@2`. Empty for a path."""
    found = re.match(r"(@[\w.-]+/)?\w[\w.-]*", _split(requirement)[1])
    return found[0] if found else ""


def _split(package: str) -> tuple[str, str]:
    prefix, _, rest = package.partition(":")
    return (prefix, rest) if prefix in ("npm", "pypi") else ("", package)


def install(
    package: str, as_of: date | None = None, beside: Sequence[str] = ()
) -> tuple[Environment, Library]:
    """`package` is `polars==1.0`, `pypi:polars`, `npm:zod@4`, or the path of a project of either kind."""
    environment: Environment
    if ecosystem_of(package) == "npm":
        name = package_name(requirement_of(package))
        environment = build_npm_environment(
            [pinned(requirement_of(package), "npm", as_of), *beside], as_of=as_of
        )
        return environment, environment.library(LibrarySpec(name=name, requirements=(), modules=(name,)))
    if project := project_path(package):
        if not project.is_file() and not _is_project(str(project)):
            raise BadInput(
                f"{package} has no pyproject.toml, setup.py or package.json. "
                "Name a project's folder, or a package."
            )
        environment = build_environment([str(project), *beside], as_of=as_of)
        name = next(line for line in environment.packages if line.endswith(f" {project}")).split("==")[0]
    else:
        try:
            name = Requirement(requirement_of(package)).name
        except InvalidRequirement as error:
            raise BadInput(f'"{package}" is not a package. Write NAME, NAME==VERSION or ./PATH.') from error
        environment = build_environment(
            [pinned(requirement_of(package), "pypi", as_of), *beside], as_of=as_of
        )
    modules = _import_names(environment, name)
    if not modules:
        raise BadInput(
            f"{package} installs no Python module. Name the package that holds the library's code."
        )
    version = environment.version(name) or ""
    return environment, Library(name, version, modules, environment.interpreter, environment.site_packages)


def _is_project(folder: str) -> bool:
    return any(Path(folder, name).is_file() for name in ("pyproject.toml", "setup.py"))


def _import_names(environment: Environment, name: str) -> tuple[str, ...]:
    installed = distributions(name=name, path=[str(environment.site_packages)])
    files = [file for one in installed for file in one.files or () if file.suffix in (".py", ".so")]
    tops = {file.parts[0].partition(".")[0] for file in files} - NOT_THE_LIBRARY
    found = sorted(top for top in tops if top.isidentifier() and not top.startswith("_"))
    # A package may hold no code itself, and only depend on the one that does.
    own = name.lower().replace("-", "_")
    return tuple(found or ([own] if (environment.site_packages / own).is_dir() else []))
