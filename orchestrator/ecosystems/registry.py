"""The ecosystems, and how to find the one for a library, an environment or a file."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import PurePosixPath

from orchestrator.ecosystems.api import ApiChecker
from orchestrator.ecosystems.ecosystem import Ecosystem
from orchestrator.ecosystems.npm.ecosystem import Npm
from orchestrator.ecosystems.python.ecosystem import Python
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.pool import ServerPool

DEFAULT: Ecosystem = Python()
"""Of a package's name that could be any registry's."""
_ALL: tuple[Ecosystem, ...] = (DEFAULT, Npm())
ECOSYSTEMS = {ecosystem.name: ecosystem for ecosystem in _ALL}


def for_runtime(runtime: str) -> Ecosystem:
    return next(ecosystem for ecosystem in _ALL if ecosystem.recorded(runtime, ()))


def for_file(name: str) -> Ecosystem | None:
    """Return the ecosystem whose language a file is written in, by its ending."""
    return next((ecosystem for ecosystem in _ALL if PurePosixPath(name).suffix in ecosystem.languages), None)


@contextmanager
def api_checker(
    environment: Environment, sandbox: Sandbox, preload: Sequence[str] = ()
) -> Iterator[ApiChecker]:
    """Start the static API check for the environment's language, with processes of its own."""
    with closing(ServerPool(sandbox)) as pool:
        yield for_runtime(environment.runtime).checker(environment, pool, preload)
