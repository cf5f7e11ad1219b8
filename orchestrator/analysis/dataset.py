"""The trials that an analysis is about, with what a reader must know about how they were made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from orchestrator.analysis.tally import checked, grouped
from orchestrator.spend import STAND_IN, STAND_IN_NOTICE
from orchestrator.store.records import Result, Trial
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Hypothesis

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
    task_digests: dict[str, str] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    """By library."""


def dataset_of(run: RunFolder) -> Dataset:
    results = [checked(result) for result in run.results()]
    return Dataset(
        name=run.meta.name,
        plan=run.plan,
        results=results,
        notices=_notices(run, results),
        notes=tuple(dict.fromkeys([*run.meta.notes, *_context_notes(run), *_trial_notes(results)])),
        hypotheses=run.study.hypotheses,
        task_digests=run.meta.tasks,
        versions={name: library.version for name, library in run.meta.libraries.items()},
    )


def _notices(run: RunFolder, results: Sequence[Result]) -> tuple[str, ...]:
    if run.meta.stand_in:
        real = sorted({trial.pair for trial in run.plan if trial.model != STAND_IN})
        return (STAND_IN_NOTICE + (f" This does not apply to {', '.join(real)}." if real else ""),)
    return (SCRIPT_STAND_IN_NOTICE,) if any(result.script_model == STAND_IN for result in results) else ()


def _context_notes(run: RunFolder) -> Iterator[str]:
    for library, trials in sorted(grouped(run.plan, lambda trial: trial.library).items()):
        pages = {}
        for context in sorted({trial.context for trial in trials}):
            if attachment := run.attachment(context, library):
                said = [note for note in attachment.notes if not any(note in n for n in run.meta.notes)]
                yield from (f"{context}: {note}" for note in said)
                if attachment.pages:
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
            yield f"{pair}: only {int(least * 100)}% of the stuffed text reached the model."
