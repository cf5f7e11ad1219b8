"""Write the patches of `docs fix` and `docs optimize`, and the page that explains them."""

import shutil
from dataclasses import replace
from itertools import count

from orchestrator.analysis.tally import grouped
from orchestrator.cache import write_atomically
from orchestrator.docs.fix.changes import PATCH, Change, Fixes
from orchestrator.docs.fix.edits import name_in, patch
from orchestrator.docs.fix.output import fixes_page
from orchestrator.docs.resumable import RESULT


def write_result(result: Fixes) -> None:
    """One patch holds all that is proved. A change that is set apart gets its own, unless it names one."""
    out, root, numbers = result.folder, result.root, count(1)

    def placed(change: Change) -> Change:
        if change.proof == "held-out tasks" and not result.gain_shown:
            change = change.decided("set_apart", f"{change.evidence} No gain is shown on held-out tasks.")
        first = "".join(f"{name_in(root, edit.file)}:{edit.start + 1}" for edit in change.edits[:1])
        change = replace(change, place=change.place or first)
        if not change.proof and change.verdict != "set_apart":
            return change
        name = PATCH if change.proof else change.patch or f"set-apart/{next(numbers)}.patch"
        return replace(change, patch=name, hunk=patch(change.edits, root).decode(errors="replace"))

    result.changes, result.notes = list(map(placed, result.changes)), list(dict.fromkeys(result.notes))
    (out / PATCH).unlink(missing_ok=True)
    shutil.rmtree(out / "set-apart", ignore_errors=True)
    for name, own in grouped(result.changes, lambda change: change.patch).items():
        remarks = [f"{c.place}: {c.what} {c.evidence} Failures: {', '.join(c.trials)}" for c in own]
        if name:
            write_atomically(out / name, patch([edit for c in own for edit in c.edits], root, remarks))
    write_atomically(out / RESULT, fixes_page(result).encode(errors="replace"))
