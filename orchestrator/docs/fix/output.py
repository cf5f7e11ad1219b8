"""Format the result of `docs fix` and `docs optimize`: the edits, what became of each, and the gain."""

from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean

from rich.text import Text

from orchestrator.docs.fix.changes import PATCH, Change, Decision, Fixes
from orchestrator.report import figures
from orchestrator.report.markdown import as_markdown
from orchestrator.report.sheet import VERBATIM, ReportItem, ReportTable

_TITLES: dict[Decision, str] = {
    "repaired": "Repairs, proved by running",
    "kept": "Edits that raised the pass rate",
    "set_apart": "Set apart, with no gain shown",
    "by_hand": "To fix by hand",
    "dropped": "Dropped",
}
_MOST_TRIALS = 3
_IN_JSON = ("place", "what", "trials", "verdict", "evidence", "proof", "patch", "hunk")


def fixes_json(result: Fixes) -> dict[str, object]:
    return {
        "patch": str(result.folder / PATCH) if result.edits else None,
        "apply_in": str(result.root),
        "changes": [{key: getattr(change, key) for key in _IN_JSON} for change in result.changes],
        "shown": result.gain_shown,
        "gain": result.gain and asdict(result.gain.on_tasks_like_them),
        "tried_on": result.tried_on,
        "held_out": result.held_out,
        "notices": [*result.notices, *result.notes],
    }


def fixes_page(result: Fixes) -> str:
    """Return result.md: the verdict, then each hunk beside its failures and its proof."""
    blocks = fixes_blocks(result, hunks_follow=True)
    for change in sorted((one for one in result.changes if one.hunk), key=lambda one: one.patch != PATCH):
        proof = f"Proof: {change.proof}." if change.proof else "Not proved."
        blocks += [
            Text(f"{change.place}, in {change.patch}", "bold"),
            change.what,
            f"{proof} {change.evidence}",
            f"Failures behind it: {', '.join(change.trials) or 'none in this run'}.",
            Text(change.hunk, VERBATIM),
        ]
    return as_markdown(blocks)


def fixes_blocks(result: Fixes, *, hunks_follow: bool = False) -> list[ReportItem]:
    changes = result.gain.on_these_tasks.changes if result.gain else ()
    tasks = [
        [c.task, c.pair, figures.percent(fmean(c.before)), figures.percent(fmean(c.after))] for c in changes
    ]
    return [
        Text(_headline(result), "bold"),
        *(Text(notice, "yellow") for notice in result.notices),
        *(
            _table(verdict, [c for c in result.changes if not (hunks_follow and c.hunk)])
            for verdict in _TITLES
        ),
        ReportTable("Held-out tasks", ["task", "pair", "before", "after"], tasks[::-1], labels=2),
        *([f"Edits were tried on {', '.join(result.tried_on)}."] if result.tried_on else []),
        *(f"Note: {note}" for note in result.notes),
        *([f"Spent: {figures.dollars(result.spent)}"] if result.spent else []),
    ]


def _table(verdict: Decision, changes: Sequence[Change]) -> ReportTable:
    rows = []
    for change in (change for change in changes if change.verdict == verdict):
        more = len(change.trials) - _MOST_TRIALS
        trials = [*change.trials[:_MOST_TRIALS], *([f"and {more} more"] if more > 0 else [])]
        place = f"{change.place}\n{change.patch}" if verdict == "set_apart" else change.place
        proof = f"Proof: {change.proof}. " if change.proof else ""
        rows.append([place, f"{change.what}\n{proof}{change.evidence}".strip(), "\n".join(trials)])
    return ReportTable(_TITLES[verdict], ["place", "change", "failures behind it"], rows, labels=3)


def _headline(result: Fixes) -> str:
    proved = [change for change in result.changes if change.proof and change.proof != "held-out tasks"]
    behind = len({trial for change in proved for trial in change.trials})
    failed = figures.counted(result.failures, "failed trial")
    sentences = [f"Proved {figures.counted(len(proved), 'edit')}, behind {behind} of {failed}."] * bool(
        proved
    )
    if result.held_out:
        sentences.append(_gain(result))
    elif not proved:
        sentences.append("No edit could be proved.")
    if behind < result.failures and not result.gain_shown:
        sentences.append(f"Failures that stay unexplained or unrepaired: {result.failures - behind}.")
        sentences += ["With --model or --assistant, further edits are written and tried."] * (
            not result.searched
        )
    return " ".join(sentences)


def _gain(result: Fixes) -> str:
    if result.gain is None:
        return "No gain is shown: no edit was measured on held-out tasks."
    gain = result.gain.on_tasks_like_them
    tasks = figures.counted(len(result.held_out), "held-out task")
    moved = f"on {tasks}, the pass rate moved by {figures.signed(gain.estimate)} points"
    span = f"95% interval for tasks like them: {figures.signed_span(gain.interval)}"
    if gain.verdict == "better":
        return f"A gain is shown: {moved} ({span})."
    if result.gain_shown:
        return (
            f"A gain is shown for these tasks only: {moved}. They are too few to speak for others ({span})."
        )
    is_settled = gain.verdict in ("worse", "equivalent") or result.gain.on_these_tasks.verdict == "worse"
    advice = "So keep your docs." if is_settled else "That is too few tasks to tell."
    return f"No gain is shown: {moved} ({span}). {advice}"
