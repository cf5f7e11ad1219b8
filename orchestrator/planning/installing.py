"""Install a package that the user named, and find out what it is imported as."""

from collections.abc import Sequence
from datetime import date
from importlib.metadata import distributions
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from contexts.library import Library
from orchestrator.errors import BadInput
from orchestrator.sandbox.environment import Environment, build_environment

_NOT_THE_LIBRARY = {"tests", "test", "docs", "examples", "benchmarks", "scripts"}


def installed_library(package: str) -> Library:
    return install(package)[1]


def project_path(package: str) -> Path | None:
    """None if `package` is a requirement."""
    is_path = package.startswith((".", "/", "~")) or ("/" in package and "@" not in package)
    return Path(package).expanduser().resolve() if is_path or _is_project(package) else None


def install(
    package: str, as_of: date | None = None, beside: Sequence[str] = ()
) -> tuple[Environment, Library]:
    """`package` is a requirement such as `polars==1.0`, or the path of a project."""
    if project := project_path(package):
        if not project.is_file() and not _is_project(str(project)):
            raise BadInput(
                f"{package} has no pyproject.toml or setup.py. Name a project's folder, or a package."
            )
        environment = build_environment([str(project), *beside], as_of=as_of)
        name = next(line for line in environment.packages if line.endswith(f" {project}")).split("==")[0]
    else:
        try:
            name = Requirement(package).name
        except InvalidRequirement as error:
            raise BadInput(f'"{package}" is not a package. Write NAME, NAME==VERSION or ./PATH.') from error
        environment = build_environment([package, *beside], as_of=as_of)
    modules = _import_names(environment, name)
    if not modules:
        raise BadInput(
            f"{package} installs no Python module. Name the package that holds the library's code."
        )
    version = environment.version(name) or ""
    return environment, Library(name, version, modules, environment.python, environment.site_packages)


def _is_project(folder: str) -> bool:
    return any(Path(folder, name).is_file() for name in ("pyproject.toml", "setup.py"))


def _import_names(environment: Environment, name: str) -> tuple[str, ...]:
    installed = distributions(name=name, path=[str(environment.site_packages)])
    files = [file for one in installed for file in one.files or () if file.suffix in (".py", ".so")]
    tops = {file.parts[0].partition(".")[0] for file in files} - _NOT_THE_LIBRARY
    found = sorted(top for top in tops if top.isidentifier() and not top.startswith("_"))
    # A package may hold no code itself, and only depend on the one that does.
    own = name.lower().replace("-", "_")
    return tuple(found or ([own] if (environment.site_packages / own).is_dir() else []))
