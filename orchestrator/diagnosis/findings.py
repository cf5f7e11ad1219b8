"""The causes of a failed trial, what is found about each, and the ranking of the pages to fix."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from orchestrator.analysis.tally import grouped
from orchestrator.store.records import Result

Cause = Literal[
    "broken_example",
    "docs_wrong",
    "misled",
    "undocumented",
    "not_in_context",
    "not_retrieved",
    "read_but_misused",
    "task_suspect",
    "never_used",
    "no_context",
    "stopped",
    "unknown",
]
CAUSES: dict[Cause, str] = {
    "broken_example": "copied an example that does not work",
    "docs_wrong": "the docs show the wrong API",
    "misled": "passes without docs, and failed with them",
    "undocumented": "no guide explains a feature that it needs",
    "not_in_context": "the needed page was not in the context",
    "not_retrieved": "the needed page was there, but was not retrieved",
    "read_but_misused": "the page was read, and the API still misused",
    "task_suspect": "every set-up fails alike, so suspect the task",
    "never_used": "never used the context",
    "no_context": "was given no docs",
    "stopped": "ran out of time or turns, or crashed",
    "unknown": "unexplained",
}
Confidence = Literal["high", "medium", "low"]
_CONFIDENCES: tuple[Confidence, ...] = ("high", "medium", "low")
ORDER = list(CAUSES).index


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
    """The line, or for `misled` the whole passage."""
    end_line: int | None = None
    docs: str = ""
    """The context's own `docs`. Empty if it has the study's."""
    nearest: str | None = None
    """For `docs_wrong`: the real name that is closest."""
    library: str = ""
    refused_model: bool = False
    """For `docs_wrong`: the symbol is a model's name, which the provider turned down."""
    error: str = ""
    """The check that failed, and its exception."""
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
class Misled:
    """How a task went for one assistant and model, which did better on it without docs."""

    with_docs: Passes
    without_docs: Passes
    diff: tuple[str, ...]
    """The lines that differ: with `-` the failing code's, and with `+` those of code that passed."""


@dataclass(frozen=True)
class Failure:
    result: Result
    findings: tuple[Finding, ...]
    """At least one. The first has the trial's cause."""
    misled: Misled | None = None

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


def pages_to_fix(failed: Sequence[Failure]) -> list[PageToFix]:
    """The surest first, and among those the page with the most failures. Symbols on no page come last."""
    findings = [f for failure in failed for f in failure.findings if f.is_lead and not _contradicted(f)]
    findings.sort(key=lambda f: (_CONFIDENCES.index(f.confidence or "low"), ORDER(f.cause), f.page or ""))
    places = grouped(findings, lambda f: (f.library, f.docs, f.page, None if f.page else f.symbol))
    pages = [PageToFix(library, page, tuple(found)) for (library, _, page, _), found in places.items()]

    def rank(fix: PageToFix) -> tuple[bool, int, bool, int]:
        is_misleading = fix.findings[0].cause == "misled"
        return fix.page is None, _CONFIDENCES.index(fix.confidence), not is_misleading, -len(fix.trials)

    return sorted(pages, key=rank)


def _contradicted(finding: Finding) -> bool:
    """Whether the pass rates speak against a lead. A fault that the record proves stays a fault."""
    readers, others = finding.readers, finding.others
    if finding.confidence == "high" or finding.cause == "undocumented":
        return False
    if not readers.trials or not others.trials:
        return False
    advantage = readers.passed * others.trials - others.passed * readers.trials
    if finding.cause in ("not_retrieved", "not_in_context"):
        return advantage <= 0
    # Where no one passed, the rates say nothing about an example that its readers failed on.
    return advantage >= 0 and (finding.cause == "read_but_misused" or readers.passed > 0)
