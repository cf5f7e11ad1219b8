"""Repair the examples that failed trials copied, as edits to the files that they are written in."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from orchestrator.analysis.tally import grouped
from orchestrator.diagnosis.findings import Failure
from orchestrator.docs.fix.changes import Change, proved_edits, without_overlaps
from orchestrator.docs.fix.examples import ExampleCheck
from orchestrator.store.run_folder import RunFolder


def repair_copied(run: RunFolder, failed: Sequence[Failure], check: ExampleCheck) -> list[Change]:
    findings = [
        finding
        for failure in failed
        for finding in failure.findings
        if finding.library == check.sources.key and finding.cause in ("broken_example", "docs_wrong")
    ]
    changes = without_overlaps(_merged(list(check.repairs(run, findings))))
    # The edited files are read again: a page that includes a part of a file may not show a line added to it.
    pages = check.sources.pages_with(edits) if (edits := proved_edits(changes)) else {}
    for index, change in enumerate(changes):
        if change.proof and change.shown_in:
            path, code = change.shown_in
            if path not in pages or code.split() not in map(str.split, check.runs(pages[path])):
                evidence = "The page would not show the edit, because it includes only a part of that file."
                changes[index] = change.decided("by_hand", evidence)
    return changes


def _merged(changes: Sequence[Change]) -> Iterator[Change]:
    """A snippet that several pages include is repaired once."""
    for same in grouped(changes, lambda change: change.edits or change).values():
        best = next((change for change in same if change.proof), same[0])
        yield replace(best, trials=tuple(dict.fromkeys(trial for change in same for trial in change.trials)))
