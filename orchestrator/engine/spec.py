"""The inputs and outputs of a trial or a scoring, as plain data that can be sent to a worker."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from contexts.attachment import Attachment
from orchestrator.ecosystems.environments import environment_digest
from orchestrator.gateway.playback import Divergence
from orchestrator.sandbox.environment import Environment
from orchestrator.store.conditions import ScoringConditions
from orchestrator.store.records import Scoring, Trial, TrialRecord
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Declaration, ModelLimits, Study
from prompts.files import Files
from prompts.suite import LibrarySpec, Task

SERVER_REPLIES = "context-replies.jsonl"


@dataclass(frozen=True)
class Packages:
    """An environment, identified by its installed packages."""

    runtime: str
    lines: tuple[str, ...]

    @classmethod
    def of(cls, environment: Environment) -> "Packages":
        return cls(environment.runtime, environment.packages)

    @property
    def digest(self) -> str:
        return environment_digest(self.runtime, self.lines)


@dataclass(frozen=True)
class RecordedReplies:
    """What an earlier try was answered, by the model and by outside servers."""

    model: bytes
    servers: bytes


@dataclass(frozen=True)
class TrialSpec:
    trial: Trial
    attempt: int
    assistant: Declaration
    attachment: Attachment
    task: Task
    packages: Packages
    timeout: float
    max_turns: int
    hosts: tuple[str, ...]
    playback: RecordedReplies | None = None
    limits: ModelLimits | None = None


@dataclass(frozen=True)
class ScoreSpec:
    trial: str
    task: Task
    library: LibrarySpec
    packages: Packages
    files: Files
    keep: Scoring | None = None
    """An earlier scoring, of which only the errors are measured again."""
    conditions: ScoringConditions | None = None
    """Stored with the scoring."""


@dataclass(frozen=True)
class Retry:
    """What to do about a trial that ended in an error."""

    tries: int = 3
    """How often it is worth trying in all."""
    pause: bool = False
    """When those tries are used up, no other trial can do better, so the run pauses."""
    wait: float | None = None
    """The provider is in trouble, and all trials should wait this many seconds at least."""


@dataclass(frozen=True)
class TrialOutcome:
    record: TrialRecord
    retry: Retry = field(default_factory=Retry)
    divergence: Divergence | None = None
    """Under playback, the first turn that differed from the recording."""


@dataclass
class Sink:
    """Where a trial's output goes. Either function may raise OSError. By default, nothing is stored."""

    append: Callable[[str, bytes], None] = lambda name, content: None
    finish: Callable[[TrialRecord, Files], TrialRecord] = lambda record, files: record
    files: Files = field(default_factory=dict)
    """What the trial wrote, once it is saved."""

    def save(self, record: TrialRecord, files: Files) -> TrialRecord:
        self.files = files
        return self.finish(record, files)


class Stopped(Exception):
    """This try was cancelled because the run is ending, and is not recorded."""


class Runner(Protocol):
    """Runs trials and scorings for several threads at once: here, or on a cluster."""

    def run(self, spec: TrialSpec, sink: Sink) -> TrialOutcome: ...

    def score(self, spec: ScoreSpec) -> Scoring: ...

    def stop(self) -> None:
        """Make the calls that are under way raise Stopped soon."""


def declared_assistant(study: Study, trial: Trial) -> Declaration:
    """One name can be declared twice, with different models."""
    named = (entry for entry in study.assistants if entry.name == trial.assistant)
    return next(entry for entry in named if entry.options.get("model") in (None, trial.model))


class Specs:
    """Makes specs from a run's frozen inputs alone, so that a first try, a resume and a rerun are alike."""

    def __init__(self, run: RunFolder) -> None:
        self._run = run

    @cached_property
    def attachments(self) -> dict[tuple[str, str], Attachment]:
        """By context and library."""
        keys = {(trial.context, trial.library) for trial in self._run.plan}
        return {key: attachment for key in sorted(keys) if (attachment := self._run.attachment(*key))}

    @cached_property
    def packages(self) -> dict[str, Packages]:
        """By library, and by `Suite.environment_name`."""
        libraries = self._run.meta.libraries
        own = [f"{name}/{task}" for name, library in libraries.items() for task in library.task_packages]
        recorded = {name: self._run.packages(name) for name in (*libraries, *own)}
        return {name: Packages(runtime, tuple(lines)) for name, (runtime, lines) in recorded.items()}

    def packages_of(self, trial: Trial) -> Packages:
        return self.packages.get(f"{trial.library}/{trial.task}") or self.packages[trial.library]

    def trial(self, trial: Trial, attempt: int, playback: RecordedReplies | None = None) -> TrialSpec:
        study = self._run.study
        return TrialSpec(
            trial=trial,
            attempt=attempt,
            assistant=declared_assistant(study, trial),
            attachment=self.attachments[trial.context, trial.library],
            task=self._run.suite.tasks[trial.task],
            packages=self.packages_of(trial),
            timeout=study.timeout,
            max_turns=study.max_turns,
            hosts=study.allow_hosts,
            playback=playback,
            limits=study.limits.get(trial.model),
        )

    def scoring(self, record: TrialRecord) -> ScoreSpec:
        suite = self._run.suite
        task, library = suite.tasks[record.task], suite.libraries[record.library]
        files, conditions = self._run.workspace(record), self._run.study_scoring(record)
        keep = self._run.scoring_under(record, conditions)
        return ScoreSpec(record.trial, task, library, self.packages_of(record), files, keep, conditions)
