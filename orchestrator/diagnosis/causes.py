"""Why each failed trial failed, as far as its record shows, and which pages account for the most."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal

from assistants.transcript import ToolResult
from contexts.attachment import Attachment
from contexts.corpus.examples.javascript import SUFFIXES
from contexts.corpus.pages import Corpus, Page
from orchestrator.analysis.dataset import readable_transcript
from orchestrator.analysis.tally import checked, grouped, scored
from orchestrator.analysis.tracebacks import Raised, raised_in, was_stopped
from orchestrator.diagnosis.copied_examples import broken_examples, copies, is_copied_up_to
from orchestrator.diagnosis.mentions import Mentions, Uses, last_name
from orchestrator.store.records import Misuse, Result, Scoring
from orchestrator.store.run_folder import RunFolder
from prompts.suite import Files

Cause = Literal[
    "broken_example",
    "docs_wrong",
    "not_in_context",
    "not_retrieved",
    "read_but_misused",
    "never_used",
    "no_context",
    "stopped",
    "unknown",
]
CAUSES: dict[Cause, str] = {
    "broken_example": "copied an example that does not work",
    "docs_wrong": "the docs show the wrong API",
    "not_in_context": "the needed page was not in the context",
    "not_retrieved": "the needed page was there, but was not retrieved",
    "read_but_misused": "the page was read, and the API still misused",
    "never_used": "never used the context",
    "no_context": "was given no docs",
    "stopped": "ran out of time or turns, or crashed",
    "unknown": "unknown",
}
Confidence = Literal["high", "medium", "low"]
_CONFIDENCES: tuple[Confidence, ...] = ("high", "medium", "low")
_ORDER = list(CAUSES).index
# How Anthropic's API and OpenAI's turn down a model that is retired or unknown.
_REFUSAL = re.compile(r"404\b.*?\bmodel(?:: | `)([\w.-]*\w)")


@dataclass(frozen=True)
class Passes:
    passed: int = 0
    trials: int = 0


@dataclass(frozen=True)
class Finding:
    trial: str
    cause: Cause
    symbol: str | None = None
    """The wrong API for `docs_wrong`, an undefined name for `broken_example`, or else the needed API."""
    page: str | None = None
    """Its path in the corpus, or the name of a file of the user's. None if no page has the symbol."""
    source: str | None = None
    line: int | None = None
    """The file to edit, and the line in it."""
    excerpt: str = ""
    nearest: str | None = None
    """For `docs_wrong`: the real name that is closest."""
    library: str = ""
    refused_model: bool = False
    """For `docs_wrong`: the symbol is a model's name, which the provider turned down."""
    error: str = ""
    """The exception that the trial's code raised."""
    change: str = ""
    """For `broken_example`: what to change, as a sentence."""
    confidence: Confidence | None = None
    """`high` if the record proves the page's fault, and `low` if only the reference solution suggests it."""
    page_line: int | None = None
    """The line in the page as the assistant got it."""
    readers: Passes = Passes()
    others: Passes = Passes()
    """On the tasks whose failures point at the page: the trials that read it, and those that did not."""

    @property
    def is_lead(self) -> bool:
        """Whether it points at something in the docs."""
        return bool(self.symbol or self.page)


@dataclass(frozen=True)
class Failure:
    result: Result
    findings: tuple[Finding, ...]
    """At least one. The first has the trial's cause."""

    @property
    def cause(self) -> Cause:
        return self.findings[0].cause


@dataclass(frozen=True)
class PageToFix:
    library: str
    page: str | None
    """None for a symbol that no page has."""
    findings: tuple[Finding, ...]
    """The surest first."""

    @property
    def trials(self) -> list[str]:
        return list(dict.fromkeys(finding.trial for finding in self.findings))

    @property
    def confidence(self) -> Confidence:
        return self.findings[0].confidence or "low"


def failures(run: RunFolder, results: Sequence[Result] | None = None) -> list[Failure]:
    """One for each scored trial that did not pass, among `results` or else in the whole run."""
    given = list(filter(scored, map(checked, run.results() if results is None else results)))
    failed = [result for result in given if not result.passed]
    files = run.files_of(failed)

    @cache
    def mentions(corpus: Corpus | None) -> dict[str, Mentions]:
        return {page.path: Mentions(page) for page in corpus.pages} if corpus else {}

    @cache
    def pages(context: str, library: str) -> dict[str, Mentions]:
        return mentions(run.corpus(library, context))

    @cache
    def reach(context: str, library: str) -> _Reach | None:
        given = run.attachment(context, library)
        return _reach(given, pages(context, library)) if given else None

    def explain(result: Result) -> Failure:
        def replies() -> list[str]:
            events = readable_transcript(run, result.trial) or []
            return [event.text for event in events if isinstance(event, ToolResult)]

        record = _Record(result, run.scoring(result.trial), files.get(result.trial, {}), cache(replies))
        found = _findings(
            record, reach(result.context, result.library), pages(result.context, result.library)
        )
        return Failure(result, tuple(replace(each, library=result.library) for each in dict.fromkeys(found)))

    def has_read(result: Result, page: str) -> bool:
        held = reach(result.context, result.library)
        return page in result.pages_read or bool(held and (page in held.stuffed or page in held.own_files))

    explained = [explain(result) for result in failed]
    stopped = {failure.result.trial for failure in explained if failure.cause == "stopped"}
    finished = [result for result in given if result.status == "completed" and result.trial not in stopped]
    return _with_readers(explained, finished, has_read)


def _with_readers(
    failed: Sequence[Failure], results: Sequence[Result], has_read: Callable[[Result, str], bool]
) -> list[Failure]:
    by_task = grouped(results, lambda result: result.task)
    pointing = grouped(((f, one.result) for one in failed for f in one.findings), lambda x: x[0].page)

    @cache
    def passes(library: str, page: str, read: bool) -> Passes:
        tasks = {result.task for _, result in pointing[page] if result.library == library}
        trials = [one for task in tasks for one in by_task.get(task, ()) if has_read(one, page) == read]
        return Passes(sum(bool(one.passed) for one in trials), len(trials))

    def counted(finding: Finding) -> Finding:
        if finding.page is None:
            return finding
        readers, others = (passes(finding.library, finding.page, read) for read in (True, False))
        return replace(finding, readers=readers, others=others)

    return [Failure(one.result, tuple(map(counted, one.findings))) for one in failed]


def pages_to_fix(failed: Sequence[Failure]) -> list[PageToFix]:
    """The surest first, and among those the page with the most failures. Symbols on no page come last."""
    findings = [f for failure in failed for f in failure.findings if f.is_lead and not _contradicted(f)]
    findings.sort(key=lambda f: (_CONFIDENCES.index(f.confidence or "low"), _ORDER(f.cause), f.page or ""))
    places = grouped(findings, lambda f: (f.library, f.page, None if f.page else f.symbol))
    pages = [PageToFix(library, page, tuple(found)) for (library, page, _), found in places.items()]
    return sorted(pages, key=lambda f: (f.page is None, _CONFIDENCES.index(f.confidence), -len(f.trials)))


def _contradicted(finding: Finding) -> bool:
    """Whether the pass rates speak against a lead. A fault that the record proves stays a fault."""
    readers, others = finding.readers, finding.others
    if finding.confidence == "high" or not readers.trials or not others.trials:
        return False
    advantage = readers.passed * others.trials - others.passed * readers.trials
    if finding.cause in ("not_retrieved", "not_in_context"):
        return advantage <= 0
    # Where no one passed, the rates say nothing about an example that its readers failed on.
    return advantage >= 0 and (finding.cause == "read_but_misused" or readers.passed > 0)


@dataclass(frozen=True)
class _Record:
    result: Result
    scoring: Scoring | None
    files: Files
    tool_replies: Callable[[], list[str]]

    @cached_property
    def python(self) -> dict[str, str]:
        sources = {name: content for name, content in self.files.items() if name.endswith(".py")}
        return {name: content.decode("utf-8-sig", errors="replace") for name, content in sources.items()}

    @cached_property
    def raised(self) -> Raised | None:
        return raised_in(self.scoring, self.python)


@dataclass(frozen=True)
class _Reach:
    offered: bool
    pages: frozenset[str]
    stuffed: frozenset[str]
    on_disk: bool
    own_files: Mapping[str, Mentions]


def _reach(attachment: Attachment, corpus: Mapping[str, Mentions]) -> _Reach:
    held = frozenset(attachment.pages) & corpus.keys()
    on_disk = attachment.files or attachment.skills
    on_request = attachment.servers or on_disk or attachment.readable or attachment.website
    if not attachment.stuffed:
        stuffed: frozenset[str] = frozenset()
    elif on_request:
        stuffed = frozenset(path for path in held if corpus[path].page.text.strip() in attachment.stuffed)
    else:
        stuffed = frozenset(held)
    own = {
        file.name: Mentions(Page(path=file.name, title=file.name, text=file.text, source=file.name))
        for file in attachment.own_files
    }
    in_prompt = attachment.stuffed + attachment.memory
    stuffed |= {name for name in own if own[name].page.text.strip() in in_prompt}
    offered = on_request or in_prompt or attachment.pages
    return _Reach(bool(offered), frozenset(held), stuffed, bool(on_disk), own)


def _findings(record: _Record, reach: _Reach | None, corpus: Mapping[str, Mentions]) -> list[Finding]:
    result = record.result
    if result.status != "completed" or was_stopped(record.scoring):
        return [Finding(result.trial, "stopped")]
    if reach is None:
        return [Finding(result.trial, "unknown")]
    if not reach.offered:
        return [Finding(result.trial, "no_context")]
    read = [corpus[path] for path in sorted(corpus.keys() & {*reach.stuffed, *result.pages_read})]
    if faults := _faults_of_examples(record, read, reach, corpus):
        return faults
    if result.context_used is False:
        return [Finding(result.trial, "never_used")]
    refused, found = _refused_models(record.scoring), []
    # An outside server's pages are not ours to see, so nothing can be said of what it held.
    for choice, sure in _at_stake(record) if reach.pages else []:
        options = [_needed(record, symbol, read, reach, corpus) for symbol in choice.split(" or ")]
        closest = max(options, key=lambda finding: (_ORDER(finding.cause), finding.page is not None))
        # To take another way than the reference's is no misuse, nor why a model was refused or code raised.
        if sure or not (refused or record.raised or closest.cause == "read_but_misused"):
            found.append(replace(closest, confidence="medium" if sure else "low"))
    first = min((finding.cause for finding in found), key=_ORDER, default=None)
    return [finding for finding in found if finding.cause == first] or [Finding(result.trial, "unknown")]


def _faults_of_examples(
    record: _Record, read: Sequence[Mentions], reach: _Reach, corpus: Mapping[str, Mentions]
) -> list[Finding]:
    """The examples that do not work and that the trial copied, then those that show its wrong API."""
    known = [*read, *reach.own_files.values()] if record.result.context_used is not False else []
    # Some assistants do not report which files they open. Then only copied code shows what they read.
    unreported = reach.on_disk and not record.tool_replies()
    within = [*(corpus[path] for path in sorted(reach.pages)), *reach.own_files.values()]
    sources = within if unreported else known
    wrong = [f for misuse in record.result.misuses for f in _wrong_api(record, misuse, known, sources, reach)]
    models = [
        f for name in _refused_models(record.scoring) for f in _copied_model(record, name, known, reach)
    ]
    raised = record.raised
    if raised is None or models or any(finding.error for finding in wrong):
        return wrong + models
    broken = [
        replace(
            _at(record, "broken_example", raised.undefined_name, one.copy.page, one.line),
            change=one.change,
            confidence="high" if one.proven else "medium",
            error=str(raised),
        )
        for one in broken_examples(raised, record.python, sources)
        if _seen(record, one.copy.page, _longest_word(one.copy.page, one.copy.line), reach)
    ]
    return broken + wrong


def _longest_word(found: Mentions, line: int) -> str:
    return max(re.findall(r"\w+", found.page.text.split("\n")[line - 1]), key=len, default="")


def _wrong_api(
    record: _Record, misuse: Misuse, read: Sequence[Mentions], sources: Sequence[Mentions], reach: _Reach
) -> list[Finding]:
    """The example that the trial copied this misuse from, and the other pages that showed it the same."""
    name, uses = last_name(misuse.symbol), Uses()
    for file, content in record.files.items():
        if file == misuse.file or (not misuse.file and file.endswith(".py")):
            reader = uses.read_javascript if file.endswith(SUFFIXES) else uses.read
            reader(content.decode("utf-8-sig", errors="replace"))
    spelt = {misuse.symbol} | {p for p, line in uses.found if line == misuse.line and last_name(p) == name}
    shown = {
        page: min(lines)
        for page in read
        if name in page.page.text and (lines := [page.uses[path] for path in spelt if path in page.uses])
    }
    code = record.python.get(misuse.file, "")
    # The same line may be right in an example whose variables hold something else.
    copied = {
        copy.page: copy.line
        for copy in copies(code, misuse.line, sources)
        if spelt & copy.page.uses.keys() or is_copied_up_to(copy, code)
    }
    raised = record.raised
    error = str(raised) if raised and name in raised.message else ""
    return [
        replace(
            _at(record, "docs_wrong", misuse.symbol, page, line),
            nearest=misuse.nearest,
            error=error,
            confidence="high" if page in copied and misuse.kind != "forbidden" else "medium",
        )
        for page, line in (shown | copied).items()
        if _seen(record, page, name, reach)
    ]


def _refused_models(scoring: Scoring | None) -> list[str]:
    failed = [measure for measure in scoring.measures.values() if measure.value == 0] if scoring else []
    return sorted({model for measure in failed for model in _REFUSAL.findall(measure.evidence)})


def _copied_model(record: _Record, model: str, read: Sequence[Mentions], reach: _Reach) -> list[Finding]:
    return [
        replace(_at(record, "docs_wrong", model, page, line), refused_model=True, confidence="high")
        for page in read
        if (line := page.line_quoting(model)) and _seen(record, page, model, reach)
    ]


def _at_stake(record: _Record) -> list[tuple[str, bool]]:
    """What the script should have used, and whether a check says so or only the reference solution."""
    code = b"\n".join(content for name, content in record.files.items() if name.endswith((".py", *SUFFIXES)))
    if record.scoring is None or not code.strip():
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


def _at(record: _Record, cause: Cause, symbol: str | None, found: Mentions, line: int | None) -> Finding:
    page = found.page
    source, there = page.origin(line) if line else (page.source, None)
    excerpt = page.text.replace("\r\n", "\n").split("\n")[line - 1].strip()[:200] if line else ""
    return Finding(record.result.trial, cause, symbol, page.path, source, there, excerpt, page_line=line)
