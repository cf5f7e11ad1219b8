"""Create and write run folders, so that a run can be resumed after a crash at any step."""

import base64
import itertools
import json
import os
import re
import shutil
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from branches.repository import Repository
from contexts.attachment import Attachment
from contexts.corpus.pages import Corpus
from orchestrator.cache import cache_folder, write_atomically
from orchestrator.errors import BadInput
from orchestrator.log import log
from orchestrator.spend import STAND_IN, STAND_IN_NOTICE
from orchestrator.store.records import ERRORS, Meta, Scoring, Trial, TrialRecord
from orchestrator.store.run_folder import NOT_NEEDED, PAUSED, RunFolder
from orchestrator.store.spend_log import SpendLog
from orchestrator.study import Study
from orchestrator.temporary import TemporaryFolder
from prompts.files import Files, save_files
from prompts.suite import Suite

_UNSAVED = "unsaved.json"


@dataclass(frozen=True)
class Inputs:
    """All that is frozen before the first trial."""

    meta: Meta
    study: Study
    suite: Suite
    plan: Sequence[Trial]
    packages: Mapping[str, tuple[str, Sequence[str]]] = field(default_factory=dict)
    """By environment: its Python or Node version and its packages."""
    corpora: Sequence[Corpus] = ()
    attachments: Mapping[tuple[str, str], Attachment] = field(default_factory=dict)
    """By context and library."""


def check_free(path: Path) -> None:
    """Refuse a folder for a new run that is taken or cannot be written."""
    if path.is_file() or (path.is_dir() and any(path.iterdir())):
        resume = f", or continue it with: orchestrate resume {path}" if (path / "meta.json").exists() else "."
        raise BadInput(f"{path} already exists. Choose another --run-name{resume}")
    parent = next(parent for parent in path.absolute().parents if parent.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise BadInput(f"cannot make a folder in {parent}. Choose another --runs-dir.")


def check_run_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w. +-]{0,99}", name) or name == "latest":
        raise BadInput(
            f'"{name}" cannot name a run. Use letters, digits, dots and hyphens, and not "latest".'
        )
    return name


def new_run_path(runs_dir: Path, name: str | None) -> Path:
    """Where a new run goes. Without a name, it is named by the time."""
    if name is not None:
        return runs_dir / check_run_name(name)
    # A run's folder appears only after its preparation, so the names of this second are noted in the cache.
    notes = cache_folder() / "run-names"
    with suppress(OSError), FileLock(notes.with_suffix(".lock")):
        stamp = time.strftime("%Y%m%d-%H%M%S")
        taken = (
            [line for line in notes.read_bytes().split(b"\0") if stamp.encode() in line]
            if notes.exists()
            else []
        )
        path = _unused_path(runs_dir, stamp, taken)
        notes.write_bytes(b"\0".join([*taken, bytes(path.resolve())]))
        return path
    return _unused_path(runs_dir, time.strftime("%Y%m%d-%H%M%S"), [])


def _unused_path(runs_dir: Path, stamp: str, taken: Sequence[bytes]) -> Path:
    paths = (runs_dir / (stamp if number == 1 else f"{stamp}-{number}") for number in itertools.count(1))
    return next(path for path in paths if not path.exists() and bytes(path.resolve()) not in taken)


def create_run(path: Path, inputs: Inputs) -> RunFolder:
    """The folder appears whole or not at all."""
    check_free(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryFolder(path.parent, ".new-") as scratch:
        draft = Path(scratch, "run")
        save_files(draft, dict(_input_files(inputs)))
        about = f"# {inputs.meta.name}\n\nWhat each trial wrote, as experiments/PAIR/TASK/REP/.\n"
        Repository.create(draft / "repo", about + (f"\n{STAND_IN_NOTICE}\n" if inputs.meta.stand_in else ""))
        check_free(path)
        draft.rename(path)
    return RunFolder(path)


def copy_run(run: RunFolder, path: Path) -> RunFolder:
    check_free(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing(run), TemporaryFolder(path.parent, ".new-") as scratch:
        draft = Path(shutil.copytree(run.path, Path(scratch, "run"), symlinks=True))
        meta = run.meta.model_copy(update={"name": path.name, "created": datetime.now(UTC)})
        (draft / "meta.json").write_bytes(_document(meta))
        draft.rename(path)
    return RunFolder(path)


def _input_files(inputs: Inputs) -> Iterator[tuple[str, bytes]]:
    yield "meta.json", _document(inputs.meta)
    yield "study.yaml", inputs.study.to_yaml().encode()
    yield "spend.jsonl", b""
    yield "inputs/plan.jsonl", b"".join(map(json_line, inputs.plan))
    for name, content in inputs.suite.files.items():
        yield f"inputs/suite/{name}", content
    for name, (runtime, packages) in inputs.packages.items():
        yield f"inputs/packages/{name}.txt", "\n".join([f"# runtime {runtime}", *packages, ""]).encode()
    for corpus in inputs.corpora:
        yield f"inputs/corpora/{corpus.digest}.json", _document(corpus)
    for (context, library), attachment in inputs.attachments.items():
        yield f"inputs/attachments/{context}/{library}.json", _document(attachment)


@contextmanager
def writing(run: RunFolder) -> Iterator["RunWriter"]:
    """Hold the run's lock, having completed or set aside whatever a crash left half done."""
    log.info("writing %s", run.path, extra={"run": run.path})
    lock = FileLock(run.path / ".lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise BadInput(
            f"another orchestrate is writing {run.path}. Wait for it to end, or stop it."
        ) from None
    try:
        writer = RunWriter(run)
        writer.recover()
        yield writer
    finally:
        lock.release()


class RunWriter:
    """Safe to call from several threads, so long as each trial is in the hands of one."""

    def __init__(self, run: RunFolder) -> None:
        self.run = run
        self._git = threading.Lock()

    def recover(self) -> None:
        self.run.repository.clear_locks()
        SpendLog(self.run.path).recover()
        waiting = sorted((self.run.path / "trials").glob(f"*/*/*/{_UNSAVED}"))
        committed = dict(self.run.repository.trials(self.run.pairs)) if waiting else {}
        for path in waiting:
            stored = json.loads(path.read_bytes())
            record = TrialRecord.model_validate(stored["record"])
            if record.trial in committed:
                self._seal(record, committed[record.trial])
            else:
                self._commit(record, {name: base64.b64decode(text) for name, text in stored["files"].items()})

    def begin(self, trial: str) -> int:
        """Move an earlier try's files aside, and return the new try's number."""
        if self.run.finished(trial):
            raise ValueError(f"{trial} is finished, and is never run again")
        self._set_aside(trial)
        self.run.trial_path(trial).mkdir(parents=True, exist_ok=True)
        return len(self.run.attempts(trial)) + 1

    def append(self, trial: str, name: str, content: bytes) -> None:
        """Add to one of the files of the try that has begun."""
        with (self.run.trial_path(trial) / Path(name).name).open("ab") as file:
            file.write(content)

    def finish(self, record: TrialRecord, files: Files) -> TrialRecord:
        """Commit a try and record it. One that errored goes to `attempts/` with its files instead."""
        folder = self.run.trial_path(record.trial)
        encoded = {name: base64.b64encode(content).decode() for name, content in files.items()}
        if record.status in ERRORS:
            if files:
                write_atomically(folder / "files.json", json.dumps(encoded).encode())
            write_atomically(self._set_aside(record.trial, always=True) / "trial.json", _document(record))
            return record
        # From here on the trial is paid for and safe: `recover` can do the rest from this one file.
        unsaved = {"record": record.model_dump(mode="json"), "files": encoded}
        write_atomically(folder / _UNSAVED, json.dumps(unsaved).encode(), durable=True)
        return self._commit(record, files)

    def add_scoring(self, trial: str, scoring: Scoring) -> None:
        folder = self.run.trial_path(trial) / "scores"
        number = 1 + max((int(path.stem) for path in folder.glob("[0-9]*.json")), default=0)
        write_atomically(folder / f"{number}.json", _document(scoring), durable=True)

    def update_budget(self, budget: float) -> None:
        self.run.study = self.run.study.model_copy(update={"budget": budget})
        write_atomically(self.run.path / "study.yaml", self.run.study.to_yaml().encode(), durable=True)

    def update_not_needed(self, trials: Iterable[Trial]) -> None:
        """Replace the list of trials that are left out. One that is already finished stays in the run."""
        names = [trial.trial for trial in trials if not self.run.finished(trial.trial)]
        if frozenset(names) != self.run.not_needed:
            self.run.not_needed = frozenset(names)
            write_atomically(self.run.path / NOT_NEEDED, "".join(f"{name}\n" for name in names).encode())

    def update_paused(self, reason: str | None) -> None:
        if reason is None:
            (self.run.path / PAUSED).unlink(missing_ok=True)
        else:
            write_atomically(self.run.path / PAUSED, f"{reason}\n".encode(errors="replace"))

    def take_over(self, trial: Trial, other: RunFolder, record: TrialRecord) -> None:
        """Adopt another run's finished trial, without its scores."""
        self.begin(trial.trial)
        for path in other.trial_path(record.trial).iterdir():
            if path.is_file() and path.name not in ("trial.json", _UNSAVED):
                self.append(trial.trial, path.name, path.read_bytes())
        self.finish(record.model_copy(update=dict(trial)), other.files(record))

    def merge(self) -> None:
        with self._git:
            self.run.repository.merge(self.run.pairs)

    def write_results(self) -> None:
        self.write_derived("results.jsonl", b"".join(map(json_line, self.run.results())))

    def write_derived(self, name: str, content: bytes) -> Path:
        """A file that can be rebuilt from the rest, such as a report."""
        write_atomically(self.run.path / name, content)
        return self.run.path / name

    def _commit(self, record: TrialRecord, files: Files) -> TrialRecord:
        model = "the stand-in, which is not a real model" if record.model == STAND_IN else record.model
        message = f"Status: {record.status}\nModel: {model}"
        with self._git:
            commit = self.run.repository.commit(record.pair, record.trial, message, files, record.executable)
        return self._seal(record, commit)

    def _seal(self, record: TrialRecord, commit: str) -> TrialRecord:
        folder = self.run.trial_path(record.trial)
        record = record.model_copy(update={"commit": commit})
        write_atomically(folder / "trial.json", _document(record), durable=True)
        (folder / _UNSAVED).unlink()
        return record

    def _set_aside(self, trial: str, *, always: bool = False) -> Path:
        folder = self.run.trial_path(trial)
        attempt = folder / "attempts" / str(len(self.run.attempts(trial)) + 1)
        leftovers = [path for path in folder.glob("*") if path.name != "attempts"]
        if leftovers or always:
            attempt.mkdir(parents=True)
        for path in leftovers:
            shutil.move(path, attempt)
        return attempt


def json_line(value: BaseModel) -> bytes:
    return value.model_dump_json(by_alias=True).encode() + b"\n"


def _document(value: BaseModel) -> bytes:
    return value.model_dump_json(by_alias=True, indent=1).encode() + b"\n"
