"""Why trials failed and which pages to fix, as tables."""

from collections import Counter
from collections.abc import Sequence

from orchestrator.analysis.tally import grouped
from orchestrator.diagnosis.causes import CAUSES, Failure, Finding, PageToFix
from orchestrator.report.sheet import ReportTable

MOST_PAGES = 10


def causes_table(failed: Sequence[Failure]) -> ReportTable:
    counts = Counter(failure.cause for failure in failed)
    return ReportTable(
        "Why trials failed", ["cause", "trials"], [[CAUSES[c], str(n)] for c, n in counts.most_common()]
    )


def pages_table(pages: Sequence[PageToFix]) -> ReportTable:
    rows = [
        [place(fix.findings[0]), _problems(fix), confidence(fix), str(len(fix.trials))]
        for fix in pages[:MOST_PAGES]
    ]
    note = f"And {len(pages) - MOST_PAGES} more, in compare --json." if len(pages) > MOST_PAGES else ""
    return ReportTable("Pages to fix", ["page", "problem", "confidence", "failures"], rows, note, labels=3)


def confidence(fix: PageToFix) -> str:
    """With the pass rates of the page's readers and of the others, if there were both."""
    readers, others = fix.findings[0].readers, fix.findings[0].others
    if not readers.trials or not others.trials:
        return fix.confidence
    rates = f"{readers.passed}/{readers.trials} readers passed, {others.passed}/{others.trials} others"
    return f"{fix.confidence} ({rates})"


def _problems(fix: PageToFix) -> str:
    first = place(fix.findings[0])
    return "\n".join(
        problem(found) if place(found) == first else f"{place(found)}: {problem(found)}"
        for found in distinct(fix)[:3]
    )


def distinct(fix: PageToFix) -> list[Finding]:
    """One finding for each problem of the page, however many trials met it."""
    return [
        same[0] for same in grouped(fix.findings, lambda f: (f.cause, f.symbol, f.source, f.line)).values()
    ]


def place(finding: Finding) -> str:
    if finding.source is None:
        return "(no page)"
    return f"{finding.source}:{finding.line}" if finding.line else finding.source


def problem(finding: Finding) -> str:
    symbol = finding.symbol
    match finding.cause:
        case "broken_example":
            return f"A copy of this example raised {finding.error.rstrip('.')}. {finding.change}"
        case "docs_wrong" if finding.refused_model:
            return f"Shows the model {symbol}, which is retired or unknown. Name a current one."
        case "docs_wrong":
            nearest = f" Nearest real name: {finding.nearest}." if finding.nearest else ""
            raised = f" A copy raised {finding.error.rstrip('.')}." if finding.error else ""
            return f"Shows {symbol}, which the API check rejects.{raised}{nearest}"
        case "not_in_context" if finding.page:
            return f"Has {symbol}, but was not in the context. Add the page to it."
        case "not_in_context":
            return f"No page shows {symbol}. Add an example of it."
        case "not_retrieved":
            return f"Has {symbol}, but was not retrieved. Say in its title or description what it is for."
        case "read_but_misused":
            return f"Was read, and {symbol} was still missed or misused. Show it in a complete example."
    return ""
