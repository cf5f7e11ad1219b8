"""Format numbers for reports. A value that was not measured is a dash, never a zero."""

from collections.abc import Sequence

from orchestrator.analysis.intervals import Interval
from orchestrator.analysis.tally import ComparedScore, Points

MISSING = "–"


def number(value: float | None) -> str:
    return MISSING if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def points(found: Points | None) -> str:
    return MISSING if found is None else f"{number(found.value)}/{number(found.out_of)}"


def percent(value: float | None) -> str:
    if value is None:
        return MISSING
    # Only all is 100%, and only none is 0%.
    return f"{min(max(value, 0.01), 0.99) if 0 < value < 1 else value:.0%}"


def passes(shares: Sequence[float]) -> str:
    return f"{sum(shares):g}/{len(shares)}"


def span(interval: Interval | None) -> str:
    return MISSING if interval is None else f"{interval[0] * 100:.0f}–{interval[1] * 100:.0f}%"


def signed(share: float | None) -> str:
    """A difference, in percentage points."""
    if share is None:
        return MISSING
    return f"{round(share * 100):+d}" if round(share * 100) else "0"


def signed_span(interval: Interval | None) -> str:
    return MISSING if interval is None else f"{signed(interval[0])} to {signed(interval[1])}"


def dollars(value: float | None) -> str:
    if value is None:
        return MISSING
    if value == 0:
        return "$0"
    if 0 < value < 0.001:
        return "<$0.001"
    return f"${value:.3f}" if 0 < value < 1 else f"${value:,.2f}"


def tokens(value: float | None) -> str:
    if value is None:
        return MISSING
    if value >= 999_500:
        return f"{value / 1e6:.1f}M"
    return f"{value / 1000:.0f}k" if value >= 10_000 else f"{value:,.0f}"


def seconds(value: float | None) -> str:
    return MISSING if value is None else f"{value:.0f}s" if value >= 10 else f"{value:.1f}s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int | None = 3) -> str:
    shown = list(names)
    if most and len(names) > most:
        shown[most - 1 :] = [counted(len(names) - most + 1, "other")]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def outcome_name(outcome: ComparedScore) -> str:
    return {"pass_rate": "pass rate", "total": "total score"}.get(outcome, f"{outcome} score")
