"""Have the passages that misled tasks corrected, and prove each edit on fresh trials of those tasks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from orchestrator.analysis.intervals import ALPHA
from orchestrator.analysis.tally import grouped, scored
from orchestrator.diagnosis.findings import Failure
from orchestrator.diagnosis.reading import Reading, reaches_in
from orchestrator.docs.experiments import LOOKS, Arm, confirm, lost, passes
from orchestrator.docs.fix.changes import Change, Fixes
from orchestrator.docs.fix.edits import Edit
from orchestrator.docs.fix.search import not_tried
from orchestrator.docs.fix.sources import Sources
from orchestrator.docs.fix.writer import Proposer
from orchestrator.docs.fresh_trials import FreshTrials, of_pair
from orchestrator.report import figures
from orchestrator.store.records import Result
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Study


def most_trials(edits: int, tasks: int) -> int:
    """Return how many trials it may take to prove so many edits, in a study of so many tasks."""
    return edits * 2 * (LOOKS[-1] + tasks)


@dataclass
class MisledRepair:
    run: RunFolder
    study: Study
    sources: Sources
    trials: FreshTrials
    result: Fixes
    """Gets each change."""

    def search(self, proposer: Proposer, failed: Sequence[Failure], rounds: int) -> None:
        changes, first = self.result.changes, len(self.result.changes)
        for _ in range(rounds):
            if not failed or not (proposals := proposer.propose(self.run, failed, changes[first:])):
                break
            for change in proposals:
                behind = [failure.result for failure in failed if failure.result.trial in change.trials]
                refused = not_tried(change, self.result.edits)
                changes.append(refused or self._try(change, behind, ALPHA / len(proposals)))
            cured = {trial for change in changes[first:] if change.proof for trial in change.trials}
            tasks = {failure.result.task for failure in failed if failure.result.trial in cured}
            failed = [failure for failure in failed if failure.result.task not in tasks]

    def _try(self, change: Change, behind: Sequence[Result], alpha: float) -> Change:
        own = max(grouped(behind, lambda result: result.pair).values(), key=len)
        tasks, edits = sorted({result.task for result in own}), [*self.result.edits, *change.edits]
        after = self._arm(own[0], edits)
        effect = confirm(self._arm(own[0], self.result.edits), after, tasks, alpha)
        evidence = "Fresh trials of {}: {} passed before, {} after ({} points).".format(
            figures.listed(tasks), *passes(effect), figures.signed_span(effect.interval)
        )
        if effect.verdict != "better":
            return change.decided("set_apart", f"{evidence} No gain is shown.")
        readers = [task for task in self._readers(own[0], edits) if task not in tasks]
        if broken := lost(after, readers):
            return change.decided("set_apart", f"{evidence} But now these fail: {', '.join(broken)}.")
        others = f"Other tasks that read the page, and still pass: {len(readers)}."
        # A task that the edit did not help is still to be explained.
        helped = [one.task for one in effect.changes if one.difference > 0]
        trials = tuple(result.trial for result in behind if result.task in helped)
        return replace(change, trials=trials).decided("kept", f"{evidence} {others}", "misled tasks")

    def _arm(self, trial: Result, edits: list[Edit]) -> Arm:
        return self.trials.arm(
            (trial.pair, edits), lambda: self.sources.study_with(of_pair(self.study, trial), edits)
        )

    def _readers(self, trial: Result, edits: Sequence[Edit]) -> list[str]:
        """List the pair's tasks that always passed, and that may have read a page which the edits change."""
        before, after = self.sources.pages_with(self.result.edits), self.sources.pages_with(edits)
        changed = {path for path, page in after.items() if before.get(path) != page}
        reach = reaches_in(self.run)[trial.context, trial.library]
        results = [
            r for r in self.run.results() if scored(r) and (r.pair, r.library) == (trial.pair, trial.library)
        ]
        return [
            task
            for task, own in grouped(results, lambda result: result.task).items()
            if all(one.passed for one in own)
            and any(
                page.page.path in changed for one in own for page in Reading(self.run, one, reach).possible
            )
        ]
