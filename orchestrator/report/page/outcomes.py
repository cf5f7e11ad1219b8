"""Sort a trial into one of a few outcomes, and say in a sentence why it did not pass."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from orchestrator.analysis.shared_failures import last_line
from orchestrator.analysis.tally import errored, scored
from orchestrator.report.tables import cut_by_budget, error_reason
from orchestrator.store.records import ERRORS, POINTS, Result, Scoring
from prompts.suite import Metric

Outcome = Literal[
    "passed", "wrong", "rebuilt", "timeout", "crash", "error", "unscored", "not-run", "not-needed"
]


class Look(NamedTuple):
    mark: str
    name: str


OUTCOMES: dict[Outcome, Look] = {
    "passed": Look("✓", "Passed"),
    "wrong": Look("✗", "Wrong code"),
    "rebuilt": Look("≈", "Works, but rebuilt a feature"),
    "timeout": Look("◔", "Out of time or turns"),
    "crash": Look("↯", "Assistant crashed"),
    "error": Look("!", "Our error or the provider's"),
    "unscored": Look("?", "Not scored"),
    "not-run": Look("○", "Not run"),
    "not-needed": Look("–", "Not needed"),
}
_STOPPED: dict[str, tuple[Outcome, str]] = {
    "timeout": ("timeout", "The assistant ran out of time"),
    "turn_limit": ("timeout", "The assistant reached a limit"),
    "crashed": ("crash", "The assistant crashed"),
}
_LONGEST = 240


def outcome(result: Result) -> Outcome:
    if scored(result) and result.rebuilt and result.status == "completed":
        return "rebuilt"
    if scored(result):
        return "passed" if result.passed else _STOPPED.get(result.status, ("wrong", ""))[0]
    if cut_by_budget(result):
        return "not-run" if result.status in ERRORS else "unscored"
    return "error" if errored(result) else "unscored"


def why(result: Result, scoring: Scoring | None, pass_on: Sequence[Metric]) -> str:
    """Empty for a trial that passed."""
    match outcome(result):
        case "passed":
            return ""
        case "error":
            said = error_reason(result)
        case "timeout" | "crash":
            said = ": ".join(filter(None, [_STOPPED[result.status][1], last_line(result.detail)]))
        case "rebuilt":
            said = f"Its checks pass, but it does not use {', '.join(result.rebuilt)}."
        case "wrong":
            said = _failed_check(result, scoring, pass_on)
        case _:
            said = "The budget was spent first." if cut_by_budget(result) else "It has no verdict yet."
    said = said[0].upper() + said[1:]
    return said if len(said) <= _LONGEST else said[: _LONGEST - 1] + "…"


def _failed_check(result: Result, scoring: Scoring | None, pass_on: Sequence[Metric]) -> str:
    failed = [
        metric
        for metric, value in result.scores.items()
        if (metric in pass_on if pass_on else metric != "judge")
        and value is not None
        and value < POINTS[metric]
    ]
    if not failed:
        return (
            f"It uses deprecated API: {result.deprecations[0].message}" if result.deprecations else "Failed."
        )
    first, said = failed[0], ""
    if first == "api" and result.misuses:
        said = ", ".join(dict.fromkeys(misuse.symbol for misuse in result.misuses))
    elif scoring:
        said = scoring.measures[first].reason
    return f"The {first} check failed" + (f": {said}" if said else ".")
