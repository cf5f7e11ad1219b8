"""Build the environments of a suite's libraries and tasks, or those that a run recorded."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import partial

from orchestrator.ecosystems.registry import ECOSYSTEMS, for_runtime
from orchestrator.errors import BadInput
from orchestrator.sandbox.environment import Environment
from prompts.suite import LibrarySpec, Suite, Task

_AT_A_TIME = 4


def library_environment(spec: LibrarySpec, as_of: date | None = None) -> Environment:
    """Build the environment that a library's scripts run in, with the tools that run the tasks' checks."""
    return ECOSYSTEMS[spec.ecosystem].environment(spec, as_of, {})


def task_environment(suite: Suite, task: Task, as_of: date | None = None) -> Environment:
    """Build the library's environment, with the dependencies of the task's starter if it declares any."""
    spec = suite.libraries[task.library]
    if suite.environment_name(task) == task.library:
        return library_environment(spec, as_of)
    try:
        return ECOSYSTEMS[spec.ecosystem].environment(spec, as_of, task.starter)
    except BadInput as error:
        raise BadInput(f"task {task.id}: {error}") from None


def suite_environments(suite: Suite, tasks: Iterable[Task], as_of: date | None) -> dict[str, Environment]:
    """Those of the tasks' libraries, and those of the tasks that have their own, by `environment_name`."""
    builds: dict[str, Callable[[], Environment]] = {}
    for task in tasks:
        builds.setdefault(task.library, partial(library_environment, suite.libraries[task.library], as_of))
        builds.setdefault(suite.environment_name(task), partial(task_environment, suite, task, as_of))
    if len(builds) == 1:
        return {name: build() for name, build in builds.items()}
    # Side by side, since most of the time goes into downloads, which uv and npm share through their caches.
    with ThreadPoolExecutor(_AT_A_TIME) as pool:
        return dict(zip(builds, pool.map(lambda build: build(), builds.values()), strict=True))


def rebuild_environment(runtime: str, packages: Sequence[str]) -> Environment:
    """Build an environment of exactly the packages that a run recorded."""
    return for_runtime(runtime).rebuild(runtime, packages)


def environment_digest(runtime: str, packages: Sequence[str]) -> str:
    """Return the digest of the environment that `rebuild_environment` would make."""
    described = for_runtime(runtime).recorded(runtime, packages)
    return described.digest if described else ""
