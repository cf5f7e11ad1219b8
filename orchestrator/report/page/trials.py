"""Build each trial's detail view in report.html: its facts, evidence, code and transcript."""

import json
from collections.abc import Iterator, Mapping, Sequence

from pydantic import JsonValue

from assistants.transcript import Event, FileChange, Message, Notice, Thinking, ToolCall, ToolResult, Unknown
from orchestrator.analysis.causes import CAUSES, Failure
from orchestrator.analysis.dataset import readable_transcript
from orchestrator.analysis.tally import errored, state
from orchestrator.report import figures
from orchestrator.report.console import printable
from orchestrator.report.findings import place, problem
from orchestrator.report.tables import error_reason
from orchestrator.store.records import POINTS, Result
from orchestrator.store.run_folder import RunFolder
from prompts.suite import Files

_LONGEST = 40_000
_MOST_FILES = 40

Entry = dict[str, str]
"""A heading, a text, and a `kind` that styles them."""


def trial_views(
    run: RunFolder | None,
    results: Sequence[Result],
    failed: Mapping[str, Failure],
    files: Mapping[str, Files],
) -> list[dict[str, object]]:
    return [
        {
            "state": state(result),
            "facts": _facts(result),
            "evidence": [*_causes(result, failed.get(result.trial)), *_measures(run, result)],
            "code": list(_code(files.get(result.trial, {}))),
            "transcript": _transcript(run, result.trial) if run else [],
        }
        for result in results
    ]


def _facts(result: Result) -> list[tuple[str, str]]:
    facts = [
        ("ended", result.status.replace("_", " ")),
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
    if errored(result):
        yield _entry("error", "Left out of every mean", error_reason(result))
    elif result.detail:
        yield _entry("note", "How it ended", result.detail)
    if failure:
        lines = [f"{place(finding)}: {problem(finding)}" for finding in failure.findings if finding.is_lead]
        yield _entry("error", f"Cause: {CAUSES[failure.cause]}", "\n".join(lines))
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
    if result.pages_read:
        yield _entry("result", f"Pages read: {len(result.pages_read)}", "\n".join(result.pages_read))


def _measures(run: RunFolder | None, result: Result) -> Iterator[Entry]:
    scoring = run.scoring(result.trial) if run else None
    for metric, value in result.scores.items():
        evidence = scoring.measures[metric].evidence if scoring else ""
        if error := result.score_errors.get(metric):
            yield _entry("error", f"{metric}: the scorer failed", f"{error}\n{evidence}".strip())
        elif value is None:
            yield _entry("note", f"{metric}: not measured", evidence)
        else:
            heading = f"{metric}: {figures.number(value)} of {figures.number(POINTS[metric])}"
            yield _entry("good" if value == POINTS[metric] else "error", heading, evidence)


def _code(files: Files) -> Iterator[Entry]:
    names = sorted(files, key=lambda name: (not name.endswith(".py"), name))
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
    return [{**entry, "at": f"{event.at:.1f}s"} for event in events if (entry := _event(event))]


def _event(event: Event) -> Entry | None:
    match event:
        case Message(role=role, text=text):
            return _entry(role, "Prompt" if role == "user" else "Assistant", text)
        case Thinking(text=text):
            return _entry("thinking", "Thinking", text)
        case ToolCall(name=name, arguments=arguments, server=server):
            lines = [f"{key}: {_plain(value)}" for key, value in arguments.items()]
            return _entry("call", f"{server} › {name}" if server else name, "\n".join(lines))
        case ToolResult(text=text, is_error=True):
            return _entry("error", "Tool error", text)
        case ToolResult(text=text):
            return _entry("result", f"Result, {figures.counted(len(text), 'character')}", text)
        case FileChange(path=path, diff=diff):
            return _entry("diff", f"Changed {path}", diff)
        case Notice(text=text):
            return _entry("note", "Notice", text)
        case Unknown(raw=raw):
            return _entry("result", "Unknown event", _plain(raw))
    return None


def _plain(value: JsonValue) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _entry(kind: str, heading: str, text: str) -> Entry:
    if (cut := len(text) - _LONGEST) > 0:
        gap = f"\n[{cut:,} characters are left out here. The run's folder has them.]\n"
        text = text[: _LONGEST // 2] + gap + text[-_LONGEST // 2 :]
    return {"kind": kind, "heading": printable(heading), "text": printable(text)}
