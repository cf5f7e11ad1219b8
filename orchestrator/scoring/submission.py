"""One trial's files during scoring, the results that its metrics share, and the `Ecosystem` protocol."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

from orchestrator.ecosystems.api import Findings
from orchestrator.ecosystems.changes import changed_lines
from orchestrator.errors import ScoringError
from orchestrator.gateway.access import Access
from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.faults import Fault
from orchestrator.gateway.requests import queued_seconds, stalled_seconds
from orchestrator.gateway.standin.api import ApiStandIn
from orchestrator.gateway.wire.conversation import Conversation, Rejected, Reply
from orchestrator.sandbox.cell import Cell
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.forkserver import JobResult
from orchestrator.sandbox.service import RunningService, ServiceError, task_service
from orchestrator.scoring.protected_files import protected
from orchestrator.scoring.resources import ScoringResources
from orchestrator.spend import STAND_IN
from orchestrator.store.records import Deprecation, Measure
from prompts.files import same_file
from prompts.suite import Files, LibrarySpec, Metric, Task

MAX_REQUESTS = 100
"""A script that asks a model more often than this is looping, at the user's expense."""
SECONDS_PER_LIVE_REQUEST = 60
"""Added to the time limit, since a provider's pace is not the script's doing."""

_NO_TELEMETRY = {
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
}


@dataclass(frozen=True)
class Execution:
    outcome: JobResult
    fault: ScoringError | None


class Ecosystem(Protocol):
    """What scoring does differently for PyPI and npm. A fault that is not the code's raises ScoringError."""

    def run(
        self, submission: "Submission", env: Mapping[str, str], seconds: Callable[[], float]
    ) -> JobResult:
        """Run the task's file. `import` and `run` read the facts `unusable`, `import_error` and `failure`."""

    def run_checks(self, submission: "Submission") -> Measure:
        """Run the hidden checks, for `behaviour`. Checks that are at fault themselves raise ScoringError."""

    def fault_of_the_checks(self, submission: "Submission") -> str | None:
        """Why no solution could pass the task's checks, with the fix. The submission's files play no part."""

    def check_api(self, submission: "Submission") -> Findings:
        """Compare the code with the installed library and the task's `api` rules, without running it.

        Only `changed_lines` can meet a requirement. Findings on other lines are dropped by the caller.
        """


@dataclass
class Submission:
    ecosystem: Ecosystem
    resources: ScoringResources
    task: Task
    spec: LibrarySpec
    environment: Environment
    written: Files
    """The whole tree, as the assistant left it."""
    script: str
    """The task's `file`, which is empty if it has none."""
    trial: str
    service: RunningService | None = None
    """The task's service, while a metric is measured."""
    measures: dict[Metric, Measure] = field(default_factory=dict)
    """The metrics measured so far."""
    script_model: str | None = None
    """What answered the script's calls, if not the model that it named."""
    missing: tuple[str, ...] = ()
    """Required symbols that the script does not use, once `api` is measured."""
    watched: set[str] = field(default_factory=set)
    """The probe's steps that have executed the script so far."""
    observed: list[Mapping[str, Any]] = field(default_factory=list)
    """What `probe/watch.py` recorded during those steps."""
    earlier_deprecations: tuple[Deprecation, ...] | None = None
    """From the earlier scoring, when only its errors are measured again."""

    @cached_property
    def files(self) -> Files:
        """The whole tree, as it is run and checked."""
        single_script = self.spec.ecosystem == "pypi" and not self.task.is_project
        return self.written if single_script else self.protected(for_commands=False)

    def protected(self, *, for_commands: bool) -> Files:
        installed = {line.partition("==")[0].replace("-", "_") for line in self.environment.packages}
        names = {*installed, *self.spec.modules, "_pytest"} if self.spec.ecosystem == "pypi" else ()
        return protected(self.task, self.written, names, for_commands=for_commands)

    @cached_property
    def changed_lines(self) -> dict[str, set[int]]:
        """For each file that the assistant changed or added, the numbers of the lines that are its work."""
        starter = self.task.starter
        return {
            name: changed_lines(starter.get(name, b""), content)
            for name, content in self.written.items()
            if content != starter.get(name) and content == self.files.get(name)
        }

    def _is_the_assistants(self, file: str, line: int | None) -> bool:
        return file not in self.task.starter or line in self.changed_lines.get(file, ())

    @property
    def executed(self) -> set[int]:
        return {entry["executed"] for entry in self.observed if isinstance(entry.get("executed"), int)}

    @property
    def fails_on_deprecated(self) -> bool:
        return self.task.fail_on_deprecated or self.resources.settings.fail_on_deprecated

    @property
    def deprecations(self) -> tuple[Deprecation, ...] | None:
        """Uses of `@deprecated` API and the warnings recorded so far. None if neither was looked for."""
        static = self.static_check if isinstance(self.static_check, Findings) else None
        if static is None and not self.watched:
            return self.earlier_deprecations
        found = [*(self.earlier_deprecations or ()), *(static.deprecations if static else ())]
        for entry in self.observed:
            with suppress(KeyError, ValueError):
                found.append(Deprecation.model_validate(entry["deprecated"]))
        found = [one for one in found if self._is_the_assistants(one.file, one.line)]
        # A warning may say more than the mark that it comes from, or less.
        distinct = {(one.file, one.line or 0, one.message[:30]): one for one in reversed(found)}
        return tuple(distinct[key] for key in sorted(distinct))

    @property
    def findings(self) -> Findings:
        """The static API check's findings."""
        if isinstance(self.static_check, ScoringError):
            raise self.static_check
        return self.static_check or Findings()

    @cached_property
    def static_check(self) -> Findings | ScoringError | None:
        wanted = "api" in self.task.metrics or self.fails_on_deprecated
        if not wanted or self.nothing_to_score:
            return None
        try:
            found = self.ecosystem.check_api(self)
        except ScoringError as fault:
            return fault
        misuses = tuple(one for one in found.misuses if self._is_the_assistants(one.file, one.line))
        return replace(found, misuses=misuses)

    @property
    def live(self) -> bool:
        return self.resources.settings.live and self.resources.settings.script_model != STAND_IN

    @property
    def input(self) -> object:
        entry = self.task.entry
        wide = self.resources.settings.external_code and entry.wide_input is not None
        return entry.wide_input if wide else entry.input

    @property
    def nothing_to_score(self) -> str | None:
        """Why, if the trial changed nothing, or the task's file is missing or empty."""
        starter, written = self.task.starter, self.written
        untouched = len(written) == len(starter) and all(
            same_file(written.get(n), starter[n]) for n in starter
        )
        if untouched and (not self.script or self.script in written):
            return "No file was changed."
        if not self.script:
            return None
        if self.script not in self.files:
            return f"There is no {self.script}."
        lines = self.files[self.script].decode("utf-8-sig", errors="replace").splitlines()
        text = "\n".join(line for line in lines if not line.lstrip().startswith(("#", "//"))).strip()
        docstring = text.startswith('"""') and text.find('"""', 3) == len(text) - 3
        return f"{self.script} holds no code." if docstring or not text else None

    @cached_property
    def execution(self) -> Execution:
        """The one run of the script that `import`, `run` and `judge` all read."""
        chosen = self.resources.settings.script_model
        self.script_model = chosen if self.live else None

        def answer(conversation: Conversation) -> Reply:
            self.script_model = STAND_IN
            return self.stand_in(conversation)

        forwarded = AccessTerms(
            "script", self.trial, fallback=answer, substitute=chosen, max_turns=MAX_REQUESTS
        )
        local = AccessTerms("script", self.trial, responder=answer, max_turns=MAX_REQUESTS)
        with self.resources.gateway.access(forwarded if self.live else local) as access:

            def seconds() -> float:
                requests = access.usage.requests
                allowed = self.task.timeout + self.live * SECONDS_PER_LIVE_REQUEST * min(len(requests), 10)
                return allowed + queued_seconds(requests, time.monotonic())

            try:
                outcome = self.ecosystem.run(self, variables(access), seconds)
            except ScoringError as fault:
                return Execution(JobResult(), fault)
            return Execution(outcome, _provider_fault(access, outcome))

    @contextmanager
    def cell(self) -> Iterator[Cell]:
        """A new, empty sandbox that reaches the gateway and the task's service. An interruption kills it."""
        with self.resources.cell(self.service) as cell:
            yield cell

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Start the task's service afresh, if it has one, so that no metric sees what another left in it."""
        try:
            with task_service(self.task, self.environment, self.resources.sandbox) as self.service:
                yield
        except ServiceError as error:
            raise ScoringError(str(error)) from None
        finally:
            self.service = None

    @contextmanager
    def offline_access(self) -> Iterator[Access]:
        terms = AccessTerms("script", self.trial, responder=self.stand_in, max_turns=MAX_REQUESTS)
        with self.resources.gateway.access(terms) as access:
            yield access
        if fault := _provider_fault(access, JobResult()):
            raise fault

    def stand_in(self, conversation: Conversation) -> Reply:
        settings = self.resources.settings
        stand_in = ApiStandIn(settings.as_of)
        try:
            if settings.script_model not in (None, STAND_IN):
                conversation = replace(conversation, model=str(settings.script_model))
            stand_in.check(conversation)
        except Rejected as rejection:
            # Which models exist is for a live provider to say, and a local one has names of its own.
            settled = settings.script_model or (
                self.live and self.resources.gateway.providers.has(conversation.api)
            )
            if rejection.status != 404 or not settled:
                raise
        return stand_in.answer(conversation)


def variables(access: Access) -> dict[str, str]:
    return {**access.environment(any_key=True), **_NO_TELEMETRY}


def account(outcome: JobResult) -> str:
    """A job's output and errors as one text, for a measure's evidence."""
    stopped = outcome.stopped and f"The script {outcome.stopped}."
    parts = (outcome.output, outcome.facts.get("unusable"), outcome.facts.get("failure"), stopped)
    return "\n".join(part.strip("\n") for part in parts if part)


def provider_error(fault: Fault, evidence: str) -> ScoringError:
    transient = fault.kind == "transient" or (fault.kind == "limit" and fault.retry_after is not None)
    return ScoringError(fault.message, evidence, "transient" if transient else "lasting")


def _provider_fault(access: Access, outcome: JobResult) -> ScoringError | None:
    # Also when the script caught the error and carried on: its output is then not its real one.
    if access.usage.fault and access.usage.fault.kind != "turn_limit":
        return provider_error(access.usage.fault, account(outcome))
    stalled = stalled_seconds(access.usage.requests, time.monotonic()) > max(SECONDS_PER_LIVE_REQUEST, 1)
    if outcome.timed_out and (access.usage.provider_failures or stalled):
        return ScoringError("the time ran out while the provider was failing", account(outcome), "transient")
    return None
