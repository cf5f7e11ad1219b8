"""Why each failed trial failed, as far as its record shows, and which pages account for the most."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from assistants.transcript import ToolResult
from contexts.attachment import Attachment
from contexts.corpus.javascript import SUFFIXES
from orchestrator.analysis.dataset import readable_transcript
from orchestrator.analysis.mentions import Mentions, Uses, last_name
from orchestrator.analysis.tally import checked, grouped, scored
from orchestrator.store.records import Misuse, Result, Scoring
from orchestrator.store.run_folder import RunFolder
from prompts.suite import Files

Cause = Literal[
    "docs_wrong", "not_in_context", "not_retrieved", "read_but_misused", "never_used", "no_context", "unknown"
]
CAUSES: dict[Cause, str] = {
    "docs_wrong": "the docs show the wrong API",
    "not_in_context": "the needed page was not in the context",
    "not_retrieved": "the needed page was there, but was not retrieved",
    "read_but_misused": "the page was read, and the API still misused",
    "never_used": "never used the context",
    "no_context": "was given no docs",
    "unknown": "unknown",
}
_ORDER = list(CAUSES).index
# How Anthropic's API and OpenAI's turn down a model that is retired or unknown.
_REFUSAL = re.compile(r"404\b.*?\bmodel(?:: | `)([\w.-]*\w)")


@dataclass(frozen=True)
class Finding:
    trial: str
    cause: Cause
    symbol: str | None = None
    """The wrong API for `docs_wrong`, and otherwise the one that was needed."""
    page: str | None = None
    """Its path in the corpus. None if no page has the symbol."""
    source: str | None = None
    line: int | None = None
    """The file to edit, and the line in it."""
    excerpt: str = ""
    nearest: str | None = None
    """For `docs_wrong`: the real name that is closest."""
    library: str = ""
    refused_model: bool = False
    """For `docs_wrong`: the symbol is a model's name, which the provider turned down."""


@dataclass(frozen=True)
class Failure:
    result: Result
    findings: tuple[Finding, ...]
    """At least one, and all of one cause."""

    @property
    def cause(self) -> Cause:
        return self.findings[0].cause


@dataclass(frozen=True)
class PageToFix:
    library: str
    page: str | None
    """None for a symbol that no page has."""
    findings: tuple[Finding, ...]

    @property
    def trials(self) -> list[str]:
        return list(dict.fromkeys(finding.trial for finding in self.findings))


def failures(run: RunFolder, results: Sequence[Result] | None = None) -> list[Failure]:
    """One for each scored trial that did not pass, among `results` or else in the whole run."""
    given = map(checked, run.results() if results is None else results)
    failed = [result for result in given if scored(result) and not result.passed]
    files, attachment = run.files_of(failed), cache(run.attachment)

    @cache
    def pages(library: str) -> dict[str, Mentions]:
        corpus = run.corpus(library)
        return {page.path: Mentions(page) for page in corpus.pages} if corpus else {}

    @cache
    def reach(context: str, library: str) -> _Reach | None:
        given = attachment(context, library)
        return _reach(given, pages(library)) if given else None

    def explain(result: Result) -> Failure:
        def replies() -> list[str]:
            events = readable_transcript(run, result.trial) or []
            return [event.text for event in events if isinstance(event, ToolResult)]

        record = _Record(result, run.scoring(result.trial), files.get(result.trial, {}), cache(replies))
        found = _findings(record, reach(result.context, result.library), pages(result.library))
        return Failure(result, tuple(replace(each, library=result.library) for each in dict.fromkeys(found)))

    return [explain(result) for result in failed]


def pages_to_fix(failed: Sequence[Failure]) -> list[PageToFix]:
    """The page that accounts for the most failures first, then the symbols that no page has."""
    findings = [finding for failure in failed for finding in failure.findings if finding.symbol]
    findings.sort(key=lambda finding: (_ORDER(finding.cause), finding.page or ""))
    places = grouped(findings, lambda f: (f.library, f.page, None if f.page else f.symbol))
    pages = [PageToFix(library, page, tuple(found)) for (library, page, _), found in places.items()]
    return sorted(pages, key=lambda fix: (fix.page is None, -len(fix.trials)))


@dataclass(frozen=True)
class _Record:
    result: Result
    scoring: Scoring | None
    files: Files
    tool_replies: Callable[[], list[str]]


@dataclass(frozen=True)
class _Reach:
    offered: bool
    pages: frozenset[str]
    stuffed: frozenset[str]


def _reach(attachment: Attachment, corpus: Mapping[str, Mentions]) -> _Reach:
    held = frozenset(attachment.pages) & corpus.keys()
    on_request = attachment.servers or attachment.files or attachment.skills or attachment.readable
    if not attachment.stuffed:
        stuffed: frozenset[str] = frozenset()
    elif on_request:
        stuffed = frozenset(path for path in held if corpus[path].page.text.strip() in attachment.stuffed)
    else:
        stuffed = frozenset(held)
    offered = on_request or attachment.stuffed or attachment.memory or attachment.pages
    return _Reach(bool(offered), frozenset(held), stuffed)


def _findings(record: _Record, reach: _Reach | None, corpus: Mapping[str, Mentions]) -> list[Finding]:
    result = record.result
    if reach is None:
        return [Finding(result.trial, "unknown")]
    if not reach.offered:
        return [Finding(result.trial, "no_context")]
    if result.context_used is False:
        return [Finding(result.trial, "never_used")]
    read = [corpus[path] for path in sorted(reach.stuffed | (corpus.keys() & result.pages_read))]
    refused = _refused_models(record.scoring)
    copied = [found for misuse in result.misuses for found in _copied(record, misuse, read, reach)]
    copied += [found for model in refused for found in _copied_model(record, model, read, reach)]
    if copied:
        return copied
    found = []
    # An outside server's pages are not ours to see, so nothing can be said of what it held.
    for choice, sure in _at_stake(record) if reach.pages else []:
        options = [_needed(record, symbol, read, reach, corpus) for symbol in choice.split(" or ")]
        closest = max(options, key=lambda finding: (_ORDER(finding.cause), finding.page is not None))
        # To have seen the reference's way and taken another is no misuse, nor is it why a model was refused.
        if sure or not (refused or closest.cause == "read_but_misused"):
            found.append(closest)
    first = min((finding.cause for finding in found), key=_ORDER, default=None)
    return [finding for finding in found if finding.cause == first] or [Finding(result.trial, "unknown")]


def _copied(record: _Record, misuse: Misuse, read: Sequence[Mentions], reach: _Reach) -> list[Finding]:
    """The pages that showed the assistant this very misuse."""
    name, uses = last_name(misuse.symbol), Uses()
    for file, content in record.files.items():
        if file == misuse.file or (not misuse.file and file.endswith(".py")):
            reader = uses.read_javascript if file.endswith(SUFFIXES) else uses.read
            reader(content.decode("utf-8-sig", errors="replace"))
    spelt = {misuse.symbol} | {p for p, line in uses.found if line == misuse.line and last_name(p) == name}
    found = []
    for page in read:
        lines = [page.uses[path] for path in spelt if name in page.page.text and path in page.uses]
        if lines and _seen(record, page, name, reach):
            finding = _at(record, "docs_wrong", misuse.symbol, page, min(lines))
            found.append(replace(finding, nearest=misuse.nearest))
    return found


def _refused_models(scoring: Scoring | None) -> list[str]:
    failed = [measure for measure in scoring.measures.values() if measure.value == 0] if scoring else []
    return sorted({model for measure in failed for model in _REFUSAL.findall(measure.evidence)})


def _copied_model(record: _Record, model: str, read: Sequence[Mentions], reach: _Reach) -> list[Finding]:
    return [
        replace(_at(record, "docs_wrong", model, page, line), refused_model=True)
        for page in read
        if (line := page.line_quoting(model)) and _seen(record, page, model, reach)
    ]


def _at_stake(record: _Record) -> list[tuple[str, bool]]:
    """What the script should have used, and whether a check says so or only the reference solution."""
    code = b"\n".join(content for name, content in record.files.items() if name.endswith((".py", *SUFFIXES)))
    if record.scoring is None or (not code.strip() and record.result.status != "completed"):
        return []
    misuses, needed = record.result.misuses, record.scoring.needed_symbols
    meant = [symbol for misuse in misuses if (symbol := _meant(misuse, needed))]
    if known := meant or record.scoring.missing_symbols:
        return [(symbol, True) for symbol in dict.fromkeys(known)]
    written = set(re.findall(r"[\w$]+", code.decode(errors="replace")))
    unused = [choice for choice in needed if written.isdisjoint(map(last_name, choice.split(" or ")))]
    return [(choice, bool(misuses)) for choice in unused]


def _meant(misuse: Misuse, needed: Sequence[str]) -> str | None:
    """The nearest name is a guess, unless the API has only moved or been respelt, or the task needs it."""

    def plain(symbol: str) -> str:
        return last_name(symbol).lower().replace("_", "")

    likely = [misuse.symbol, *(symbol for choice in needed for symbol in choice.split(" or "))]
    if misuse.nearest and plain(misuse.nearest) in map(plain, likely):
        return misuse.nearest
    return misuse.symbol.partition("(")[0] if misuse.kind == "keyword" else None


def _needed(
    record: _Record, symbol: str, read: Sequence[Mentions], reach: _Reach, corpus: Mapping[str, Mentions]
) -> Finding:
    holding = [page for page in corpus.values() if page.holds(symbol)]
    shown = [page for page in read if page.holds(symbol) and _seen(record, page, last_name(symbol), reach)]
    within = [page for page in holding if page.page.path in reach.pages]
    if not holding:
        return Finding(record.result.trial, "not_in_context", symbol)
    cause: Cause = "read_but_misused" if shown else "not_retrieved" if within else "not_in_context"
    page = max(shown or within or holding, key=lambda page: page.weight(symbol))
    return _at(record, cause, symbol, page, page.line_of(symbol))


def _seen(record: _Record, page: Mentions, name: str, reach: _Reach) -> bool:
    """A search returns a part of a page, which may not be the part with the name."""
    if page.page.path in reach.stuffed:
        return True
    replies = record.tool_replies()
    return not replies or any(name in reply for reply in replies)


def _at(record: _Record, cause: Cause, symbol: str, found: Mentions, line: int | None) -> Finding:
    page = found.page
    source, there = page.origin(line) if line else (page.source, None)
    excerpt = page.text.replace("\r\n", "\n").split("\n")[line - 1].strip()[:200] if line else ""
    return Finding(record.result.trial, cause, symbol, page.path, source, there, excerpt)
