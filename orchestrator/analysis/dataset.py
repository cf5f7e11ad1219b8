"""`Dataset`: a run's results loaded for analysis, with notes and the conditions they were made under."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from assistants.transcript import Event
from orchestrator.analysis.shared_failures import shared_failures
from orchestrator.analysis.tally import checked, grouped
from orchestrator.errors import BadInput
from orchestrator.spend import STAND_IN, STAND_IN_NOTICE
from orchestrator.store.records import Result, Trial
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Hypothesis

KIND = "kind of model"
UNKNOWN = "unknown"
"""The model or the context of a row that does not name one."""
SCRIPT_STAND_IN_NOTICE = (
    "The scripts' own model calls were answered by the stand-in, not by a real model. Run scores show "
    "that a script works against the API's rules, and nothing about the quality of its output."
)


@dataclass(frozen=True)
class Dataset:
    name: str
    plan: Sequence[Trial]
    results: Sequence[Result]
    notices: tuple[str, ...] = ()
    """That the stand-in had a part. Every output shows these."""
    notes: tuple[str, ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()
    conditions: dict[str, str] = field(default_factory=dict)
    """What must be the same in another dataset, if it has that key, for the two to be pooled."""
    kept_apart: dict[str, str] = field(default_factory=dict)
    """By trial, the run that it came from, where runs could not be pooled."""


def dataset_of(run: RunFolder) -> Dataset:
    results = [checked(result) for result in run.results()]
    notes = [*shared_failures(run, results), *run.meta.notes, *_context_notes(run), *_trial_notes(results)]
    if not_run := len(run.plan) - len(results):
        notes.append(f"Not run yet: {not_run} of the {len(run.plan)} planned trials. They are in no mean.")
    return Dataset(
        name=run.meta.name,
        plan=run.plan,
        results=results,
        notices=_notices(run, results),
        notes=tuple(dict.fromkeys(notes)),
        hypotheses=run.study.hypotheses,
        conditions=_conditions(run, results),
    )


def readable_transcript(run: RunFolder, trial: str) -> list[Event] | None:
    """None if it is damaged, which must not cost the other trials their report."""
    try:
        return run.transcript(trial)
    except BadInput:
        return None


def shared_conditions(plan: Sequence[Trial], results: Sequence[Result]) -> dict[str, str]:
    """Those that even a CSV shows."""
    measured = {metric for result in results for metric, value in result.scores.items() if value is not None}
    return {
        "tasks": " ".join(sorted({trial.task for trial in plan})),
        KIND: " ".join(sorted({_kind(trial.model) for trial in plan})),
        "metrics": " ".join(sorted(measured)),
    }


def _kind(model: str) -> str:
    return model if model in (STAND_IN, UNKNOWN) else "real"


def _conditions(run: RunFolder, results: Sequence[Result]) -> dict[str, str]:
    conditions = shared_conditions(run.plan, results)
    if answering := {_kind(result.script_model) for result in results if result.script_model}:
        conditions["the scripts' kind of model"] = " ".join(sorted(answering))
    conditions["what makes a pass"] = " ".join(sorted(run.study.pass_on))
    for name, library in run.meta.libraries.items():
        conditions[f"the version of {name}"] = library.version
        if library.corpus:
            conditions[f"the docs of {name}"] = library.corpus
    conditions |= {f"the version of {name}": version for name, version in run.meta.assistants.items()}
    conditions |= {f"the model of {trial.pair}": trial.model for trial in run.plan}
    for declared in run.study.assistants:
        conditions[f"the assistant {declared.name}"] = declared.model_dump_json()
    for context, library_name in sorted({(trial.context, trial.library) for trial in run.plan}):
        if attachment := run.attachment(context, library_name):
            conditions[f"the context {context} for {library_name}"] = attachment.digest
    return conditions | {f"the task {task}": digest for task, digest in run.meta.tasks.items()}


def _notices(run: RunFolder, results: Sequence[Result]) -> tuple[str, ...]:
    if run.meta.stand_in:
        real = sorted({trial.pair for trial in run.plan if trial.model != STAND_IN})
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
