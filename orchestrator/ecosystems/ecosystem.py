"""`Ecosystem`: all that differs between languages. To add one, write a folder for `registry.py`."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

from contexts.library import Library
from orchestrator.ecosystems.api import ApiChecker, Findings
from orchestrator.ecosystems.changes import changed_lines
from orchestrator.ecosystems.workspaces import Member
from orchestrator.sandbox.cell import Cell
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.forkserver import JobResult
from orchestrator.sandbox.pool import ServerPool
from orchestrator.sandbox.service import RunningService
from orchestrator.store.records import Failure
from prompts.files import Files
from prompts.suite import LibrarySpec, Task


@dataclass(frozen=True)
class Solution:
    """The files that answer a task."""

    task: Task
    spec: LibrarySpec
    environment: Environment
    files: Files
    """The whole tree, as it is run and checked."""
    script: str
    """The task's `file`, which is empty if it has none."""
    input: object = None

    @cached_property
    def changed_lines(self) -> dict[str, set[int]]:
        """For each file that differs from the starter's, the numbers of its new or changed lines."""
        starter = self.task.starter
        return {
            name: changed_lines(starter.get(name, b""), content)
            for name, content in self.files.items()
            if content != starter.get(name)
        }


@dataclass(frozen=True)
class Execution:
    """Where and how a solution is run once."""

    pool: ServerPool
    cell: Callable[[], AbstractContextManager[Cell]]
    """Makes an empty sandbox, for a program that the pool's servers do not run."""
    env: Mapping[str, str]
    seconds: Callable[[], float]
    service: RunningService | None = None
    model: Mapping[str, object] = field(default_factory=dict)
    """For checks that script the model's replies: the `translator`'s URL and the SDKs' `addresses`."""
    watch: Findings | None = None
    """The result's `observed` is to say which of its `places` ran, if watching cannot change the result."""
    checked: "Callable[[], CheckRun] | None" = None
    """Gives the task's one run of its checks, where `run` may take its result from that."""
    only_watching: bool = False
    """The result is not scored, so it is to be watched in any case."""


@dataclass(frozen=True)
class CheckRun:
    """The result of running a task's hidden checks."""

    outcome: JobResult
    passed: bool
    evidence: str
    failure: Failure | None = None
    defect: str | None = None
    """What is wrong with the checks themselves, with the fix, even if the solution was wrong."""
    defect_if_right: str | None = None
    """The same, if the solution is known to be right."""
    ran_script: JobResult | None = None
    """The script's own run, if the checks loaded it in the only way in which it can be run."""
    lacks_package: bool = False
    """The defect is an import that a check makes of a package that is not installed."""


RunExample = Callable[
    [ServerPool, Environment, Sequence[str], str, Sequence[Mapping[str, object]], float], JobResult
]
"""Takes the library's modules, a docs example's source, its blocks' `lines` and `remarks`, and a time limit.

The result's facts are `ran`, or else the `error`, its `line`, and what the example may `need`.
"""


@dataclass(frozen=True)
class Container:
    """How another tool installs an environment and runs checks in it."""

    image: str
    files: Files
    install: str
    """A shell command, which is run beside `files`."""
    support: Files
    test: str
    """Shell commands, run in the workspace. They find `checks/` and `support/` in the folder `$tests`."""
    checks_in: str
    """The workspace's folder that gets a copy of the checks."""


class Mutation(NamedTuple):
    """One small fault that can be put into a file."""

    line: int
    kind: str
    subject: str
    """The code that it changes."""
    apply: Callable[[], str]
    """Returns the changed file."""


DROPPED_ARGUMENT = "dropped the argument"


@dataclass(frozen=True)
class Outline:
    """The names that a piece of code defines and uses. With a syntax error, only `definitions` are known."""

    is_valid: bool
    definitions: Collection[str]
    """Its top-level functions and classes."""
    is_program: bool = False
    """It calls or declares something. Printed output, such as a list, often parses too."""
    assigned: Collection[str] = ()
    imports: Collection[tuple[str, str]] = ()
    """Each imported name's module, and the name that the code gives it."""
    used: Collection[str] = ()
    """Its variables, string literals and called methods."""
    undefined: Collection[str] = ()


class Ecosystem(Protocol):
    """A package registry and its language. A fault that is not the solution's raises ScoringError."""

    name: str
    """A library's `ecosystem` in suite.yaml, and the prefix in `npm:zod`."""
    registry: str
    """The registry's name, for people."""
    languages: Mapping[str, Collection[str]]
    """By the ending of a source file, the names that its code blocks have in Markdown."""
    project_files: Collection[str]
    """One of these marks a folder as a project."""
    dependency_files: Collection[str]
    """The files of a starter that add to what is installed."""
    solution_file: str
    """The `file` of a task that `init` makes."""
    can_be_disguised: bool
    """Whether `disguise/` can rename its packages."""
    recorded_cases: Path
    """The module that runs a recorded case, which `init` puts among a suite's checks."""

    def install(
        self, requirement: str, as_of: date | None, beside: Sequence[str]
    ) -> tuple[Environment, Library]:
        """Install a package that the user named, or the project at an absolute path."""

    def newest(self, name: str, runtime: str | None) -> str:
        """Ask the registry for a package's newest release. Returns what pins it, such as `==2.1`."""

    def pin(self, requirement: str, version: str) -> str:
        """Return the requirement for exactly this version of the same package."""

    def source_release(self, library: Library) -> Path | None:
        """Fetch the library's sources, if the registry keeps them apart from what is installed."""

    def project_urls(self, library: Library) -> list[tuple[str, str]]:
        """List the addresses that the package names, each after a label such as `home` or `docs`."""

    def environment(self, spec: LibrarySpec, as_of: date | None, starter: Files) -> Environment:
        """Build a library's environment, with the tools that run checks and the starter's dependencies."""

    def recorded(self, runtime: str, packages: Sequence[str]) -> Environment | None:
        """Describe the environment that a run recorded, without building it. None for another's runtime."""

    def rebuild(self, runtime: str, packages: Sequence[str]) -> Environment:
        """Build exactly the environment that a run recorded."""

    def members(self, top: Path) -> Sequence[Member]:
        """List the packages of the workspace whose top is this folder. Empty if it is not one."""

    def container(self, environment: Environment) -> Container:
        """Describe the environment for an exported task."""

    def is_archive(self, path: Path) -> bool:
        """Whether a file is one of its packages."""

    def claims(self, requirement: str) -> bool:
        """Whether a requirement with no prefix can only be its own. Raises BadInput if it only may be."""

    def checker(self, environment: Environment, pool: ServerPool, preload: Sequence[str]) -> ApiChecker:
        """Make the static API check for pieces of code, such as the docs' examples."""

    def check_api(self, solution: Solution, pool: ServerPool) -> Findings:
        """Check a solution against the library and the task's `api` rules, without running it."""

    def unshadowed(self, solution: Solution, *, for_commands: bool) -> Files:
        """Return the files, such that none stands in for a dependency, nor an installed copy for them."""

    def install_in(self, cell: Cell, solution: Solution) -> None:
        """Let a cell's programs import the packages, and the workspace's own project before any of them."""

    def run(self, solution: Solution, execution: Execution) -> JobResult:
        """Run the task's file. Its facts are `unusable`, `import_error`, `failure` and `exception`.

        With `checks_suspected`, the checks' settings were needed to run it, and may be what failed.
        """

    def run_checks(self, solution: Solution, execution: Execution) -> CheckRun:
        """Run the hidden checks. One that did not run is no pass."""

    @property
    def run_example(self) -> RunExample | None:
        """Runs an example of the docs. None if its examples cannot be run."""

    placeholder: bytes
    """Stands for the task's file while checks are tried without a reference solution."""

    def mutations(self, code: str) -> Iterator[Mutation]:
        """Yield the small faults that can be put into a source file."""

    def without_feature(self, text: str, name: str, keyword: str) -> Iterator[str]:
        """Yield versions of a source file without its uses of `name`, or without their `keyword`."""

    def junk(self, reference: str, shown: list[tuple[str, str]], prompt: str) -> tuple[str, str] | None:
        """Write a file that only names the reference's symbols, and one that repeats the `shown` results."""

    def outline(self, code: str) -> Outline:
        """List the names in a piece of code, which may be a fragment."""


def skipped_check(name: str, reason: str) -> str:
    """Word the defect of a check that does not run."""
    said = f" ({' '.join(reason.split())[:200]})" if reason else ""
    return f"the check {name} is skipped{said}, so it proves nothing. Make it run, or remove it"
