"""What a run folder holds, as types. Changing the meaning of a field takes a new `FORMAT_VERSION`."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from assistants.transcript import Tokens
from orchestrator.store.conditions import ScoringConditions
from prompts.metrics import METRICS
from prompts.suite import Metric

FORMAT_VERSION = 1

Status = Literal["completed", "crashed", "timeout", "turn_limit", "infra_error", "context_error"]
ERRORS: tuple[Status, ...] = ("infra_error", "context_error")
"""Ours or the provider's doing: retried, listed, and left out of every mean."""
ContextCheck = Literal["verified", "reported", "unchecked", "failed"]
Purpose = Literal["study", "check", "doctor", "docs edit", "writing", "screening"]
"""What a run is for. Only a study is meant by `latest`."""

POINTS: dict[Metric, float] = {name: metric.points for name, metric in METRICS.items()}
"""The most that each metric gives."""
STUDY_METRICS: tuple[Metric, ...] = tuple(name for name, metric in METRICS.items() if metric.in_total)
"""The metrics that add up to a script's total, as in the 2025 study."""


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, populate_by_name=True, allow_inf_nan=False)


class Trial(Record):
    """A planned trial: pair × task × repetition."""

    trial: str
    pair: str
    assistant: str
    context: str
    model: str
    task: str
    rep: int
    library: str
    library_class: str | None = Field(None, alias="class")
    inputs_digest: str = ""
    """Covers everything that the trial could have seen."""


class TrialRecord(Trial):
    """`trial.json`: how a trial went, before any scoring."""

    status: Status
    detail: str = ""
    commit: str | None = None
    context_check: ContextCheck = "unchecked"
    context_share: float | None = None
    context_calls: int = 0
    """Calls to the context's tools, and reads of its files."""
    context_calls_succeeded: int = 0
    context_used: bool | None = None
    """Adoption. True for stuffed text, which cannot be ignored; None when there was nothing to use."""
    pages_read: tuple[str, ...] = ()
    """Pages of the corpus that reached the assistant, in order."""
    models_served: tuple[str, ...] = ()
    turns: int | None = None
    """The requests that the assistant made of its model. None where no gateway counted them."""
    compactions: int = 0
    tokens: Tokens | None = None
    cost_usd: float | None = None
    """As billed."""
    cold_cost_usd: float | None = None
    """As if the trial had begun with nothing in the provider's cache."""
    started: datetime | None = None
    seconds: float | None = None
    estimated: bool = False
    """A reply broke off, so tokens and cost are partly our own count."""
    attempt: int = 1
    manual: bool = False
    reused_from: str | None = None
    """The run that this trial was taken over from, because nothing that it could see had changed."""
    left_out: tuple[str, ...] = ()
    """What the workspace held and the commit does not, each with the reason."""
    deleted: tuple[str, ...] | None = None
    """The starter's files that the trial removed. None if the commit alone is the whole workspace."""
    executable: tuple[str, ...] = ()
    """The committed files that have the executable bit."""


class Misuse(Record):
    """A use of API that the installed library does not have."""

    symbol: str
    """Dotted, as the script resolved it: `langgraph.graph.ToolNode`, or `polars.scan_csv(sep=)`."""
    kind: Literal["module", "name", "attribute", "keyword", "forbidden"]
    line: int
    file: str = ""
    nearest: str | None = None
    """The real name that is closest."""


class Deprecation(Record):
    """A use of API that the library has marked as deprecated."""

    message: str
    """The library's own warning."""
    symbol: str | None = None
    """Dotted, where it is known."""
    file: str = ""
    line: int | None = None


class Failure(Record):
    """The first check or command that failed, or the exception that ended the script."""

    check: str = ""
    """The check's name, such as `test_it.py::test_count`, or the command. Empty for the script's own run."""
    type: str = ""
    """The exception's class, such as `AssertionError`. Empty if there was none, as after a time-out."""
    message: str = ""
    frames: tuple[tuple[str, int], ...] = ()
    """The trial's files and lines that a Python exception passed through, the innermost last."""
    from_system: bool = False
    """An error of the operating system led to it, such as a missing file or no network."""

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.type, self.message.strip().partition("\n")[0]]))[:300]

    @property
    def was_stopped(self) -> bool:
        """Whether the script or its checks ran out of time or memory, or were killed."""
        return bool(self.message) and not (self.check or self.type or self.message.startswith("exited with"))


class Measure(Record):
    """One metric of one trial. With neither a value nor an error, it was not measured."""

    value: float | None = None
    error: str | None = None
    """Why the scorer failed. That is ours or the provider's doing, and is never a 0."""
    provider: Literal["transient", "lasting"] | None = None
    """With an error that was the provider's: whether waiting can help."""
    evidence: str = ""
    failure: Failure | None = None
    """Why `import`, `run`, `behaviour` or `commands` is 0."""

    @property
    def reason(self) -> str:
        """Why it lacks points, in a line."""
        return str(self.failure or "") or self.evidence.strip().rpartition("\n")[2].strip()[:300]


class Scoring(Record):
    """`scores/N.json`: one scoring of a trial's committed files."""

    time: datetime
    measures: dict[Metric, Measure]
    passed: bool | None
    """None while an error leaves it open."""
    misuses: tuple[Misuse, ...] = ()
    deprecations: tuple[Deprecation, ...] | None = None
    """None if they were not looked for."""
    missing_symbols: tuple[str, ...] = ()
    """Symbols that the task requires and the script does not use."""
    needed_symbols: tuple[str, ...] = ()
    """The library's symbols that the task requires, or else those that its reference solution uses."""
    script_model: str | None = None
    """What answered the script's calls: `stand-in`, or the live model that stood in for the named one."""
    judge: str | None = None
    as_of: date | None = None
    packages_digest: str = ""
    conditions: ScoringConditions | None = None
    """None until it is stored. Every scoring that a `RunFolder` gives has them."""

    @property
    def losses(self) -> dict[Metric, Measure]:
        """The measures that lack full points, the judge's aside."""
        return {
            metric: measure
            for metric, measure in self.measures.items()
            if metric != "judge" and (measure.value is None or measure.value < POINTS[metric])
        }

    @property
    def failure(self) -> Failure | None:
        return next((measure.failure for measure in self.losses.values() if measure.failure), None)

    @property
    def why_failed(self) -> str:
        """The first check that failed and its exception, or else what the first lost metric says."""
        if (failure := self.failure) and str(failure):
            return f"{failure.check}: {failure}".removeprefix(": ")
        return next((measure.reason for measure in self.losses.values() if measure.value is not None), "")

    @property
    def rebuilt(self) -> tuple[str, ...]:
        """The required features that the code did without, if it fails for nothing else."""
        works = "behaviour" in self.measures and self.losses.keys() == {"api"} and not self.misuses
        return self.missing_symbols if works and self.passed is False else ()

    @property
    def errors(self) -> dict[Metric, str]:
        return {
            metric: measure.error for metric, measure in self.measures.items() if measure.error is not None
        }


class Result(TrialRecord):
    """A line of `results.jsonl`: a trial with its latest scoring."""

    scores: dict[Metric, float | None] = {}
    score_errors: dict[Metric, str] = {}
    passed: bool | None = None
    misuses: tuple[Misuse, ...] = ()
    deprecations: tuple[Deprecation, ...] | None = None
    script_model: str | None = None
    rebuilt: tuple[str, ...] = ()

    @classmethod
    def of(cls, record: TrialRecord, scoring: Scoring | None) -> "Result":
        if scoring is None:
            return cls(**dict(record))
        return cls(
            **dict(record),
            scores={metric: measure.value for metric, measure in scoring.measures.items()},
            score_errors=scoring.errors,
            passed=scoring.passed,
            misuses=scoring.misuses,
            deprecations=scoring.deprecations,
            script_model=scoring.script_model,
            rebuilt=scoring.rebuilt,
        )


class LibraryRecord(Record):
    version: str
    packages_digest: str
    corpus: str | None = None
    """The corpus's digest, if a context needed one."""
    docs: str | None = None
    """Where the corpus came from."""
    task_packages: dict[str, str] = {}
    """By task, the digest of the environment of each that has its own."""


class CheckSettings(Record):
    """What `check` was asked, so that `resume` can finish it."""

    baseline_path: str = ""
    margin: float = 0.1
    fail_if_inconclusive: bool = False
    baseline_trials: tuple[str, ...] = ()
    """The trials to run or to score in the baseline first."""
    left_out: tuple[str, ...] = ()
    """The trials that the baseline lacks and that could not see the change."""


class ScreenedOut(Record):
    """The suite's tasks that a study left out because of their screening."""

    known: tuple[str, ...] = ()
    unsolved: tuple[str, ...] = ()

    def sentence(self, kept: int) -> str:
        unsolved = f" and failed {len(self.unsolved)} even with the docs" if self.unsolved else ""
        total = kept + len(self.known) + len(self.unsolved)
        return f"Of {total} tasks the model knew {len(self.known)}{unsolved}; this is about the other {kept}."


class Meta(Record):
    """`meta.json`: what the run was made with."""

    format_version: int = FORMAT_VERSION
    name: str
    created: datetime
    version: str
    commit: str | None = None
    purpose: Purpose = "study"
    origin: Literal["run", "folder"] = "run"
    """`folder` for code that was made elsewhere and only scored here."""
    assistants: dict[str, str] = {}
    """Each assistant's version."""
    models: tuple[str, ...] = ()
    stand_in: bool = False
    """Whether any pair's model was the stand-in."""
    libraries: dict[str, LibraryRecord] = {}
    tasks: dict[str, str] = {}
    """Each task's digest."""
    files: dict[str, str] = {}
    """The digest of each file of the user's that an assistant or a context is made of."""
    settings: dict[str, str] = {}
    """The digest of each of the study's settings that may not change while the run is unfinished."""
    study_file: str | None = None
    study_file_settings: dict[str, str] = {}
    """The same, as the user's study file had them."""
    baseline: str | None = None
    """For a run that reuses the trials of another: that run's name, and when it was created."""
    check: CheckSettings = CheckSettings()
    """Used only by a run whose purpose is `check`."""
    endpoints: dict[str, str] = {}
    """By pair, a digest of the address that its model was reached at. Empty for the provider's own."""
    screened_out: ScreenedOut | None = None
    live_scripts: bool = False
    """Whether the scripts' calls go to a real model."""
    sandbox: str = "none"
    seed: int = 0
    notes: tuple[str, ...] = ()
    """Warnings that a reader of the results should see."""
