"""Write an audit as a report for the terminal, or as annotations for GitHub Actions."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from contexts.corpus.project import Project
from orchestrator.docs.audit.examples import ExampleResult
from orchestrator.docs.audit.findings import Finding, annotation
from orchestrator.docs.audit.job import Audit
from orchestrator.docs.audit.runner import NOT_RUN

_ERRORS_SHOWN, _OTHERS_SHOWN = 30, 5


def annotations(found: Audit, source: str) -> Iterator[str]:
    docs, top = Path(source).expanduser().resolve(), os.environ.get("GITHUB_WORKSPACE") or "."
    project = Project.around(docs if docs.is_dir() else docs.parent)
    for one in (one for one in found.findings if not one.known):
        # A docstring's file is named from its package.
        files = (folder / one.file for folder in (project.docs, project.root / "src", project.root))
        yield annotation(
            one, next((os.path.relpath(file, top) for file in files if file.is_file()), one.file)
        )
    yield from _summary(found)


def _summary(found: Audit) -> Iterator[str]:
    blocks, new = found.blocks, Counter(one.level for one in found.findings if not one.known)
    apart = {"in the baseline": len(found.findings) - new.total(), "ignored": found.ignored}
    yield (
        f"{found.package} {found.version}. Pages: {found.pages}. "
        f"Errors: {new['error']}. Warnings: {new['warning']}."
        + "".join(f" {count} more {what}." for what, count in apart.items() if count)
    )
    reasons = {
        "with names that could not be resolved": blocks.unresolved,
        "that do not parse": blocks.not_valid,
        "that show old or wrong code on purpose": blocks.excused,
        "of output or another language": blocks.other,
    }
    unchecked = ", ".join(f"{count} {reason}" for reason, count in reasons.items() if count)
    checked = f"Code blocks checked: {blocks.checked} of {blocks.total}."
    yield f"{checked} Not checked: {unchecked}." if unchecked else checked
    # The warnings that came first also say what to do.
    yield from (f"{one[0].upper()}{one[1:].partition('. ')[0]}." for one in found.shortfalls)


def report_lines(found: Audit, show_all: bool) -> Iterator[str]:
    def section(title: str, rows: Sequence[str], most: int = _OTHERS_SHOWN) -> Iterator[str]:
        shown = rows if show_all else rows[:most]
        yield from [f"\n{title}", *(f"  {row}" for row in shown)] if rows else ()
        if len(rows) > len(shown):
            yield f"  and {len(rows) - len(shown)} more, which --all lists"

    def rows(level: str) -> list[str]:
        return _rows([one for one in found.findings if one.level == level and not one.known], show_all)

    yield from _summary(found)
    yield from section("Errors, which would break a reader's code", rows("error"), _ERRORS_SHOWN)
    yield from section("Warnings", rows("warning"))
    unchecked = [
        f"{one.file}:{one.line}: {', '.join(one.names) if one.reason == 'unresolved' else 'does not parse'}"
        for one in found.not_checked
        if one.reason != "excused"
    ]
    yield from section("Blocks not checked. `setup` in orchestrate-audit.yaml can define names", unchecked)
    if found.not_installed:
        names = ", ".join(found.not_installed[:10]) + ", ..." * (len(found.not_installed) > 10)
        yield f"\nImported but not installed, so not checked: {names}."
    if found.installable:
        yield f"  To check against them too: {' '.join(f'--with {name}' for name in found.installable[:10])}"
    if found.examples is not None:
        yield from _example_lines(found.examples)
    shallow_first = sorted(found.unmentioned, key=lambda name: name.count("."))
    yield from section("Public API that no page mentions", shallow_first)
    poor = [f"line {one.line}: {one.url}: {one.problem}" for one in found.descriptions]
    yield from section(f"Poor descriptions in {found.index}", poor)
    yield f"\nSize: about {found.tokens:,} tokens"
    for fit in found.windows:
        yield f"  {'fits' if fit.fits else 'does not fit'} the window of {fit.model} ({fit.window:,})"


def _rows(findings: Sequence[Finding], show_all: bool) -> list[str]:
    """Return a row for each message, so that one mistake on many pages buries no other."""
    alike, rows = Counter(one.message for one in findings), dict[object, str]()
    for one in findings:
        more = 0 if show_all else alike[one.message] - 1
        place = f"{one.file}:{one.line}" + f" and {more} more" * bool(more)
        rows.setdefault(one if show_all else one.message, f"{place}: {one.message}")
    return list(rows.values())


def _example_lines(examples: Sequence[ExampleResult]) -> Iterator[str]:
    counts = Counter(one.state for one in examples)
    yield f"\nPython examples: {len(examples)}. Ran: {counts['ran']}. Failed: {counts['failed']}."
    groups = {reason: [one for one in examples if one.state == state] for state, reason in NOT_RUN.items()}
    groups["takes its imports from an earlier example"] = [one for one in examples if one.earlier_imports]
    for reason, group in groups.items():
        if places := [f"{one.file}:{one.line}" for one in group]:
            yield f"  {reason}: {len(places)} ({', '.join(places[:3])}{', ...' * (len(places) > 3)})"
