"""Read a run folder. `writer.py` is what changes one."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from assistants.transcript import EVENT, Event
from branches.repository import Repository
from contexts.attachment import Attachment
from contexts.corpus.pages import Corpus
from orchestrator.errors import BadInput
from orchestrator.spend import Spend
from orchestrator.store.conditions import (
    SCORING_RULES,
    ScoringConditions,
    TrialConditions,
    differences,
    digest,
    trial_settings,
)
from orchestrator.store.migration import current_contexts, current_meta, current_scoring
from orchestrator.store.records import FORMAT_VERSION, Meta, Purpose, Result, Scoring, Trial, TrialRecord
from orchestrator.store.renaming import FOLDER, Renaming, with_real_names
from orchestrator.store.spend_log import SpendLog
from orchestrator.study import Declaration, Study
from prompts.files import Executable, Files
from prompts.loader import load_suite
from prompts.suite import Suite
from prompts.yaml_file import unknown

RUNS = Path("runs")
TRANSCRIPT = "transcript.jsonl"
RECORDING = "recording.jsonl"
NOT_NEEDED = "not_needed.txt"
PAUSED = "paused.txt"

Stored = TypeVar("Stored", bound=BaseModel)
Line = TypeVar("Line")


def stored_runs(runs_dir: Path = RUNS) -> list["RunFolder"]:
    """Oldest first. A folder that cannot be opened does not hide the others."""
    runs = []
    for path in runs_dir.glob("[!.]*/meta.json"):
        try:
            runs.append(RunFolder(path.parent))
        except BadInput:
            continue
    return sorted(runs, key=lambda run: run.meta.created)


def find_run(
    name: str | Path, runs_dir: Path = RUNS, purposes: Sequence[Purpose] = ("study",)
) -> "RunFolder":
    """Open a run by its name or its path. `latest` is the newest that has one of these purposes."""
    for path in (runs_dir / name, Path(name)):
        if (path / "meta.json").is_file():
            return RunFolder(path)
    runs = stored_runs(runs_dir)
    if Path(name).is_dir():
        raise BadInput(f"{name} is not a run: it has no meta.json. Name a folder such as {runs_dir}/NAME.")
    if not runs:
        raise BadInput(f'there is no run "{name}", and {runs_dir}/ holds none. Give its path, or --runs-dir.')
    if str(name) == "latest":
        if meant := [run for run in runs if run.meta.purpose in purposes]:
            return meant[-1]
        others = ", ".join(run.path.name for run in runs[-3:])
        raise BadInput(f'"latest" means the latest study, and {runs_dir}/ holds none. Name a run: {others}.')
    raise BadInput(unknown("run", str(name), (run.path.name for run in runs)))


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            version = json.loads((path / "meta.json").read_bytes())["format_version"]
        except (OSError, ValueError, KeyError, TypeError):
            raise BadInput(f"{path / 'meta.json'} is missing or damaged. Restore it from a copy.") from None
        if version != FORMAT_VERSION:
            raise BadInput(
                f"{path} has format {version}, which is newer than this program. Upgrade orchestrate."
            )
        self.meta = current_meta(_load(Meta, path / "meta.json"))
        self.repository = Repository(path / "repo")
        self._corpora: dict[str, Corpus] = {}
        self._study_scorings: dict[str, ScoringConditions] = {}

    @property
    def id(self) -> str:
        """Stays the same when the folder is moved, renamed or copied."""
        return digest(f"{self.meta.created.isoformat()} {self.meta.name}")[:12]

    @cached_property
    def study(self) -> Study:
        return Study.from_file(self.path / "study.yaml")

    @property
    def contexts(self) -> tuple[Declaration, ...]:
        """The study's contexts, with the options that build them again as they were."""
        return current_contexts(self.study)

    @cached_property
    def suite(self) -> Suite:
        """The suite as it was when the run began."""
        return load_suite((self.path / "inputs" / "suite").absolute(), self.study.parameters)

    @cached_property
    def renamings(self) -> list[Renaming]:
        """One for each library, if the run is disguised."""
        return [_load(Renaming, path) for path in sorted(self._disguise.glob("*.json"))]

    @property
    def _disguise(self) -> Path:
        return self.path.absolute() / "inputs" / "suite" / FOLDER

    def with_real_names(self, text: str) -> str:
        """A report's text with the names that a disguise replaced."""
        return with_real_names(text, self.renamings)

    @cached_property
    def plan(self) -> list[Trial]:
        """Every trial, in the order in which they are started."""
        return _load_lines(Trial.model_validate_json, self.path / "inputs" / "plan.jsonl")

    @cached_property
    def not_needed(self) -> frozenset[str]:
        """The planned trials that were left out, because the answer was settled without them."""
        listed = _load_lines(bytes.decode, self.path / NOT_NEEDED)
        return frozenset(trial for trial in listed if not self.finished(trial))

    @property
    def paused_because(self) -> str | None:
        """None if the last attempt at the run ended, was interrupted or is still going."""
        path = self.path / PAUSED
        return path.read_text("utf-8", errors="replace").strip() if path.exists() else None

    @property
    def needed(self) -> list[Trial]:
        return [trial for trial in self.plan if trial.trial not in self.not_needed]

    @cached_property
    def planned(self) -> dict[str, Trial]:
        """The plan, by each trial's name."""
        return {trial.trial: trial for trial in self.plan}

    @cached_property
    def pairs(self) -> frozenset[str]:
        return frozenset(trial.pair for trial in self.plan)

    @cached_property
    def conditions(self) -> TrialConditions:
        study, libraries = self.study, self.meta.libraries
        attached = {(trial.context, trial.library) for trial in self.plan}
        return TrialConditions(
            library_versions={name: library.version for name, library in libraries.items()},
            packages={name: library.packages_digest for name, library in libraries.items()}
            | {f"{n}/{task}": own for n in libraries for task, own in libraries[n].task_packages.items()},
            docs={name: library.corpus for name, library in libraries.items() if library.corpus},
            assistant_versions=self.meta.assistants,
            models={trial.pair: trial.model for trial in self.plan},
            limits={model: digest(str(study.limits.get(model))) for model in self.meta.models},
            settings={name: str(value) for name, value in trial_settings(study).items()}
            | {"disguise": str(study.disguise)},
            assistants={
                entry.name: digest(json.dumps(entry.model_dump(mode="json"), sort_keys=True))
                for entry in study.assistants
            },
            contexts={
                " for ".join(key): made.digest for key in sorted(attached) if (made := self.attachment(*key))
            },
            tasks=self.meta.tasks,
            files=self.meta.files,
        )

    def study_scoring(self, trial: Trial) -> ScoringConditions:
        """How the run's own study has a trial scored."""
        if trial.task not in self._study_scorings:
            task, library = self.suite.tasks.get(trial.task), self.meta.libraries[trial.library]
            packages = library.task_packages.get(trial.task, library.packages_digest)
            self._study_scorings[trial.task] = (
                ScoringConditions.of(self.study, task, packages, live_scripts=self.meta.live_scripts)
                if task
                else ScoringConditions(rules=SCORING_RULES)
            )
        return self._study_scorings[trial.task]

    def scoring_under(self, trial: Trial, wanted: ScoringConditions) -> Scoring | None:
        """The trial's latest scoring under these conditions."""
        scorings = reversed(self.scorings(trial.trial))
        return next((s for s in scorings if s.conditions and not differences(s.conditions, wanted)), None)

    def packages(self, name: str) -> tuple[str, list[str]]:
        """The Python or Node version and the packages of a library's environment, or of a task's own."""
        header, *lines = (self.path / "inputs" / "packages" / f"{name}.txt").read_text("utf-8").splitlines()
        for index, line in enumerate(lines):
            # The run's own copy of a disguised library outlives the cache that it was installed from.
            path = Path(line.split(" ", 3)[-1])
            if path.suffix == ".whl" and (own := self._disguise / path.name).is_file():
                lines[index] = line.replace(str(path), str(own))
        return header.split()[-1], lines

    def corpus(self, library: str, context: str | None = None) -> Corpus | None:
        """The study's docs of the library, unless the context has its own."""
        digest = self.meta.libraries[library].corpus if library in self.meta.libraries else None
        if context and (attachment := self.attachment(context, library)):
            digest = attachment.corpus or digest
        if digest and digest not in self._corpora:
            self._corpora[digest] = _load(Corpus, self.path / "inputs" / "corpora" / f"{digest}.json")
        return self._corpora[digest] if digest else None

    def attachment(self, context: str, library: str) -> Attachment | None:
        """None for code that was made elsewhere."""
        path = self.path / "inputs" / "attachments" / context / f"{library}.json"
        return _load(Attachment, path) if path.exists() else None

    def trial_path(self, trial: str) -> Path:
        path = self.path / "trials" / trial
        if trial.startswith("/") or ".." in trial.split("/"):
            raise BadInput(f'"{trial}" is not a trial. A trial is named PAIR/TASK/REP.')
        return path

    def finished(self, trial: str) -> bool:
        return (self.trial_path(trial) / "trial.json").exists()

    def attempts(self, trial: str) -> list[Path]:
        """The folders of the tries that errored or were cut off, oldest first."""
        return _numbered(self.trial_path(trial) / "attempts")

    def record(self, trial: str) -> TrialRecord | None:
        """The finished trial, or else its last error, or None if it has not been run."""
        folder = self._recorded(trial)
        return _load(TrialRecord, folder / "trial.json") if folder else None

    def records(self) -> Iterator[TrialRecord]:
        """By pair, task and repetition."""
        for trial in sorted(self.plan, key=lambda trial: (trial.pair, trial.task, trial.rep)):
            if record := self.record(trial.trial):
                yield record

    def scorings(self, trial: str) -> list[Scoring]:
        """Oldest first."""
        return [self._scoring(trial, path) for path in _numbered(self.trial_path(trial) / "scores")]

    def scoring(self, trial: str) -> Scoring | None:
        paths = _numbered(self.trial_path(trial) / "scores")
        return self._scoring(trial, paths[-1]) if paths else None

    def _scoring(self, trial: str, path: Path) -> Scoring:
        return current_scoring(_load(Scoring, path), lambda: self.study_scoring(self.planned[trial]))

    def results(self) -> list[Result]:
        """One for each trial that has a record. A planned trial that has none was not run."""
        return [Result.of(record, self.scoring(record.trial)) for record in self.records()]

    def transcript(self, trial: str) -> list[Event]:
        return _load_lines(EVENT.validate_json, self.trial_file(trial, TRANSCRIPT))

    def trial_file(self, trial: str, name: str) -> Path:
        """A file of the try that `record` describes."""
        return (self._recorded(trial) or self.trial_path(trial)) / name

    def files(self, record: TrialRecord) -> Files:
        """What the trial committed. For a project task, that is only what it changed or added."""
        return self.files_of([record]).get(record.trial, {})

    def workspace(self, record: TrialRecord) -> Files:
        """The whole tree that the trial left."""
        files = self.files(record)
        files |= {name: Executable(files[name]) for name in record.executable if name in files}
        if record.deleted is None:
            return files
        starter, deleted = self.suite.tasks[record.task].starter, set(record.deleted)
        return {name: starter[name] for name in starter if name not in deleted} | files

    def files_of(self, records: Sequence[TrialRecord]) -> dict[str, Files]:
        return self.repository.files_of({record.trial: record.commit for record in records if record.commit})

    def spend(self) -> list[Spend]:
        return SpendLog(self.path).read()

    def _recorded(self, trial: str) -> Path | None:
        if self.finished(trial):
            return self.trial_path(trial)
        return next((path for path in reversed(self.attempts(trial)) if (path / "trial.json").exists()), None)


def _numbered(folder: Path) -> list[Path]:
    paths = [path for path in folder.iterdir() if path.stem.isdigit()] if folder.is_dir() else []
    return sorted(paths, key=lambda path: int(path.stem))


def _load_lines(parse: Callable[[bytes], Line], path: Path) -> list[Line]:
    """The whole lines of a file that is appended to. A crash can leave the last one unfinished."""
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    try:
        return [parse(line) for line in lines if line.strip()]
    except ValidationError:
        raise BadInput(f"{path} is damaged. Restore it from a copy of the run.") from None


def _load(kind: type[Stored], path: Path) -> Stored:
    try:
        return kind.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        raise BadInput(f"{path} is missing or damaged. Restore it from a copy of the run.") from None
