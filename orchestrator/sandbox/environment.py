"""`Environment`: the installed packages that a library's code runs against, from PyPI or from npm."""

from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Protocol

from contexts.library import Library
from orchestrator.errors import BadInput
from orchestrator.sandbox.cell import Cell
from orchestrator.sandbox.npm_environment import (
    NpmEnvironment,
    build_npm_environment,
    rebuild_npm_environment,
)
from orchestrator.sandbox.python_environment import PythonEnvironment, rebuild_python_environment
from orchestrator.sandbox.python_environment import build_environment as build_environment
from orchestrator.sandbox.python_environment import programs_folder as programs_folder
from prompts.suite import LibrarySpec, Suite, Task


class Environment(Protocol):
    @property
    def root(self) -> Path:
        """Its folder in the cache."""

    @property
    def runtime(self) -> str:
        """Python's version, such as `3.12`, or Node's, such as `node20`."""

    @property
    def packages(self) -> tuple[str, ...]:
        """Sorted lines from which `rebuild_environment` makes the same environment again."""

    @property
    def interpreter(self) -> Path:
        """Python, or Node."""

    @property
    def site_packages(self) -> Path:
        """The folder of its packages: `site-packages`, or `node_modules`."""

    @property
    def digest(self) -> str: ...

    def version(self, name: str) -> str | None: ...

    def library(self, spec: LibrarySpec) -> Library: ...

    def install_in(self, cell: Cell) -> None:
        """Let the cell's programs use the packages, read-only. Call it after writing the workspace."""


def library_environment(spec: LibrarySpec, as_of: date | None = None) -> Environment:
    """Where a library's scripts run. It also holds the tools that run the tasks' checks."""
    if spec.ecosystem == "npm":
        return build_npm_environment(spec.requirements, as_of=as_of)
    return build_environment([*spec.requirements, "pytest"], python=spec.python, as_of=as_of)


def task_environment(suite: Suite, task: Task, as_of: date | None = None) -> Environment:
    """The library's environment, with the dependencies of the starter's package.json if there is one."""
    spec = suite.libraries[task.library]
    if suite.environment_name(task) == task.library:
        return library_environment(spec, as_of)
    try:
        return build_npm_environment(spec.requirements, as_of=as_of, starter=task.starter)
    except BadInput as error:
        raise BadInput(f"task {task.id}: {error}") from None


def suite_environments(suite: Suite, tasks: Iterable[Task], as_of: date | None) -> dict[str, Environment]:
    """Those of the tasks' libraries, and those of the tasks that have their own, by `environment_name`."""
    found: dict[str, Environment] = {}
    for task in tasks:
        if task.library not in found:
            found[task.library] = library_environment(suite.libraries[task.library], as_of)
        if (name := suite.environment_name(task)) not in found:
            found[name] = task_environment(suite, task, as_of)
    return found


def rebuild_environment(runtime: str, packages: Sequence[str]) -> Environment:
    """An environment of exactly the packages that a run recorded."""
    rebuild = rebuild_npm_environment if runtime.startswith("node") else rebuild_python_environment
    return rebuild(runtime, packages)


def environment_digest(runtime: str, packages: Sequence[str]) -> str:
    """The digest of the environment that `rebuild_environment` would make."""
    if runtime.startswith("node"):
        return NpmEnvironment(runtime, tuple(packages)).digest
    return PythonEnvironment(Path(), runtime, tuple(packages)).digest
