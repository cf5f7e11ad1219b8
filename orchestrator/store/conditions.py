"""The conditions that trials or scores must share to be comparable, and how two sets of them differ.

Resume, reuse, pooling, `check` and the report all call `differences`.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self, TypeVar

from orchestrator.spend import STAND_IN
from orchestrator.study import Study
from prompts.suite import Task

ByName = Mapping[str, str] | None

SCORING_RULES = 2
"""The version of our own scoring rules. Raise it when a release can give the same code another score."""


def _called(name: str, *, shown: bool = True) -> Any:
    """A condition, with what a user calls it. `{}` stands for a key. What is None is not compared."""
    return field(default=None, repr=shown, metadata={"name": name})


@dataclass(frozen=True)
class TrialConditions:
    """What a run's trials could see or were limited by."""

    task_names: str | None = _called("tasks")
    model_kinds: str | None = _called("kind of model")
    metrics: str | None = _called("metrics")
    library_versions: ByName = _called("the version of {}")
    packages: ByName = _called("the code of {} or the packages beside it")
    docs: ByName = _called("the docs of {}")
    assistant_versions: ByName = _called("the version of {}")
    models: ByName = _called("the model of {}")
    limits: ByName = _called("the window or longest reply of {}")
    settings: ByName = _called("the setting {}")
    assistants: ByName = _called("the assistant {}")
    contexts: ByName = _called("the context {}")
    tasks: ByName = _called("the task {}")
    files: ByName = _called("{}")


@dataclass(frozen=True)
class ScoringConditions:
    """How one trial was scored."""

    checks: ByName = _called("the checks of the task {}")
    judge: str | None = _called("the judge")
    script_model: str | None = _called("the model that answers the scripts")
    pass_on: str | None = _called("what makes a pass")
    fail_on_deprecated: bool | None = _called("the setting fail_on_deprecated")
    packages: str | None = _called("the installed packages")
    as_of: str | None = _called("the setting as_of")
    # Published sites hold a digest of this class's repr, so a later field stays out of it.
    rules: int | None = _called("the version of orchestrate's scoring rules", shown=False)

    @classmethod
    def of(cls, study: Study, task: Task, packages_digest: str, *, live_scripts: bool) -> Self:
        unscored: dict[str, object] = {"prompt": "", "generated": None, "wrong": {}}
        if not (task.is_project or task.commands):  # otherwise test settings are taken from the reference
            unscored["reference"] = {}
        return cls(
            checks={task.id: task.model_copy(update=unscored).digest},
            judge=study.judge or "none",
            script_model=(study.script_model or "the one that each names") if live_scripts else STAND_IN,
            pass_on=" ".join(sorted(study.pass_on)) or "every metric",
            fail_on_deprecated=study.fail_on_deprecated,
            packages=packages_digest,
            as_of=str(study.as_of),
            rules=SCORING_RULES,
        )


def trial_settings(study: Study) -> dict[str, object]:
    """The study's settings that limit every trial. Stored digests cover them in this order."""
    names = ("max_turns", "allow_hosts", "base_url")
    return {"timeout": float(study.timeout), **{name: getattr(study, name) for name in names}}


@dataclass(frozen=True)
class ChangedCondition:
    """A condition that differs between two runs or two scorings."""

    name: str
    before: object
    after: object

    def __str__(self) -> str:
        if re.fullmatch(r"[0-9a-f]{16,}", str(self.before)) or re.fullmatch(
            r"[0-9a-f]{16,}", str(self.after)
        ):
            return f"{self.name} has changed"  # a digest tells a reader nothing
        return f"{self.name} went from {self.before} to {self.after}"


Conditions = TypeVar("Conditions", TrialConditions, ScoringConditions)


def differences(before: Conditions, after: Conditions) -> list[ChangedCondition]:
    """Among the conditions that both state."""
    then, now = dict(_stated(before)), dict(_stated(after))
    return [
        ChangedCondition(key[1], value, now[key])
        for key, value in then.items()
        if now.get(key, value) != value
    ]


def listed(changes: list[ChangedCondition], most: int = 5) -> str:
    """The names of the first changes, for a sentence."""
    names = list(dict.fromkeys(change.name for change in changes))
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _stated(conditions: TrialConditions | ScoringConditions) -> Iterator[tuple[tuple[str, str], object]]:
    for condition in fields(conditions):
        value = getattr(conditions, condition.name)
        for key, item in value.items() if isinstance(value, Mapping) else [("", value)]:
            if item is not None:
                yield (condition.name, condition.metadata["name"].format(key)), item
