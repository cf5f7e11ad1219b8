"""The ecosystems by name."""

from collections.abc import Sequence

from orchestrator.ecosystems.api import ApiChecker
from orchestrator.ecosystems.npm.checker import TypeScriptChecker
from orchestrator.ecosystems.npm.environment import NpmEnvironment
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment


def api_checker(environment: Environment, sandbox: Sandbox, preload: Sequence[str] = ()) -> ApiChecker:
    """The checker for the environment's language."""
    kind = TypeScriptChecker if isinstance(environment, NpmEnvironment) else ApiChecker
    return kind(environment, sandbox, preload)
