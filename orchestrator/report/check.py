"""Format the result of `orchestrate check` for the terminal, a pull request and JUnit XML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from rich.text import Text

from orchestrator.analysis.causes import PageToFix
from orchestrator.analysis.changed_pages import ChangedPage
from orchestrator.analysis.regression import Change, Regression
from orchestrator.report import figures
from orchestrator.report.console import printable
from orchestrator.report.findings import pages_table
from orchestrator.report.sheet import ReportItem, ReportTable, as_text

_MOST_ROWS = 40


@dataclass(frozen=True)
class Check:
    baseline: str
    regression: Regression
    margin: float
    failed: bool
    trials_run: int
    trials: int
    pages: Sequence[ChangedPage]
    to_fix: Sequence[PageToFix]
    notices: Sequence[str]
    other_changes: Sequence[str]
    """What differs from the baseline beside the docs."""


def check_blocks(check: Check) -> list[ReportItem]:
    found = check.regression
    moved = [[c.task, c.pair, _passes(c.before), _passes(c.after)] for c in found.changes if c.difference]
    pages = [[page.source, page.how, ", ".join(page.tasks)] for page in check.pages]
    return [
        Text(_headline(check), "bold"),
        *(Text(notice, "yellow") for notice in check.notices),
        f"Ran {figures.counted(check.trials_run, 'trial')}, and reused {check.trials - check.trials_run}. "
        "The verdict is about these tasks, and no others.",
        *([f"Also changed: {'; '.join(check.other_changes)}."] if check.other_changes else []),
        *([f"No score now: {', '.join(map('/'.join, found.unmatched))}."] if found.unmatched else []),
        _first_rows("Tasks that changed", ["task", "pair", "before", "after"], moved, 2),
        _first_rows("Pages that changed", ["page", "change", "tasks that got worse with it"], pages, 3),
        pages_table(check.to_fix),
    ]


def _headline(check: Check) -> str:
    found = check.regression
    change = f"{figures.signed(found.estimate)} points ({figures.signed_span(found.interval)})"
    chance = min(found.p_worse, found.p_better)
    sure = (
        f"Chance alone gives as much with p = {chance:.2g}." if chance else "Chance cannot account for that."
    )
    why = {
        "worse": sure,
        "better": sure,
        "equivalent": f"That is within {check.margin * 100:g} points.",
        "inconclusive": "That may be chance. A baseline with more repetitions would tell.",
    }
    return f"{found.verdict}: against {check.baseline}, the pass rate moved by {change}. {why[found.verdict]}"


def _passes(shares: Sequence[float]) -> str:
    return f"{sum(shares):g}/{len(shares)}"


def _first_rows(title: str, header: list[str], rows: list[list[str]], labels: int) -> ReportTable:
    note = f"And {len(rows) - _MOST_ROWS} more." if len(rows) > _MOST_ROWS else ""
    return ReportTable(title, header, rows[:_MOST_ROWS], note, labels)


def junit(check: Check) -> bytes:
    """A case for the verdict, and one for each pair and task. A drop fails only if the check does."""
    suite = ElementTree.Element("testsuite", name="orchestrate check")

    def case(group: str, name: str, failure: str | None, text: str) -> None:
        element = ElementTree.SubElement(suite, "testcase", classname=_xml(group), name=_xml(name))
        if failure:
            ElementTree.SubElement(element, "failure", message=_xml(failure))
        ElementTree.SubElement(element, "system-out").text = _xml(text)

    case("orchestrate", "verdict", _headline(check) if check.failed else None, as_text(check_blocks(check)))
    for change in check.regression.changes:
        said = _case_text(change, check.pages)
        case(change.pair, change.task, said if check.failed and change.difference < 0 else None, said)
    suite.attrib |= {
        "tests": str(len(suite)),
        "failures": str(len(suite.findall("*/failure"))),
        "errors": "0",
    }
    root = ElementTree.Element("testsuites")
    root.append(suite)
    content: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return content


def _case_text(change: Change, pages: Sequence[ChangedPage]) -> str:
    concerned = ", ".join(page.source for page in pages if change.task in page.tasks)
    passes = f"Passed {_passes(change.before)} before and {_passes(change.after)} now."
    return f"{passes} Pages: {concerned}" if concerned else passes


def _xml(text: str) -> str:
    return re.sub("[\ud800-\udfff\ufffe\uffff]", "\ufffd", printable(text))
