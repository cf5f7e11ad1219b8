"""Build the environments of a suite's libraries and tasks, or those that a run recorded."""

from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path

from orchestrator.ecosystems.npm.environment import (
    NpmEnvironment,
    build_npm_environment,
    rebuild_npm_environment,
)
from orchestrator.ecosystems.python.environment import (
    PythonEnvironment,
    build_environment,
    rebuild_python_environment,
)
from orchestrator.errors import BadInput
from orchestrator.sandbox.environment import Environment
from prompts.suite import LibrarySpec, Suite, Task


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
