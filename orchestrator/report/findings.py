"""Why trials failed and which pages to fix, as tables."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from orchestrator.analysis.tally import grouped
from orchestrator.diagnosis.findings import CAUSES, Failure, Finding, PageToFix
from orchestrator.report.sheet import VERBATIM, ReportItem, ReportTable
from orchestrator.store.records import Result

MOST_PAGES, MOST_MISLED, _MOST_QUOTED = 10, 3, 4
MISLED = "Tasks that pass without docs and fail with them"
PROVE_IT = "The passages are leads. To test them: orchestrate docs ablate RUN."


def misled_tasks(failed: Sequence[Failure]) -> list[Failure]:
    """Return one failure for each misled task and source of docs, those with the most failures first."""
    tasks = grouped(
        (one for one in failed if one.misled), lambda one: (one.result.task, one.findings[0].docs)
    )
    return [same[0] for same in sorted(tasks.values(), key=lambda same: -len(same))]


def misled_summary(failure: Failure) -> str:
    assert failure.misled
    own, control = (f"{p.passed}/{p.trials}" for p in (failure.misled.with_docs, failure.misled.without_docs))
    task, pair = failure.result.task, failure.result.pair
    return f"{task}: {pair} passed {own}, and {control} without docs. {failure.findings[0].error}"


def misled_blocks(failed: Sequence[Failure]) -> list[ReportItem]:
    tasks, blocks = misled_tasks(failed), list[ReportItem]()
    for failure in tasks[:MOST_MISLED]:
        leads = [lead for lead in failure.findings[:3] if lead.page]
        read = [f"It read {place(lead)}\n{quoted(lead, _MOST_QUOTED)}" for lead in leads]
        diff = failure.misled.diff if failure.misled else ()
        blocks += [misled_summary(failure), Text("\n".join([*diff, *read]), VERBATIM)]
    more = f" And {len(tasks) - MOST_MISLED} more, in compare --json." * (len(tasks) > MOST_MISLED)
    return (
        [Text(MISLED, "bold"), *blocks, f"Code marked - fails, and code marked + passes. {PROVE_IT}{more}"]
        if tasks
        else []
    )


def rebuilt_table(results: Sequence[Result]) -> ReportTable:
    found = grouped((r for r in results if r.rebuilt), lambda r: (r.task, ", ".join(r.rebuilt), r.pair))
    rows = [[*names, str(len(trials))] for names, trials in sorted(found.items())]
    note = "These pass their checks, and count as failures because the task requires the feature."
    title = "Works, but rebuilt a feature that the library has"
    table = ReportTable(title, ["task", "feature", "set-up", "trials"], rows, note, labels=3)
    return table.first(MOST_PAGES, "in compare --json")


def causes_table(failed: Sequence[Failure]) -> ReportTable:
    counts = Counter(failure.cause for failure in failed)
    return ReportTable(
        "Why trials failed", ["cause", "trials"], [[CAUSES[c], str(n)] for c, n in counts.most_common()]
    )


def pages_table(pages: Sequence[PageToFix]) -> ReportTable:
    rows = [[place(fix.findings[0]), _problems(fix), confidence(fix), str(len(fix.trials))] for fix in pages]
    table = ReportTable("Pages to fix", ["page", "problem", "confidence", "failures"], rows, labels=3)
    return table.first(MOST_PAGES, "in compare --json")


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
    own = f"{finding.source}:{finding.line}" if finding.line else finding.source
    return f"{own} (in {finding.docs})" if finding.docs else own


def quoted(finding: Finding, most: int | None = None) -> str:
    lines = [line for line in finding.excerpt.splitlines() if line.strip() and "```" not in line]
    return "\n".join(f"> {line}" for line in [*lines[:most], *["[...]"] * (lines[:most] != lines)])


def problem(finding: Finding) -> str:
    symbol = finding.symbol
    match finding.cause:
        case "broken_example":
            return f"A copy of this example raised {finding.error.rstrip('.')}. {finding.change}"
        case "docs_wrong" if finding.refused_model:
            return f"Shows the model {symbol}, which is retired or unknown. Name a current one."
        case "docs_wrong":
            nearest = f" Nearest real name: {finding.nearest}." if finding.nearest else ""
            raised = f" The trial failed with {finding.error.rstrip('.')}." if finding.error else ""
            return f"Shows {symbol}, which the API check rejects.{raised}{nearest}"
        case "misled":
            return "May mislead: it is about the code that differs from what passes without docs."
        case "undocumented":
            return f"No guide explains {symbol}. Add an example of it{' here' * bool(finding.page)}."
        case "not_in_context":
            return f"Has {symbol}, but was not in the context. Add the page to it."
        case "not_retrieved":
            return f"Has {symbol}, but was not retrieved. Say in its title or description what it is for."
        case "read_but_misused":
            return f"Was read, and {symbol} was still missed or misused. Show it in a complete example."
    return ""
