"""Sort a trial into one of a few outcomes, and say in a sentence why it did not pass."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from orchestrator.analysis.tally import errored, scored
from orchestrator.analysis.tracebacks import raised_in
from orchestrator.report.tables import cut_by_budget, error_reason
from orchestrator.store.records import ERRORS, POINTS, Result, Scoring
from prompts.suite import Files, Metric

Outcome = Literal["passed", "wrong", "timeout", "crash", "error", "unscored", "not-run", "not-needed"]


class Look(NamedTuple):
    mark: str
    name: str


OUTCOMES: dict[Outcome, Look] = {
    "passed": Look("✓", "Passed"),
    "wrong": Look("✗", "Wrong code"),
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
    if scored(result):
        return "passed" if result.passed else _STOPPED.get(result.status, ("wrong", ""))[0]
    if cut_by_budget(result):
        return "not-run" if result.status in ERRORS else "unscored"
    return "error" if errored(result) else "unscored"


def why(result: Result, scoring: Scoring | None, files: Files, pass_on: Sequence[Metric]) -> str:
    """Empty for a trial that passed."""
    match outcome(result):
        case "passed":
            return ""
        case "error":
            said = error_reason(result)
        case "timeout" | "crash":
            said = ": ".join(filter(None, [_STOPPED[result.status][1], _last_line(result.detail)]))
        case "wrong":
            said = _failed_check(result, scoring, files, pass_on)
        case _:
            said = "The budget was spent first." if cut_by_budget(result) else "It has no verdict yet."
    said = said[0].upper() + said[1:]
    return said if len(said) <= _LONGEST else said[: _LONGEST - 1] + "…"


def _failed_check(result: Result, scoring: Scoring | None, files: Files, pass_on: Sequence[Metric]) -> str:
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
        measure = scoring.measures[first]
        raised = raised_in(scoring.model_copy(update={"measures": {first: measure}}), files)
        # pytest starts the lines of a failure with E, and ends with a count.
        marked = (line[1:].strip() for line in measure.evidence.splitlines() if line.startswith("E  "))
        said = str(raised) if raised else next(marked, _last_line(measure.evidence))
    return f"The {first} check failed" + (f": {said}" if said else ".")


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2].strip()
