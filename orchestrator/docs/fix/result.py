"""Write the patches of `docs fix` and `docs optimize`, and the page that explains them."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from orchestrator.analysis.tally import grouped
from orchestrator.cache import write_atomically
from orchestrator.docs.fix.edits import Fix, patch
from orchestrator.report.fixes import PATCH, RESULT, Fixes, fixes_page


def write_result(result: Fixes, fixes: Sequence[Fix]) -> Fixes:
    """One patch holds all that is proved. A change that is set apart gets its own, unless it names one."""
    out, numbers, placed = result.folder, count(1), []
    for fix in fixes:
        change = replace(fix.change, hunk=patch(fix.edits, result.root).decode(errors="replace"))
        if change.verdict in ("repaired", "kept"):
            change = replace(change, patch=PATCH)
        elif change.verdict == "set_apart" and not change.patch:
            change = replace(change, patch=f"set-apart/{next(numbers)}.patch")
        change = change if change.patch == PATCH else replace(change, proof=None)
        placed.append(Fix(change if change.patch else replace(change, hunk=""), fix.edits))
    (out / PATCH).unlink(missing_ok=True)
    shutil.rmtree(out / "set-apart", ignore_errors=True)
    for name, own in grouped(placed, lambda fix: fix.change.patch).items():
        changes = [fix.change for fix in own]
        remarks = [f"{c.place}: {c.what} {c.evidence} Failures: {', '.join(c.trials)}" for c in changes]
        if name:
            write_atomically(out / name, patch([e for fix in own for e in fix.edits], result.root, remarks))
    result = replace(result, changes=[fix.change for fix in placed])
    write_atomically(out / RESULT, fixes_page(result).encode(errors="replace"))
    return result
