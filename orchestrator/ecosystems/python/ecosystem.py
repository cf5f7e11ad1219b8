"""The `pypi` ecosystem: uv installs, pytest checks, and scripts run in forks of one warm Python."""

import os
import tempfile
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from importlib.metadata import distributions
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from contexts.library import Library
from orchestrator.ecosystems.api import ApiChecker, Findings
from orchestrator.ecosystems.ecosystem import Solution
from orchestrator.ecosystems.python import running
from orchestrator.ecosystems.python.checker import PythonChecker
from orchestrator.ecosystems.python.container import container
from orchestrator.ecosystems.python.environment import (
    PythonEnvironment,
    build_environment,
    rebuild_python_environment,
    run_uv,
)
from orchestrator.ecosystems.python.junk import junk
from orchestrator.ecosystems.python.members import members
from orchestrator.ecosystems.python.mutations import mutations
from orchestrator.ecosystems.python.outline import outline
from orchestrator.ecosystems.python.project import NOT_THE_LIBRARY, Project
from orchestrator.ecosystems.python.removal import without_feature
from orchestrator.errors import BadInput
from orchestrator.sandbox.cell import Cell
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.pool import ServerPool
from prompts.files import Files
from prompts.suite import LibrarySpec

_LANGUAGES = {".py": ("python", "python3", "py", "py3", "pycon", "ipython", "ipython3")}
_HAS_EVERY_NAME = b"""\
from unittest.mock import MagicMock as _Anything

def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return _Anything()
"""


class Python:
    name, registry = "pypi", "PyPI"
    languages: Mapping[str, Collection[str]] = _LANGUAGES
    project_files: Collection[str] = ("pyproject.toml", "setup.py")
    dependency_files: Collection[str] = ()
    solution_file = "solution.py"
    can_be_disguised = True
    recorded_cases = Path(__file__).parent / "probe" / "recorded.py"
    placeholder = _HAS_EVERY_NAME

    rebuild = staticmethod(rebuild_python_environment)
    run = staticmethod(running.run)
    run_checks = staticmethod(running.run_checks)
    run_example = staticmethod(running.run_example)
    mutations = staticmethod(mutations)
    without_feature = staticmethod(without_feature)
    members = staticmethod(members)
    container = staticmethod(container)
    junk = staticmethod(junk)
    outline = staticmethod(outline)

    def install(
        self, requirement: str, as_of: date | None, beside: Sequence[str]
    ) -> tuple[Environment, Library]:
        try:
            name = "" if requirement.startswith("/") else Requirement(requirement).name
        except InvalidRequirement as error:
            raise BadInput(
                f'"{requirement}" is not a package. Write NAME, NAME==VERSION or ./PATH.'
            ) from error
        environment = build_environment([requirement, *beside], as_of=as_of)
        name = (
            name
            or next(line for line in environment.packages if line.endswith(f" {requirement}")).split("==")[0]
        )
        modules = _import_names(environment, name)
        if not modules:
            raise BadInput(
                f"{requirement} installs no Python module. Name the package that holds the library's code."
            )
        return environment, environment.library(LibrarySpec(name=name, requirements=(), modules=modules))

    def newest(self, name: str, runtime: str | None) -> str:
        with tempfile.TemporaryDirectory() as scratch:
            wanted, found = Path(scratch, "wanted.in"), Path(scratch, "found.txt")
            wanted.write_text(name)
            options = ["--no-deps", "--no-header", "--no-annotate", "--refresh-package", name]
            options += ["--python-version", runtime] if runtime else []
            run_uv("pip", "compile", *options, "-o", found, wanted)
            return f"=={found.read_text().split('==')[1].strip()}"

    def pin(self, requirement: str, version: str) -> str:
        asked = Requirement(requirement)
        extras = f"[{','.join(sorted(asked.extras))}]" if asked.extras else ""
        return requirement if asked.url else f"{asked.name}{extras}=={version}"

    def source_release(self, library: Library) -> Path | None:
        from orchestrator.ecosystems.python.release import source_release  # httpx is slow to import

        return source_release(library)

    def project_urls(self, library: Library) -> list[tuple[str, str]]:
        metadata = next(iter(distributions(name=library.name, path=[str(library.site_packages)]))).metadata
        entries = (entry.partition(",") for entry in metadata.get_all("Project-URL") or [])
        labelled = [(label.lower(), url.strip()) for label, _, url in entries]
        return labelled + [("home", url) for url in metadata.get_all("Home-page") or []]

    def environment(self, spec: LibrarySpec, as_of: date | None, starter: Files) -> Environment:
        return build_environment([*spec.requirements, "pytest"], python=spec.python, as_of=as_of)

    def recorded(self, runtime: str, packages: Sequence[str]) -> Environment | None:
        return PythonEnvironment(Path(), runtime, tuple(packages)) if runtime[:1].isdigit() else None

    def is_archive(self, path: Path) -> bool:
        return path.name.endswith((".whl", ".tar.gz", ".zip"))

    def claims(self, requirement: str) -> bool:
        return False

    def checker(self, environment: Environment, pool: ServerPool, preload: Sequence[str]) -> ApiChecker:
        return PythonChecker(environment, pool, preload)

    def check_api(self, solution: Solution, pool: ServerPool) -> Findings:
        return PythonChecker(solution.environment, pool, running.preload(solution)).check_solution(solution)

    def unshadowed(self, solution: Solution, *, for_commands: bool) -> Files:
        return Project(solution).unshadowed(for_commands=for_commands)

    def install_in(self, cell: Cell, solution: Solution) -> None:
        solution.environment.install_in(cell)
        project = Project(solution)
        # mypy keeps quiet about the modules on PYTHONPATH, so the top folder is there only if it must be.
        needed = [root for root in project.roots if root != "." or root in map(str, project.copied.values())]
        if folders := [
            cell.inside(cell.workspace / root) for root in needed if (cell.workspace / root).is_dir()
        ]:
            cell.set_variables({"PYTHONPATH": os.pathsep.join(folders)})


def _import_names(environment: Environment, name: str) -> tuple[str, ...]:
    installed = distributions(name=name, path=[str(environment.site_packages)])
    files = [file for one in installed for file in one.files or () if file.suffix in (".py", ".so")]
    tops = {file.parts[0].partition(".")[0] for file in files} - NOT_THE_LIBRARY
    found = sorted(top for top in tops if top.isidentifier() and not top.startswith("_"))
    # A package may hold no code itself, and only depend on the one that does.
    own = name.lower().replace("-", "_")
    return tuple(found or ([own] if (environment.site_packages / own).is_dir() else []))
