"""Keep the labels that screening gives to tasks, and leave the tasks that need no docs out of a plan."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from assistants.assistant import OWN_DEFAULT
from orchestrator.cache import cache_folder, write_atomically
from orchestrator.ecosystems.environments import suite_environments
from orchestrator.errors import BadInput
from orchestrator.planning.plan import ConfiguredAssistant, Plan
from orchestrator.report.console import say
from orchestrator.spend import STAND_IN
from orchestrator.store.records import ScreenedOut
from prompts.loader import find_suite, shipped_suites

Label = Literal["known", "needs_docs", "unsolved"]
ALL_KNOWN = (
    "To test the docs all the same, rename the library with --disguise, or write tasks on newer features."
)


class Labelled(BaseModel):
    task: str
    digest: str
    """Of the task. An edited task has no label."""
    model: str
    version: str
    """Of the library."""
    label: Label
    pages: str = ""
    """A digest of the docs that the task was tried with."""
    error: str = ""
    """For an unsolved task, how its last try failed."""


class _LabelsFile(BaseModel):
    format_version: Literal[1] = 1
    labels: list[Labelled] = []


def model_of(configured: ConfiguredAssistant) -> str:
    """Name what a label is about. Where the model has no name of its own, the assistant's is added."""
    unnamed = configured.model in (STAND_IN, OWN_DEFAULT)
    return f"{configured.model} ({configured.declared.name})" if unnamed else configured.model


class Labels:
    """The labels of a plan's suite that hold for its tasks and library versions."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self.path = plan, labels_path(plan.study.suite)
        environments, specs = (
            suite_environments(plan.suite, plan.tasks, plan.study.as_of),
            plan.suite.libraries,
        )
        mark = " disguised" * plan.study.disguise
        self.versions = {
            name: environments[name].library(specs[name]).version + mark for name in plan.libraries
        }

    def of(self, model: str) -> dict[str, Labelled]:
        """Return the model's labels by task."""
        current = {(task.id, task.digest, self.versions[task.library]) for task in self._plan.tasks}
        own = (one for one in self._read() if one.model == model)
        return {one.task: one for one in own if (one.task, one.digest, one.version) in current}

    def combined(self) -> dict[str, Label]:
        """Return one label for each task that all of the plan's models were screened on."""
        by_model = [self.of(model) for model in {model_of(one) for one in self._plan.assistants}]
        order: tuple[Label, ...] = ("needs_docs", "unsolved", "known")
        screened = (task.id for task in self._plan.tasks if all(task.id in own for own in by_model))
        return {task: min((own[task].label for own in by_model), key=order.index) for task in screened}

    def add(self, new: Iterable[Labelled]) -> None:
        kept = {(one.task, one.model, one.version): one for one in (*self._read(), *new)}
        content = _LabelsFile(labels=[kept[key] for key in sorted(kept)]).model_dump_json(indent=1)
        write_atomically(self.path, content.encode() + b"\n")

    def _read(self) -> list[Labelled]:
        try:
            text = self.path.read_text("utf-8-sig") if self.path.exists() else "{}"
            return _LabelsFile.model_validate_json(text).labels
        except (ValidationError, UnicodeDecodeError):
            raise BadInput(
                f"{self.path} is damaged, or from a newer release. Restore or delete it."
            ) from None


def labels_path(suite: str) -> Path:
    """Return the file in the suite's folder. A shipped suite cannot be written to, so its is in the cache."""
    shipped = suite in shipped_suites()
    return cache_folder() / "screening" / f"{suite}.json" if shipped else find_suite(suite) / "screening.json"


def without_known(plan: Plan) -> Plan:
    """Return the plan without the tasks that screening found to say nothing about docs."""
    if not labels_path(plan.study.suite).exists():
        return plan
    labels: Mapping[str, Label] = Labels(plan).combined()
    known, unsolved = (tuple(t for t in labels if labels[t] == label) for label in ("known", "unsolved"))
    if len(known) == len(plan.tasks):
        raise BadInput(
            f"the model knew all {len(known)} tasks when they were screened, so it needs no docs for them. "
            f"{ALL_KNOWN} To run them anyway, add --all-tasks."
        )
    # With nothing else left, the other ways to hand over the docs may still solve these.
    unsolved = unsolved if len(known) + len(unsolved) < len(plan.tasks) else ()
    tasks = [task for task in plan.tasks if task.id not in (*known, *unsolved)]
    if len(tasks) == len(plan.tasks):
        return plan
    names, left_out = tuple(task.id for task in tasks), ScreenedOut(known=known, unsolved=unsolved)
    say(left_out.sentence(len(tasks)))
    trials = [trial for trial in plan.trials if trial.task in names]
    study = plan.study.model_copy(update={"tasks": names})
    return replace(plan, study=study, tasks=tasks, trials=trials, screened_out=left_out)
