"""Try edits on some tasks, keep those that raise the pass rate, and measure them on tasks held out."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from orchestrator.analysis.blocks import TrialBlocks
from orchestrator.analysis.paired import Method, Side, difference
from orchestrator.analysis.regression import regression
from orchestrator.analysis.sequential_regression import SequentialRegression
from orchestrator.analysis.tally import grouped
from orchestrator.diagnosis.causes import failures
from orchestrator.diagnosis.findings import Failure
from orchestrator.docs.experiments import passes
from orchestrator.docs.fix.changes import Change, Fixes, Gain
from orchestrator.docs.fix.edits import Edit
from orchestrator.errors import Incomplete
from orchestrator.planning.plan import Plan
from orchestrator.planning.verdict_warning import verdict_warning
from orchestrator.report.console import say, warn
from orchestrator.store.conditions import digest
from orchestrator.store.records import Result
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Declaration, Study
from orchestrator.workflows.paid_runs import PaidRuns


@dataclass(frozen=True)
class Split:
    shown: Sequence[str]
    """Edits are proposed from the failures on these tasks."""
    validation: Sequence[str]
    """An edit must also raise the pass rate on these, if there are any."""
    held_out: Sequence[str]
    """These decide nothing in the search, and measure what it kept."""

    def most_trials(self, plan: Plan, edits: int) -> int:
        """Return how many trials of each pair it may take to try so many edits."""
        tried = (edits + 1) * (len(self.shown) + len(self.validation))
        return plan.study.reps * (tried + 2 * len(self.held_out))

    def announce(self, plan: Plan, result: Fixes) -> None:
        """Name the held-out tasks, here and in the result, and warn if they are too few."""
        say(f"Held out, to measure the gain: {', '.join(self.held_out)}.")
        result.tried_on, result.held_out = [*self.shown, *self.validation], self.held_out
        pairs = len(plan.assistants) * len(plan.contexts)
        if warning := verdict_warning(len(self.held_out), pairs, plan.study.reps, "held-out task"):
            warn(warning)
            result.notes.append(warning)


def dealt(tasks: Sequence[str], parts: int, seed: int, results: Sequence[Result] = ()) -> list[list[str]]:
    """Into parts that are alike in how hard earlier results found their tasks."""
    rates = {
        task: fmean(bool(r.passed) for r in own) for task, own in grouped(results, lambda r: r.task).items()
    }
    order = sorted(random.Random(seed).sample(sorted(tasks), len(tasks)), key=lambda task: rates.get(task, 1))
    return [sorted(order[part::parts]) for part in range(parts)]


def not_tried(change: Change, kept: Sequence[Edit]) -> Change | None:
    """Return what becomes of a proposal that gets no trial."""
    if not change.verdict and change.overlaps(kept):
        return change.decided("set_apart", "It was not tried, because it overlaps an edit that was kept.")
    return change if change.verdict else None


Propose = Callable[[RunFolder, Sequence[Failure], Sequence[Change]], Sequence[Change]]
"""From a run, the failures in it, and what was tried before."""


@dataclass
class Search:
    result: Fixes
    """Gets each change, and the gain."""
    study_with: Callable[[Sequence[Edit]], Study]
    """The study on docs with these edits."""
    split: Split
    runs: PaidRuns
    """With half of the budget. The rest is for the held-out tasks, without which no gain can be measured."""
    all_runs: PaidRuns
    """The same, with the whole budget."""
    baseline: RunFolder | None = None
    """Its trials are reused where nothing that they saw has changed."""
    until_decided: bool = False
    """Whether a held-out run of both sides stops after the first repetition that gives a verdict."""

    def run(self, propose: Propose, rounds: int) -> None:
        """Raises Incomplete."""
        result, at_first, first = self.result, self.result.edits, len(self.result.changes)
        self._shown = self._trials("round-0", self.split.shown, at_first)
        self._validation: RunFolder | None = None
        try:
            for _ in range(rounds):
                if all(trial.passed for trial in self._shown.results()):
                    result.notes.append("No trial fails on the tasks that edits are proposed from.")
                    break
                failed = [failure for failure in failures(self._shown) if failure.cause != "stopped"]
                if not (proposals := propose(self._shown, failed, result.changes[first:])):
                    break
                for change in proposals:
                    name = f"edit-{len(result.changes) - first + 1}"
                    result.changes.append(not_tried(change, result.edits) or self._try(change, name))
        except Incomplete as stop:
            if not stop.out_of_budget:
                raise
            result.notes.append(
                "The half of the budget that is for trying edits ran out before the last one."
            )
        if result.edits != at_first:
            result.gain = self._measured({"before": at_first, "after": result.edits})

    def _try(self, change: Change, name: str) -> Change:
        kept, others = self.result.edits, self.split.validation
        shown = self._trials(name, self.split.shown, [*kept, *change.edits])
        step, counts = _compared(self._shown, shown)
        evidence = f"Passes on the tasks that it was written from: {counts}."
        if step > 0 and others:
            self._validation = self._validation or self._trials("validation", others, kept)
            validation = self._trials(f"{name}-validation", others, [*kept, *change.edits])
            step, counts = _compared(self._validation, validation)
            evidence += f" On other tasks: {counts}."
            self._validation = validation if step > 0 else self._validation
        if step <= 0:
            return change.decided("dropped" if step else "set_apart", evidence)
        self._shown = shown
        return change.decided("kept", evidence, "held-out tasks")

    def _measured(self, sides: Mapping[str, Sequence[Edit]]) -> Gain:
        if not self.baseline:
            return self._side_by_side(sides)
        before, after = (
            self._trials(f"held-out-{side}", self.split.held_out, edits, self.all_runs).results()
            for side, edits in sides.items()
        )
        gain = difference(Side("after", after), Side("before", before), "pair", Method(), 1)
        return Gain(gain, regression(before, after))

    def _side_by_side(self, sides: Mapping[str, Sequence[Edit]]) -> Gain:
        """For edits to a context alone: one run, so that a slow hour at the provider affects both sides."""
        studies = {side: self.study_with(edits) for side, edits in sides.items()}
        contexts = [
            Declaration.model_validate(context.model_dump() | {"name": side})
            for side, study in studies.items()
            for context in study.contexts
        ]
        settings = {"contexts": tuple(contexts), "tasks": tuple(self.split.held_out)}
        test = SequentialRegression(_before_and_after)
        rule = test.progress if self.until_decided else None
        study = studies["after"].model_copy(update=settings)
        run = self.all_runs.run(_named("held-out", sides["after"]), study, rule=rule)
        results = run.results()
        before, after = (Side(side, [r for r in results if r.context == side]) for side in sides)
        gain = difference(
            after, before, "context", Method(), 1, TrialBlocks.of(run.plan, results) if rule else None
        )
        return Gain(
            gain, test.verdict(run.plan, results) if rule else regression(*_before_and_after(results))
        )

    def _trials(
        self, name: str, tasks: Sequence[str], edits: Sequence[Edit], cap: PaidRuns | None = None
    ) -> RunFolder:
        study = self.study_with(edits).model_copy(update={"tasks": tuple(tasks)})
        return (cap or self.runs).run(_named(name, edits), study, reuse=self.baseline)


def _named(name: str, edits: Sequence[Edit]) -> str:
    """A search that is resumed with a larger budget may keep other edits, and must not find the old run."""
    return f"{name}-{digest(repr(list(edits)))[:8]}"


def _before_and_after(results: Sequence[Result]) -> tuple[list[Result], list[Result]]:
    """The two contexts of one run, with pairs named alike on both sides."""
    renamed = [r.model_copy(update={"pair": f"{r.assistant} {r.model}"}) for r in results]
    return [r for r in renamed if r.context == "before"], [r for r in renamed if r.context == "after"]


def _compared(before: RunFolder, after: RunFolder) -> tuple[float, str]:
    """Return how far the pass rate moved, and the passes in words."""
    effect = regression(before.results(), after.results())
    return effect.estimate or 0, "{} before, {} after".format(*passes(effect))
