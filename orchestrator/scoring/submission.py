"""One trial's files during scoring, and the results that its metrics share."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from orchestrator.ecosystems.api import Findings
from orchestrator.ecosystems.ecosystem import CheckRun, Ecosystem, Execution, Solution
from orchestrator.ecosystems.registry import ECOSYSTEMS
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
from orchestrator.scoring.translator import Translator
from orchestrator.spend import STAND_IN
from orchestrator.store.records import Deprecation, Failure, Measure
from prompts.files import Files, same_file
from prompts.suite import LibrarySpec, Metric, Task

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


Value = TypeVar("Value")


class _remembered(cached_property[Value]):
    """A cached property without the lock that Python 3.11 shares among all instances.

    With that lock, one trial's script or checks would run at a time, whatever `--jobs` says.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        super().__init__(compute)
        self.lock = nullcontext()


@dataclass
class Submission:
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
    observed: dict[Metric, Sequence[Mapping[str, Any]]] = field(default_factory=dict)
    """What was recorded while the script ran (`run`) or was checked (`behaviour`), if it was watched."""
    earlier_deprecations: tuple[Deprecation, ...] | None = None
    """From the earlier scoring, when only its errors are measured again."""

    @property
    def ecosystem(self) -> Ecosystem:
        return ECOSYSTEMS[self.spec.ecosystem]

    @_remembered
    def solution(self) -> Solution:
        """The trial's files, as they are run and checked."""
        return self.protected(for_commands=False)

    @property
    def files(self) -> Files:
        return self.solution.files

    def protected(self, *, for_commands: bool) -> Solution:
        files = protected(self.task, self.written, for_commands=for_commands)
        solution = Solution(self.task, self.spec, self.environment, files, self.script, self.input)
        return replace(solution, files=self.ecosystem.unshadowed(solution, for_commands=for_commands))

    def control(self, files: Files) -> "Submission":
        """Return a submission of the starter with these files, to tell the task's faults from the trial's."""
        task = self.task
        return Submission(
            self.resources,
            task,
            self.spec,
            self.environment,
            task.starter | files,
            task.file,
            self.trial,
            self.service,
        )

    @_remembered
    def changed_lines(self) -> dict[str, set[int]]:
        """For each file that the assistant changed or added, the numbers of the lines that are its work."""
        changed = self.solution.changed_lines
        return {name: changed[name] for name in changed if self.files[name] == self.written.get(name)}

    def _is_the_assistants(self, file: str, line: int | None) -> bool:
        return file not in self.task.starter or line in self.changed_lines.get(file, ())

    @property
    def executed(self) -> set[int]:
        return {entry["executed"] for entry in self.entries if isinstance(entry.get("executed"), int)}

    @property
    def entries(self) -> list[Mapping[str, Any]]:
        return [entry for entries in self.observed.values() for entry in entries]

    @property
    def fails_on_deprecated(self) -> bool:
        return self.task.fail_on_deprecated or self.resources.settings.fail_on_deprecated

    @property
    def deprecations(self) -> tuple[Deprecation, ...] | None:
        """Uses of `@deprecated` API and the warnings recorded so far. None if neither was looked for."""
        static = self.static_check if isinstance(self.static_check, Findings) else None
        if static is None and not self.observed:
            return self.earlier_deprecations
        found = [*(self.earlier_deprecations or ()), *(static.deprecations if static else ())]
        for entry in self.entries:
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

    @_remembered
    def static_check(self) -> Findings | ScoringError | None:
        wanted = "api" in self.task.metrics or self.fails_on_deprecated
        if not wanted or self.nothing_to_score:
            return None
        try:
            found = self.ecosystem.check_api(self.solution, self.resources.pool)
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

    @_remembered
    def execution(self) -> tuple[JobResult, ScoringError | None]:
        """The one run of the script that `import`, `run` and `judge` all read, and what went wrong for us."""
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
                # With a service, each metric gets a new one, so they can share no run.
                shared = "behaviour" in self.task.metrics and not self.task.service
                how = replace(self._how(access, seconds), checked=(lambda: self.checked) if shared else None)
                outcome = self._noted("run", self.ecosystem.run(self.solution, how))
                if outcome.facts.get("checks_suspected") and (defect := self.defect_of_the_checks()):
                    raise ScoringError(f"task {self.task.id}: {defect}", outcome.account)
            except ScoringError as fault:
                return JobResult(), fault
            return outcome, _provider_fault(access, outcome)

    @_remembered
    def checked(self) -> CheckRun:
        """The one run of the checks that is scored."""
        return self.run_checks()

    def run_checks(self, *, watched: bool = True, only_watching: bool = False) -> CheckRun:
        with self.offline_access() as access:
            # A probe may point the SDKs at a server of its own, which needs no token in its address.
            addresses = {
                name: value.partition(access.token)[2]
                for name, value in variables(access).items()
                if value.startswith(access.url)
            }
            model = {"translator": access.mount("checks", Translator(self.stand_in)), "addresses": addresses}
            how = replace(self._how(access, watched=watched), model=model, only_watching=only_watching)
            checked = self.ecosystem.run_checks(self.solution, how)
        self._noted("behaviour", checked.outcome)
        return checked

    def watch(self, metric: Metric) -> bool:
        """Execute the script once more, only to see what it uses. Returns whether that went well."""
        if metric == "behaviour":
            return self.run_checks(only_watching=True).passed
        with self.offline_access() as access:
            how = replace(self._how(access), only_watching=True)
            return self._noted("run", self.ecosystem.run(self.solution, how)).code == 0

    def defect_of_the_checks(self) -> str | None:
        """Say why no solution could pass the checks. They are tried on the reference or a placeholder."""
        task = self.task

        def try_them() -> str | None:
            placeholder = (
                {task.file: self.ecosystem.placeholder} if task.file and not task.has_reference else {}
            )
            checked = self.control(placeholder | task.reference).run_checks(watched=False)
            return checked.defect_if_right if task.has_reference else checked.defect

        return self.resources.once(("checks", task.digest, self.environment.root), try_them)

    def _how(
        self, access: Access, seconds: Callable[[], float] | None = None, *, watched: bool = True
    ) -> Execution:
        watch = None
        if watched:
            traced = {"run", "behaviour"} & set(self.task.metrics)
            watch = self.static_check if traced and isinstance(self.static_check, Findings) else Findings()
        seconds = seconds or (lambda: self.task.timeout)
        return Execution(
            self.resources.pool, self.cell, variables(access), seconds, self.service, watch=watch
        )

    def _noted(self, metric: Metric, outcome: JobResult) -> JobResult:
        if outcome.observed is not None:
            self.observed[metric] = outcome.observed
        return outcome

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


def failure_of(outcome: JobResult) -> Failure:
    """Return the exception that ended the script's own run, or else how it ended."""
    with suppress(KeyError, ValueError):
        return Failure.model_validate(outcome.facts["exception"])
    return Failure(message=outcome.stopped or f"exited with status {outcome.code}")


def provider_error(fault: Fault, evidence: str) -> ScoringError:
    transient = fault.kind == "transient" or (fault.kind == "limit" and fault.retry_after is not None)
    return ScoringError(fault.message, evidence, "transient" if transient else "lasting")


def _provider_fault(access: Access, outcome: JobResult) -> ScoringError | None:
    # Also when the script caught the error and carried on: its output is then not its real one.
    if access.usage.fault and access.usage.fault.kind != "turn_limit":
        return provider_error(access.usage.fault, outcome.account)
    stalled = stalled_seconds(access.usage.requests, time.monotonic()) > max(SECONDS_PER_LIVE_REQUEST, 1)
    if outcome.timed_out and (access.usage.provider_failures or stalled):
        return ScoringError("the time ran out while the provider was failing", outcome.account, "transient")
    return None
