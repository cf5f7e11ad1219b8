"""`Dataset`: a run's results loaded for analysis, with notes and the conditions they were made under."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from assistants.transcript import Event
from orchestrator.analysis.blocks import TrialBlocks
from orchestrator.analysis.intervals import ALPHA
from orchestrator.analysis.roles import USUAL_ROLES, Role, Roles, roles_in
from orchestrator.analysis.shared_failures import shared_failures
from orchestrator.analysis.tally import checked, grouped
from orchestrator.analysis.triggers import Triggering, triggering
from orchestrator.errors import BadInput
from orchestrator.spend import STAND_IN, STAND_IN_NOTICE
from orchestrator.store.conditions import ScoringConditions, TrialConditions, differences, listed
from orchestrator.store.records import Result, Scoring, Trial
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Hypothesis

UNKNOWN = "unknown"
"""The model or the context of a row that names none, and the model of a program that called none."""
DISGUISE_NOTE = (
    "The library was disguised: assistants saw it, its docs and its API under invented names. Reports show "
    "the real ones, so an error that a real name does not exist means that it was written from memory."
)
SCRIPT_STAND_IN_NOTICE = (
    "The scripts' own model calls were answered by the stand-in, not by a real model. Run scores show "
    "that a script works against the API's rules, and nothing about the quality of its output."
)

AnyTrial = TypeVar("AnyTrial", bound=Trial)


@dataclass(frozen=True)
class Dataset:
    name: str
    plan: Sequence[Trial]
    """Without the trials that were not needed."""
    results: Sequence[Result]
    notices: tuple[str, ...] = ()
    """That the stand-in had a part. Every output shows these."""
    about_tasks: tuple[str, ...] = ()
    """That the tasks are drills, or were screened. Every output shows these too."""
    notes: tuple[str, ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()
    conditions: TrialConditions = field(default_factory=TrialConditions)
    kept_apart: dict[str, str] = field(default_factory=dict)
    """By trial, the run that it came from, where runs could not be pooled."""
    scored_under: dict[str, ScoringConditions] = field(default_factory=dict)
    """By trial, the earliest scoring first."""
    roles: Roles = field(default_factory=lambda: USUAL_ROLES)
    not_needed: Sequence[Trial] = ()
    """Planned trials that an `until_decided` run left out."""
    blocks: TrialBlocks | None = None
    """Set where the run could stop early, which its intervals must then allow for."""
    level: float = ALPHA
    """The error rate that allows for stopping early, where there are no `blocks` to tell it."""
    triggering: Sequence[Triggering] = ()
    pass_rule: str = ""
    """For a CSV: what decided whether a row passed, in words."""

    def role(self, trial: Trial) -> Role:
        return self.roles.get(trial.context, "docs")

    @cached_property
    def rules(self) -> dict[str, list[ScoringConditions]]:
        """The different ways in which each task was scored, the earliest first."""
        tasks, found = {trial.trial: trial.task for trial in self.plan}, dict[str, list[ScoringConditions]]()
        for trial, conditions in self.scored_under.items():
            if conditions not in (known := found.setdefault(tasks[trial], [])):
                known.append(conditions)
        return found

    @cached_property
    def _rules_numbers(self) -> dict[tuple[str | None, str], int]:
        later: dict[tuple[str | None, str], frozenset[tuple[str, int]]] = {}
        for pair, trials in grouped(self.plan, lambda t: (self.kept_apart.get(t.trial), t.pair)).items():
            scored = ((t.task, self.scored_under[t.trial]) for t in trials if t.trial in self.scored_under)
            later[pair] = frozenset(
                (task, n) for task, rules in scored if (n := self.rules[task].index(rules))
            )
        kinds = list(dict.fromkeys([frozenset(), *later.values()]))
        return {pair: kinds.index(kind) for pair, kind in later.items()}

    def rules_number(self, trial: Trial) -> int:
        """0, unless some trial of its pair was scored under other rules than its task's earliest."""
        return self._rules_numbers[self.kept_apart.get(trial.trial), trial.pair]

    @property
    def all_notes(self) -> list[str]:
        changes = [
            change
            for first, *later in self.rules.values()
            for one in later
            for change in differences(first, one)
        ]
        if not changes:
            return list(self.notes)
        pairs = ", ".join(sorted({trial.pair for trial in self.plan if self.rules_number(trial)}))
        apart = f"Scores of {pairs} differ from the others in {listed(changes)}, so they are ranked apart."
        fix = "To score all alike, run `orchestrate evaluate RUN` with one --suite and --judge for all."
        return [f"{apart} {fix}", *self.notes]


def dataset_of(run: RunFolder) -> Dataset:
    scored = [(record, run.scoring(record.trial)) for record in run.records()]
    results = [checked(Result.of(record, scoring)) for record, scoring in scored]
    silent = _without_model(run, results)

    def relabelled(trial: AnyTrial) -> AnyTrial:
        unused = trial.assistant in silent and trial.model == STAND_IN
        return trial.model_copy(update={"model": UNKNOWN}) if unused else trial

    results, planned = list(map(relabelled, results)), list(map(relabelled, run.plan))
    by_time = sorted(((r, s) for r, s in scored if s), key=lambda pair: pair[1].time)
    notes = [*shared_failures(run, results), *run.meta.notes, *_context_notes(run), *_trial_notes(results)]
    if run.study.disguise:
        notes.append(DISGUISE_NOTE)
    left_out = run.not_needed - {result.trial for result in results}
    plan = [trial for trial in planned if trial.trial not in left_out]
    if not_run := len(plan) - len(results):
        notes.append(f"Not run yet: {not_run} of the {len(run.plan)} planned trials. They are in no mean.")
    could_stop = left_out or (run.study.until_decided and len(run.pairs) > 1)
    return Dataset(
        name=run.meta.name,
        plan=plan,
        results=results,
        about_tasks=tuple(_about_tasks(run)),
        notices=_notices(planned, results),
        notes=tuple(dict.fromkeys(notes)),
        hypotheses=run.study.hypotheses,
        conditions=with_shown_conditions(run.conditions, planned, results),
        scored_under={record.trial: _comparable(run, record, scoring) for record, scoring in by_time},
        roles=roles_in(run.study),
        triggering=list(triggering(run, results)),
        not_needed=[trial for trial in planned if trial.trial in left_out],
        blocks=TrialBlocks.of(run.plan, results) if could_stop else None,
    )


def _without_model(run: RunFolder, results: Sequence[Result]) -> set[str]:
    """The user's own programs that were offered the stand-in, and sent it no request."""
    own = {entry.name for entry in run.study.assistants if entry.kind == "command"}
    offered = {result.assistant for result in results if result.model == STAND_IN}
    return (own & offered) - {
        r.assistant for r in results if r.models_served or (r.tokens and r.tokens.total)
    }


def readable_transcript(run: RunFolder, trial: str) -> list[Event] | None:
    """None if it is damaged, which must not cost the other trials their report."""
    try:
        return run.transcript(trial)
    except BadInput:
        return None


def with_shown_conditions(
    stored: TrialConditions, plan: Sequence[Trial], results: Sequence[Result]
) -> TrialConditions:
    """Adds the conditions that the results themselves show, as even those of a CSV do."""
    measured = {metric for result in results for metric, value in result.scores.items() if value is not None}
    kinds = {trial.model if trial.model in (STAND_IN, UNKNOWN) else "real" for trial in plan}
    tasks, model_kinds, metrics = (
        " ".join(sorted(names)) for names in ({t.task for t in plan}, kinds, measured)
    )
    return replace(stored, task_names=tasks, model_kinds=model_kinds, metrics=metrics)


def _comparable(run: RunFolder, trial: Trial, scoring: Scoring) -> ScoringConditions:
    """Runs on two versions of a library may be ranked together, if each was scored with its own packages."""
    own = run.study_scoring(trial)
    found = scoring.conditions or own
    alike = (found.packages, found.as_of) == (own.packages, own.as_of)
    return replace(found, packages="the run's own", as_of=None) if alike else found


def _about_tasks(run: RunFolder) -> Iterator[str]:
    if screened := run.meta.screened_out:
        yield screened.sentence(len(run.meta.tasks))
    if drills := sum(task.drill for name, task in run.suite.tasks.items() if name in run.meta.tasks):
        yield (
            f"Drills make up {drills} of the {len(run.meta.tasks)} tasks. They were made from the docs' own "
            "examples with no model, so they say little about how the docs serve real work."
        )


def _notices(plan: Sequence[Trial], results: Sequence[Result]) -> tuple[str, ...]:
    if any(trial.model == STAND_IN for trial in plan):
        real = sorted({trial.pair for trial in plan if trial.model != STAND_IN})
        return (STAND_IN_NOTICE + (f" This does not apply to {', '.join(real)}." if real else ""),)
    return (SCRIPT_STAND_IN_NOTICE,) if any(result.script_model == STAND_IN for result in results) else ()


def _context_notes(run: RunFolder) -> Iterator[str]:
    for library, trials in sorted(grouped(run.plan, lambda trial: trial.library).items()):
        pages = {}
        for context in sorted({trial.context for trial in trials}):
            if (attachment := run.attachment(context, library)) and attachment.pages:
                pages[context] = set(attachment.pages)
        every = set().union(*pages.values())
        if any(held != every for held in pages.values()):
            counts = ", ".join(f"{context} {len(held)}" for context, held in pages.items())
            yield (
                f"The contexts did not hold the same pages of {library} ({counts}, of {len(every)} in all). "
                "A difference between them may come from the pages, and not from how they were handed over."
            )


def _trial_notes(results: Sequence[Result]) -> Iterator[str]:
    for pair, trials in grouped(results, lambda result: result.pair).items():
        least = min((t.context_share for t in trials if t.context_share is not None), default=1)
        if least < 1:
            yield f"{pair}: only {min(round(least * 100), 99)}% of the stuffed text reached the model."
