"""One trial's files during scoring, the results that its metrics share, and the `Ecosystem` protocol."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

from orchestrator.gateway.access import Access
from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.standin.api import ApiStandIn
from orchestrator.gateway.wire.conversation import Conversation, Rejected, Reply
from orchestrator.sandbox.cell import Cell
from orchestrator.sandbox.environment import Environment
from orchestrator.scoring.api.checker import Findings
from orchestrator.scoring.faults import ScoringFault
from orchestrator.scoring.forkserver import JobResult
from orchestrator.scoring.resources import ScoringResources
from orchestrator.spend import STAND_IN
from orchestrator.store.records import Deprecation, Measure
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
    fault: ScoringFault | None


class Ecosystem(Protocol):
    """What scoring does differently for PyPI and npm. A fault that is not the code's raises ScoringFault."""

    def run(
        self, submission: "Submission", env: Mapping[str, str], seconds: Callable[[], float]
    ) -> JobResult:
        """Run the task's file. `import` and `run` read the facts `unusable`, `import_error` and `failure`."""

    def run_checks(self, submission: "Submission") -> Measure:
        """Run the hidden checks, for `behaviour`. Checks that are at fault themselves raise ScoringFault."""

    def fault_of_the_checks(self, submission: "Submission") -> str | None:
        """Why no solution could pass the task's checks, with the fix. The submission's files play no part."""

    def check_api(self, submission: "Submission") -> Findings:
        """Compare the code with the installed library and the task's `api` rules, without running it."""


@dataclass
class Submission:
    ecosystem: Ecosystem
    resources: ScoringResources
    task: Task
    spec: LibrarySpec
    environment: Environment
    files: Files
    """The whole tree."""
    script: str
    trial: str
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
        # A warning may say more than the mark that it comes from, or less.
        distinct = {(one.file, one.line or 0, one.message[:30]): one for one in reversed(found)}
        return tuple(distinct[key] for key in sorted(distinct))

    @property
    def findings(self) -> Findings:
        """The static API check's findings."""
        if isinstance(self.static_check, ScoringFault):
            raise self.static_check
        return self.static_check or Findings()

    @cached_property
    def static_check(self) -> Findings | ScoringFault | None:
        wanted = "api" in self.task.metrics or self.fails_on_deprecated
        if not wanted or self.nothing_to_score:
            return None
        try:
            return self.ecosystem.check_api(self)
        except ScoringFault as fault:
            return fault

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
        """Why, if the file is missing or empty. Whether it parses is for the ecosystem to say."""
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
                return self.task.timeout + self.live * SECONDS_PER_LIVE_REQUEST * min(
                    len(access.usage.requests), 10
                )

            try:
                outcome = self.ecosystem.run(self, variables(access), seconds)
            except ScoringFault as fault:
                return Execution(JobResult(), fault)
            return Execution(outcome, _provider_fault(access, outcome))

    @contextmanager
    def cell(self) -> Iterator[Cell]:
        """A new, empty sandbox that reaches the gateway. It is killed if scoring is interrupted."""
        with self.resources.cell() as cell:
            yield cell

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


def _provider_fault(access: Access, outcome: JobResult) -> ScoringFault | None:
    # Also when the script caught the error and carried on: its output is then not its real one.
    if access.usage.fault and access.usage.fault.kind != "turn_limit":
        return ScoringFault.of(access.usage.fault, account(outcome))
    if outcome.timed_out and access.usage.troubles:
        return ScoringFault("the time ran out while the provider was failing", account(outcome), "transient")
    return None
