"""Score a trial's files on every metric of its task."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from importlib import import_module
from typing import Self

from contexts.redaction import redact
from orchestrator.ecosystems.scripts import find_script
from orchestrator.errors import ScoringError
from orchestrator.gateway.server import Gateway
from orchestrator.log import log
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.scoring.metrics.api import needed_symbols
from orchestrator.scoring.metrics.commands import fault_of_the_commands
from orchestrator.scoring.resources import ScoringResources
from orchestrator.scoring.settings import ScoringSettings
from orchestrator.scoring.submission import Submission
from orchestrator.store.records import POINTS, Measure, Scoring
from prompts.files import Files
from prompts.metrics import METRICS
from prompts.suite import LibrarySpec, Metric, Task

MAX_EVIDENCE = 32_000
_BEFORE_API: tuple[Metric, ...] = ("import", "run", "behaviour")
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


class Scorer:
    """Thread-safe. It keeps the libraries imported, so use one for many scripts."""

    def __init__(self, sandbox: Sandbox, gateway: Gateway, settings: ScoringSettings) -> None:
        self._resources = ScoringResources(sandbox, gateway, settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Calls that are under way in other threads return soon, with errors."""
        self._resources.close()

    def score(
        self,
        task: Task,
        spec: LibrarySpec,
        environment: Environment,
        files: Files,
        trial: str,
        keep: Scoring | None = None,
    ) -> Scoring:
        """Never raises for a script's or a scorer's fault. Measures in `keep` without an error are reused."""
        settings = self._resources.settings
        script = find_script(task, files, settings.external_code) or task.file
        submission = Submission(self._resources, task, spec, environment, files, script, trial)
        kept = {name: m for name, m in keep.measures.items() if m.error is None} if keep else {}
        if keep and "run" in kept:
            submission.script_model = keep.script_model
        if keep and kept:
            submission.earlier_deprecations = keep.deprecations
        names = [name for name in METRICS if name in task.metrics]
        # `api` comes last, because it reads what the others have executed.
        for name in sorted(names, key=lambda name: name == "api"):
            submission.measures[name] = kept.get(name) or self._measure(name, submission)

        measures = {name: submission.measures[name] for name in names}
        misuses, missing = (keep.misuses, keep.missing_symbols) if keep and "api" in kept else ((), ())
        deprecations = submission.earlier_deprecations
        with suppress(Exception):  # the api metric reports the same fault
            deprecations = submission.deprecations
            if "api" in measures and "api" not in kept:
                misuses, missing = submission.findings.misuses, submission.missing
        if deprecations:
            deprecations = tuple(
                one.model_copy(update={"message": self._storable(one.message, 500)}) for one in deprecations
            )
        needed = keep.needed_symbols if keep else ()
        with suppress(Exception):  # it only feeds advice, and the api metric reports the same fault
            needed = needed or needed_symbols(submission)
        return Scoring(
            time=datetime.now(UTC),
            measures=measures,
            passed=False
            if deprecations and submission.fails_on_deprecated
            else passed(measures, settings.pass_on),
            misuses=misuses,
            deprecations=deprecations,
            missing_symbols=missing,
            needed_symbols=needed,
            script_model=submission.script_model,
            judge=settings.judge if "judge" in task.metrics else None,
            as_of=settings.as_of,
            packages_digest=environment.digest,
        )

    def fault_of_the_checks(self, task: Task, spec: LibrarySpec, environment: Environment) -> str | None:
        """Why no solution could pass the task's checks or commands, with the fix."""
        submission = Submission(self._resources, task, spec, environment, {}, task.file, task.id)
        try:
            with submission.serving():
                fault = submission.defect_of_the_checks() if "behaviour" in task.metrics else None
            with submission.serving():
                fault = fault or (fault_of_the_commands(submission) if task.commands else None)
            if fault or not task.has_reference:
                return fault
            reference = submission.control(task.reference)
            return self._missing_package(reference) or self._unreached_requirement(reference)
        except ScoringError as error:
            return f"its checks cannot be run: {error}. Check the library's requirements in suite.yaml"

    def _missing_package(self, reference: Submission) -> str | None:
        """Say so if the reference does not import, although the library has all that it uses."""
        if "import" not in reference.task.metrics:
            return None
        imported = self._measure("import", reference)
        if (
            imported.value != 0
            or reference.ecosystem.check_api(reference.solution, self._resources.pool).misuses
        ):
            return None
        cause = imported.failure.message if imported.failure else imported.evidence
        return (
            f"its reference solution does not import ({cause}). "
            "Add the package to the library's requirements in suite.yaml, or correct the reference"
        )

    def _unreached_requirement(self, reference: Submission) -> str | None:
        """Right code would fail if the checks do not reach even the reference's use of a required symbol."""
        task = reference.task
        if not (task.api.require and {"api", "behaviour"} <= set(task.metrics)):
            return None
        for name in (name for name in _BEFORE_API if name in task.metrics):
            reference.measures[name] = self._measure(name, reference)
        self._measure("api", reference)
        if not reference.missing:
            return None
        return (
            f"it requires {reference.missing[0]}, which its reference solution does not use while it is "
            "checked. Add a check that reaches it, or correct `require`"
        )

    def _measure(self, name: Metric, submission: Submission) -> Measure:
        try:
            lack = name != "judge" and submission.nothing_to_score
            metric = import_module(f"orchestrator.scoring.metrics.{METRICS[name].module}")
            if lack:
                return Measure(value=0, evidence=lack)
            with submission.serving():
                measure: Measure = metric.measure(submission)
            if measure.value is not None and not 0 <= measure.value <= POINTS[name]:
                raise ScoringError(f"{measure.value} is not from 0 to {POINTS[name]}", measure.evidence)
        except ScoringError as fault:
            measure = Measure(error=str(fault), evidence=fault.evidence, provider=fault.provider)
        except Exception as error:
            log.exception("%s: the metric %s failed", submission.trial, name)
            measure = Measure(error=f"the scorer failed: {type(error).__name__}: {error}")
        packages = str(submission.environment.site_packages)

        def stored(text: str, size: int = 1_000) -> str:
            # Reports are published, and a traceback would show where the user's home is.
            return self._storable(text.replace(packages, "site-packages"), size)

        if failure := measure.failure:
            frames = tuple(
                (stored(file), line) for file, line in failure.frames if file in submission.written
            )
            texts = {key: stored(text) for key, text in failure if isinstance(text, str)}
            failure = failure.model_copy(update={**texts, "frames": frames})
        error_text, evidence = measure.error and stored(measure.error), stored(measure.evidence, MAX_EVIDENCE)
        return measure.model_copy(update={"error": error_text, "evidence": evidence, "failure": failure})

    def _storable(self, text: str, size: int) -> str:
        text = redact(text, self._resources.gateway.providers.secrets)
        text = _COLOURS.sub("", text).encode(errors="replace").decode()
        return text if len(text) <= size else f"{text[: size // 2 - 4]}\n[...]\n{text[4 - size // 2 :]}"


def passed(measures: dict[Metric, Measure], pass_on: tuple[Metric, ...]) -> bool | None:
    """Whether every metric that counts has full points. None while one is unknown and none has failed."""
    counted = [name for name in measures if (name in pass_on if pass_on else name != "judge")]
    values = [(measures[name].value, POINTS[name]) for name in counted]
    if any(value is not None and value < full for value, full in values):
        return False
    return True if values and all(value is not None for value, _ in values) else None
