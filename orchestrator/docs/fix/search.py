"""Try edits on some tasks, keep those that raise the pass rate, and measure them on tasks held out."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from orchestrator.analysis.blocks import TrialBlocks
from orchestrator.analysis.paired import Method, Side, difference
from orchestrator.analysis.regression import regression
from orchestrator.analysis.sequential_regression import SequentialRegression
from orchestrator.analysis.tally import grouped, scored
from orchestrator.docs.fix.edits import Edit, Fix, Proposal, name_in
from orchestrator.errors import Incomplete
from orchestrator.planning.plan import Plan
from orchestrator.planning.verdict_warning import verdict_warning
from orchestrator.report.console import say, warn
from orchestrator.report.fixes import Change, Decision, Gain, Proof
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

    def announce(self, plan: Plan) -> list[str]:
        """Name the held-out tasks. Return the warning, if they are too few, for the result to repeat."""
        say(f"Held out, to measure the gain: {', '.join(self.held_out)}.")
        pairs = len(plan.assistants) * len(plan.contexts)
        if warning := verdict_warning(len(self.held_out), pairs, plan.study.reps, "held-out task"):
            warn(warning)
        return [warning] if warning else []


def dealt(tasks: Sequence[str], parts: int, seed: int, results: Sequence[Result] = ()) -> list[list[str]]:
    """Into parts that are alike in how hard earlier results found their tasks."""
    rates = {
        task: fmean(bool(r.passed) for r in own) for task, own in grouped(results, lambda r: r.task).items()
    }
    order = sorted(random.Random(seed).sample(sorted(tasks), len(tasks)), key=lambda task: rates.get(task, 1))
    return [sorted(order[part::parts]) for part in range(parts)]


@dataclass(frozen=True)
class Tried:
    proposal: Proposal
    verdict: Decision
    evidence: str
    proof: Proof = "held-out tasks"

    def as_fix(self, root: Path) -> Fix:
        proposal = self.proposal
        place = "".join(f"{name_in(root, edit.file)}:{edit.start + 1}" for edit in proposal.edits[:1])
        change = Change(place, proposal.what, proposal.trials, self.verdict, self.evidence, self.proof)
        return Fix(change, proposal.edits)


def not_tried(proposal: Proposal, kept: Sequence[Edit]) -> Tried | None:
    """Return what becomes of a proposal that gets no trial."""
    if proposal.refusal:
        return Tried(proposal, "dropped", proposal.refusal)
    if any(edit.overlaps(other) for edit in proposal.edits for other in kept):
        return Tried(proposal, "set_apart", "It was not tried, because it overlaps an edit that was kept.")
    return None


Propose = Callable[[RunFolder, Sequence[Edit], Sequence[Tried]], Sequence[Proposal]]
"""From the trials on the shown tasks, the edits kept so far, and what was tried before."""


@dataclass
class Search:
    study_with: Callable[[Sequence[Edit], str], Study]
    """The study on docs with these edits. The second argument names the run."""
    split: Split
    runs: PaidRuns
    """With half of the budget. The rest is for the held-out tasks, without which no gain can be measured."""
    all_runs: PaidRuns
    """The same, with the whole budget."""
    baseline: RunFolder | None = None
    """Its trials are reused where nothing that they saw has changed."""
    until_decided: bool = False
    """Whether a held-out run of both sides stops after the first repetition that gives a verdict."""
    made: Sequence[Edit] = ()
    """The edits that `study_with` adds of its own."""
    tried: list[Tried] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    gain: Gain | None = None

    @property
    def measured(self) -> list[Tried]:
        """What was tried. Unless a gain is shown on the held-out tasks, the kept edits are set apart."""
        return [
            Tried(one.proposal, "set_apart", f"{one.evidence} No gain is shown on held-out tasks.")
            if one.verdict == "kept" and not (self.gain and self.gain.shown)
            else one
            for one in self.tried
        ]

    @property
    def kept(self) -> list[Edit]:
        return [edit for one in self.tried if one.verdict == "kept" for edit in one.proposal.edits]

    def run(self, propose: Propose, rounds: int) -> Gain | None:
        """None if no edit was kept. Raises Incomplete."""
        self._shown = self._trials("round-0", self.split.shown, [])
        self._validation: RunFolder | None = None
        try:
            for _ in range(rounds):
                if all(result.passed for result in self._shown.results()):
                    self.notes.append("No trial fails on the tasks that edits are proposed from.")
                    break
                proposals = propose(self._shown, self.kept, tuple(self.tried))
                for proposal in proposals:
                    self.tried.append(self._try(proposal))
                if not proposals:
                    break
        except Incomplete as stop:
            if not stop.out_of_budget:
                raise
            self.notes.append("The half of the budget that is for trying edits ran out before the last one.")
        self.gain = self._measured() if self.kept else None
        return self.gain

    def _try(self, proposal: Proposal) -> Tried:
        if refused := not_tried(proposal, self.kept):
            return refused
        name, edits = f"edit-{len(self.tried) + 1}", [*self.kept, *proposal.edits]
        shown = self._trials(name, self.split.shown, edits)
        step, passes = _compared(self._shown, shown)
        evidence = f"Passes on the tasks that it was written from: {passes}."
        if step > 0 and self.split.validation:
            self._validation = self._validation or self._trials(
                "validation", self.split.validation, self.kept
            )
            validation = self._trials(f"{name}-validation", self.split.validation, edits)
            step, passes = _compared(self._validation, validation)
            evidence += f" On other tasks: {passes}."
            self._validation = validation if step > 0 else self._validation
        if step > 0:
            self._shown = shown
        return Tried(proposal, "kept" if step > 0 else "set_apart" if step == 0 else "dropped", evidence)

    def _measured(self) -> Gain:
        tasks, sides = self.split.held_out, {"before": [], "after": self.kept}
        cap = self.all_runs
        if not self.baseline:
            return self._side_by_side(sides, cap)
        before, after = (
            self._trials(f"held-out-{side}", tasks, edits, cap).results() for side, edits in sides.items()
        )
        gain = difference(Side("after", after), Side("before", before), "pair", Method(), 1)
        return Gain(gain, regression(before, after))

    def _side_by_side(self, sides: Mapping[str, Sequence[Edit]], cap: PaidRuns) -> Gain:
        """For edits to a context alone: one run, so that a slow hour at the provider affects both sides."""
        studies = {side: self.study_with(edits, f"held-out-{side}") for side, edits in sides.items()}
        contexts = [
            Declaration.model_validate(context.model_dump() | {"name": side})
            for side, study in studies.items()
            for context in study.contexts
        ]
        settings = {"contexts": tuple(contexts), "tasks": tuple(self.split.held_out)}
        test = SequentialRegression(_before_and_after)
        rule = test.progress if self.until_decided else None
        run = cap.run(
            _named("held-out", [*self.made, *self.kept]),
            studies["after"].model_copy(update=settings),
            rule=rule,
        )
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
        study = self.study_with(edits, name).model_copy(update={"tasks": tuple(tasks)})
        return (cap or self.runs).run(_named(name, [*self.made, *edits]), study, reuse=self.baseline)


def _named(name: str, edits: Sequence[Edit]) -> str:
    """A search that is resumed with a larger budget may keep other edits, and must not find the old run."""
    return f"{name}-{digest(repr(list(edits)))[:8]}"


def _before_and_after(results: Sequence[Result]) -> tuple[list[Result], list[Result]]:
    """The two contexts of one run, with pairs named alike on both sides."""
    renamed = [r.model_copy(update={"pair": f"{r.assistant} {r.model}"}) for r in results]
    return [r for r in renamed if r.context == "before"], [r for r in renamed if r.context == "after"]


def _compared(before: RunFolder, after: RunFolder) -> tuple[int, str]:
    """How many more trials pass, among those that have a score on both sides; and that in words."""
    old, new = ({r.trial: bool(r.passed) for r in run.results() if scored(r)} for run in (before, after))
    both = old.keys() & new.keys()
    then, now = (sum(side[trial] for trial in both) for side in (old, new))
    return now - then, f"{then}/{len(both)} before, {now}/{len(both)} after"
