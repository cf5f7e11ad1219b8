"""Format the result of `orchestrate check` for the terminal, a pull request and JUnit XML."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from rich.text import Text

from orchestrator.analysis.regression import Regression, TaskShares
from orchestrator.diagnosis.changed_pages import ChangedPage
from orchestrator.diagnosis.findings import PageToFix
from orchestrator.report import figures
from orchestrator.report.console import printable
from orchestrator.report.figures import passes
from orchestrator.report.findings import pages_table
from orchestrator.report.sheet import ReportItem, ReportTable, as_text
from orchestrator.report.tables import errors_table
from orchestrator.store.records import Result

VERDICT, JUNIT = "check.md", "check.xml"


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
    named: Callable[[str], str]
    """Gives a pair its readable name."""


def check_blocks(check: Check) -> list[ReportItem]:
    found = check.regression
    moved = [
        [c.task, check.named(c.pair), passes(c.before), passes(c.after)]
        for c in found.changes
        if c.difference
    ]
    about_pages = ["page", "change", "tasks that got worse with it"]
    pages = [[page.source, page.how, ", ".join(page.tasks)] for page in check.pages]
    return [
        Text(_headline(check), "bold"),
        *(Text(notice, "yellow") for notice in check.notices),
        f"Ran {figures.counted(check.trials_run, 'trial')}, and reused {check.trials - check.trials_run}. "
        "The verdict is about these tasks, and the trials that could see the change.",
        *([f"Also changed: {'; '.join(check.other_changes)}."] if check.other_changes else []),
        *([f"No score now: {', '.join(map('/'.join, found.unmatched))}."] if found.unmatched else []),
        ReportTable("Tasks that changed", ["task", "set-up", "before", "after"], moved, labels=2).first(40),
        ReportTable("Pages that changed", about_pages, pages, labels=3).first(40),
        pages_table(check.to_fix),
    ]


def no_verdict_blocks(baseline: str, reason: str, results: Sequence[Result]) -> list[ReportItem]:
    headline = f"no verdict: the check against {baseline} did not finish."
    return [Text(headline, "bold"), f"Why: {reason}", errors_table(results, most=5)]


def _headline(check: Check) -> str:
    found = check.regression
    start = f"{found.verdict}: against {check.baseline},"
    if not found.changes:
        return f"{start} no task has a score under the same rules on both sides, so nothing was compared."
    if found.verdict == "equivalent" and all(c.reused and not c.difference for c in found.changes):
        return f"{start} no trial had to be run again, and no score moved."
    interval = figures.signed_span(found.interval)
    moved = f"the pass rate moved by {figures.signed(found.estimate)} points ({interval})"
    if found.broken:
        broke = f"{figures.listed(found.broken, 5)} got worse. Chance cannot account for that"
        return f"{start} {broke}. Over all tasks, {moved}."
    sure = f"Chance alone gives as much with p = {min(found.p_worse, found.p_better):.2g}."
    why = {
        "worse": sure,
        "better": sure,
        "equivalent": f"That is within {check.margin * 100:g} points.",
        "inconclusive": "That may be chance. A baseline with more repetitions would tell.",
    }
    return f"{start} {moved}. {why[found.verdict]}"


def junit(check: Check) -> bytes:
    """A case for the verdict, and one for each pair and task. A drop fails only if the check does."""
    text = as_text(check_blocks(check))
    cases = [_case("orchestrate", "verdict", text, _headline(check) if check.failed else None)]
    for change in check.regression.changes:
        said = _case_text(change, check.pages)
        cases.append(
            _case(change.pair, change.task, said, said if check.failed and change.difference < 0 else None)
        )
    return _document(cases)


def no_verdict_junit(blocks: Sequence[ReportItem]) -> bytes:
    text = as_text(blocks)
    return _document([_case("orchestrate", "verdict", text, " ".join(as_text(blocks[:2]).split()), "error")])


def _case(
    group: str, name: str, text: str, problem: str | None, kind: str = "failure"
) -> ElementTree.Element:
    element = ElementTree.Element("testcase", classname=_xml(group), name=_xml(name))
    if problem:
        ElementTree.SubElement(element, kind, message=_xml(problem))
    ElementTree.SubElement(element, "system-out").text = _xml(text)
    return element


def _document(cases: Sequence[ElementTree.Element]) -> bytes:
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="orchestrate check", tests=str(len(cases)))
    suite.extend(cases)
    suite.attrib |= {f"{kind}s": str(len(suite.findall(f"*/{kind}"))) for kind in ("failure", "error")}
    content: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return content


def _case_text(change: TaskShares, pages: Sequence[ChangedPage]) -> str:
    concerned = ", ".join(page.source for page in pages if change.task in page.tasks)
    said = f"Passed {passes(change.before)} before and {passes(change.after)} now."
    return f"{said} Pages: {concerned}" if concerned else said


def _xml(text: str) -> str:
    return re.sub("[\ud800-\udfff\ufffe\uffff]", "\ufffd", printable(text))
