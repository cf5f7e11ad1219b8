"""Build each trial's detail view in report.html: its facts, evidence, code and transcript."""

from collections.abc import Iterator

from pydantic import JsonValue

from orchestrator.analysis.dataset import readable_transcript
from orchestrator.diagnosis.findings import Failure
from orchestrator.ecosystems.registry import for_file
from orchestrator.report import figures
from orchestrator.report.console import printable
from orchestrator.report.events import described
from orchestrator.report.findings import place, problem, quoted
from orchestrator.store.records import POINTS, Result, Scoring
from orchestrator.store.run_folder import RunFolder
from prompts.files import Files

_LONGEST = 40_000
_MOST_FILES = 40

Entry = dict[str, JsonValue]
"""A heading, a text, and a `kind` that styles them. A shortened text adds `gap`, `tail` and `tailLine`."""


def trial_view(
    run: RunFolder | None, result: Result, scoring: Scoring | None, failure: Failure | None, files: Files
) -> dict[str, object]:
    return {
        "facts": _facts(result),
        "why": list(_causes(result, failure)),
        "scores": list(_measures(result, scoring)),
        "code": list(_code(files)),
        "transcript": _transcript(run, result.trial) if run else [],
    }


def _facts(result: Result) -> list[tuple[str, str]]:
    facts = [
        ("model", printable(result.model)),
        ("context check", result.context_check),
        ("context calls", str(result.context_calls) if result.context_used is not None else figures.MISSING),
        ("deprecated API", figures.MISSING if result.deprecations is None else str(len(result.deprecations))),
        ("tokens", figures.tokens(result.tokens.total if result.tokens else None)),
        ("cost", figures.dollars(result.cost_usd)),
        ("time", figures.seconds(result.seconds)),
    ]
    return [(name, value) for name, value in facts if value != figures.MISSING]


def _causes(result: Result, failure: Failure | None) -> Iterator[Entry]:
    if "\n" in result.detail.strip() or len(result.detail) > 150 or (result.detail and result.passed):
        yield _entry("note", "How it ended", result.detail)
    if leads := [finding for finding in failure.findings if finding.is_lead] if failure else []:
        lines = [
            f"{place(lead)}: {problem(lead)} Confidence: {lead.confidence or 'low'}.\n{quoted(lead)}".strip()
            for lead in leads
        ]
        yield _entry("docs", "In the docs", "\n\n".join(lines))
    if failure and failure.misled:
        yield _entry(
            "diff", "Its code (-), and code that passed without docs (+)", "\n".join(failure.misled.diff)
        )
    if result.misuses:
        lines = [
            f"{m.file or 'line'}:{m.line}  {m.symbol}" + (f"  (nearest: {m.nearest})" if m.nearest else "")
            for m in result.misuses
        ]
        yield _entry("error", "Misuses", "\n".join(lines))
    if result.deprecations:
        lines = [
            "  ".join(
                filter(None, [f"{d.file or 'line'}:{d.line}" if d.line else d.file, d.symbol, d.message])
            )
            for d in result.deprecations
        ]
        yield _entry("error", "Deprecated API", "\n".join(lines))


def _measures(result: Result, scoring: Scoring | None) -> Iterator[Entry]:
    for metric, value in result.scores.items():
        evidence = scoring.measures[metric].evidence if scoring else ""
        if error := result.score_errors.get(metric):
            entry = _entry("note", f"{metric}: not scored", f"{error}\n{evidence}".strip())
        elif value is None:
            entry = _entry("note", f"{metric}: not measured", evidence)
        else:
            heading = f"{metric}: {figures.number(value)} of {figures.number(POINTS[metric])}"
            entry = _entry("good" if value == POINTS[metric] else "error", heading, evidence)
        yield entry


def _code(files: Files) -> Iterator[Entry]:
    names = sorted(files, key=lambda name: (not for_file(name), name))
    for name in names[:_MOST_FILES]:
        if b"\0" in files[name]:
            yield _entry("note", name, f"Not text: {figures.counted(len(files[name]), 'byte')}.")
        else:
            yield _entry("file", name, files[name].decode("utf-8-sig", errors="replace"))
    if rest := names[_MOST_FILES:]:
        yield _entry("note", "More files, in the run's repository", "\n".join(rest))


def _transcript(run: RunFolder, trial: str) -> list[Entry]:
    if (events := readable_transcript(run, trial)) is None:
        return [_entry("error", "The transcript is damaged", "Restore it from a copy of the run.")]
    return [_event(event.at, *parts) for event in events if (parts := described(event))]


def _event(at: float, kind: str, label: str, text: str) -> Entry:
    size = f", {figures.counted(len(text), 'character')}" * (kind == "result")
    return _entry(kind, label.capitalize()[0] + label[1:] + size, text) | {"at": f"{at:.1f}s"}


def _entry(kind: str, heading: str, text: str) -> Entry:
    entry: Entry = {"kind": kind, "heading": printable(heading)}
    if len(text) <= _LONGEST:
        return entry | {"text": printable(text)}
    # Both cuts move to the end of a line, if one is near.
    half = _LONGEST // 2
    end = text.rfind("\n", half // 2, half) + 1 or half
    start = text.find("\n", len(text) - half, len(text) - half // 2) + 1 or len(text) - half
    return entry | {
        "text": printable(text[:end]),
        "gap": f"{start - end:,} characters are left out here. The run's folder has them.",
        "tail": printable(text[start:]),
        "tailLine": text.count("\n", 0, start) + 1,
    }
