"""One trial's files while they are scored, and the work on them that several metrics share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from orchestrator.gateway.access import Access
from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.standin.api import ApiStandIn
from orchestrator.gateway.wire.conversation import Conversation, Rejected, Reply
from orchestrator.sandbox.environment import Environment
from orchestrator.scoring.api.checker import ApiCheckError, Findings
from orchestrator.scoring.faults import ScoringFault
from orchestrator.scoring.forkserver import Job, JobResult
from orchestrator.scoring.resources import ScoringResources
from orchestrator.scoring.scripts import graph_variables, nothing_to_score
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


@dataclass
class Submission:
    resources: ScoringResources
    task: Task
    spec: LibrarySpec
    environment: Environment
    files: Files
    script: str
    trial: str
    measures: dict[Metric, Measure] = field(default_factory=dict)
    """Those that have been taken so far."""
    script_model: str | None = None
    """What answered the script's calls, if not the model that it named."""
    missing: tuple[str, ...] = ()
    """Required symbols that the script does not use, once `api` is measured."""
    watched: set[str] = field(default_factory=set)
    """The probe's steps that have executed the script so far."""
    observed: list[Mapping[str, Any]] = field(default_factory=list)
    """What they recorded."""
    earlier_deprecations: tuple[Deprecation, ...] | None = None
    """Those of the scoring whose errors are being measured again."""

    @property
    def executed(self) -> set[int]:
        return {entry["executed"] for entry in self.observed if isinstance(entry.get("executed"), int)}

    @property
    def fails_on_deprecated(self) -> bool:
        return self.task.fail_on_deprecated or self.resources.settings.fail_on_deprecated

    @property
    def deprecations(self) -> tuple[Deprecation, ...] | None:
        """What the library has marked, and what it has warned of so far. None if neither was looked for."""
        static = self._static if isinstance(self._static, Findings) else None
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
        """Of the static check."""
        if isinstance(self._static, ScoringFault):
            raise self._static
        return self._static or Findings()

    @cached_property
    def _static(self) -> Findings | ScoringFault | None:
        wanted = "api" in self.task.metrics or self.fails_on_deprecated
        if not wanted or nothing_to_score(self.script, self.files):
            return None
        try:
            return self.check_api(self.files, self.script)
        except ScoringFault as fault:
            return fault

    def check_api(self, files: Files, script: str) -> Findings:
        task, others = self.task, {name: content for name, content in files.items() if name != script}
        try:
            with self.resources.checker(self.environment, self.spec.preload) as checker:
                return checker.check(
                    files[script],
                    file=script,
                    rules=task.api,
                    modules=self.spec.modules,
                    local=others,
                    checks=task.checks,
                )
        except ApiCheckError as error:
            raise ScoringFault(str(error)) from None

    @property
    def live(self) -> bool:
        return self.resources.settings.live and self.resources.settings.script_model != STAND_IN

    @property
    def arguments(self) -> dict[str, object]:
        """What the probe needs in order to load the script and invoke its graph."""
        wide = self.resources.settings.external_code and self.task.wide_input is not None
        given = self.task.wide_input if wide else self.task.input
        return {"script": self.script, "names": graph_variables(self.script, self.files), "input": given}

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

            step = "graph" if self.task.entry == "graph" else "program"
            try:
                outcome = self.run_watched(Job(step, self.files, self.arguments, variables(access), seconds))
            except ScoringFault as fault:
                return Execution(JobResult(), fault)
            return Execution(outcome, _provider_fault(access, outcome))

    def run(self, job: Job) -> JobResult:
        return self.resources.pool.run(self.environment, self.spec.preload, job)

    def run_watched(self, job: Job) -> JobResult:
        """Also record the script's uses of required symbols, and the deprecation warnings that it causes."""
        traced = isinstance(self._static, Findings) and {"run", "behaviour"} & set(self.task.metrics)
        findings = self.findings if traced else Findings()
        watch = {
            "modules": self.spec.modules,
            "places": findings.places,
            "required": list(findings.proofs.values()),
            "executed": sorted(self.executed),
        }
        outcome = self.run(replace(job, arguments={**job.arguments, "watch": watch}))
        self.watched.add(job.step)
        self.observed += outcome.observed
        return outcome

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
    """What a reader needs in order to see why a job went as it did."""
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
