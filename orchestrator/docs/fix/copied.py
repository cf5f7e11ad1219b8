"""Repair the examples that failed trials copied, as edits to the files that they are written in."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from contexts.corpus.examples.page_examples import PageExample, page_examples
from contexts.corpus.pages import Page
from orchestrator.analysis.tally import grouped
from orchestrator.diagnosis.findings import Failure, Finding
from orchestrator.docs.audit.repairs import Repair, Repairer
from orchestrator.docs.audit.runner import NOT_RUN
from orchestrator.docs.fix.edits import Edit, Fix, without_overlaps
from orchestrator.docs.fix.examples import ExampleCheck
from orchestrator.docs.fix.renamed import renamed
from orchestrator.docs.fix.sources import Sources
from orchestrator.report.findings import place, problem
from orchestrator.report.fixes import Change
from orchestrator.store.run_folder import RunFolder


def repair_copied(
    run: RunFolder, failed: Sequence[Failure], sources: Sources, check: ExampleCheck
) -> list[Fix]:
    library = sources.key
    corpus = run.corpus(library)
    seen = {path: page.text for path, page in corpus.by_path.items()} if corpus else {}
    for context in run.study.contexts:
        given = run.attachment(context.name, library)
        seen |= {file.name: file.text for file in given.own_files} if given else {}
    findings = [
        finding
        for failure in failed
        for finding in failure.findings
        if finding.library == library and finding.cause in ("broken_example", "docs_wrong")
    ]
    if not check.runner:
        by_line = grouped(findings, lambda f: (f.page, f.page_line, f.symbol))
        return _checked(
            list(_merged([renamed(_by_hand(own), own, sources, check) for own in by_line.values()])), sources
        )
    if not findings:
        return []
    examples = [example for page in sources.pages.values() for example in page_examples(page.text)]
    modules = sources.library.modules
    repairer = Repairer(check.runner, check.checker, modules, check.api, examples)
    by_example = grouped(findings, lambda f: (str(f.page), _example_at(seen[str(f.page)], f.page_line)))
    repaired = [_repaired(run, *key, found, sources, repairer) for key, found in by_example.items()]
    return _checked(list(_merged(repaired)), sources)


def _by_hand(findings: Sequence[Finding]) -> Change:
    trials = tuple(dict.fromkeys(finding.trial for finding in findings))
    return Change(place(findings[0]), problem(findings[0]), trials, "by_hand")


def _example_at(text: str, line: int | None) -> PageExample | None:
    return next((example for example in page_examples(text) if line in example.lines), None)


def _repaired(
    run: RunFolder,
    path: str,
    seen: PageExample | None,
    findings: Sequence[Finding],
    sources: Sources,
    repairer: Repairer,
) -> Fix:
    by_hand = _by_hand(findings)
    if seen is None:
        return Fix(replace(by_hand, evidence="It is not in a Python example."))
    if not (found := _as_it_is_now(path, seen, sources.pages)):
        return Fix(replace(by_hand, evidence="Your files no longer have this example."))
    page, example = found
    examples = page_examples(page.text)
    scorings = filter(None, map(run.scoring, by_hand.trials))
    repair = repairer.repair(
        example,
        examples,
        alone=any(finding.cause == "broken_example" for finding in findings),
        needed={symbol for scoring in scorings for symbol in scoring.needed_symbols},
    )
    if repair is None:
        return Fix(replace(by_hand, evidence="No import or new name makes it run."))
    what, edits = " ".join(repair.changes), _source_edits(page, example, repair, sources)
    if not edits:
        return Fix(replace(by_hand, what=what, evidence="Its lines were not found in a source file."))
    file, line = page.origin(min(repair.lines))
    error = next((finding.error for finding in findings if finding.error), "the API check's finding")
    ends = "runs" if repair.run.state == "ran" else f"runs until it {NOT_RUN[repair.run.state]}"
    change = Change(
        f"{file}:{line}",
        what,
        by_hand.trials,
        "repaired",
        f"It now {ends}, without {error.rstrip('.')}.",
        "example",
    )
    if repairer.runs_in_its_page(example, examples) and (example.is_session or repair.builds_on_others):
        # Examples at a prompt are one session by convention, which is also how doctest runs them.
        change = replace(change, verdict="set_apart", evidence="It works after the page's earlier examples.")
        change = replace(change, patch="set-apart/imports.patch")
    elif repair.guessed:
        change = replace(change, verdict="set_apart", evidence=f"It {ends}, but the new name is a guess.")
    elif not any(finding.cause == "broken_example" or finding.confidence == "high" for finding in findings):
        # An upgrade guide shows the old API on purpose.
        change = replace(
            change, verdict="set_apart", evidence=f"It {ends}, but no trial copied this example."
        )
    return Fix(change, edits, (page.path, repair.code) if sources.shows_edits_of(file) else None)


def _as_it_is_now(path: str, seen: PageExample, pages: Mapping[str, Page]) -> tuple[Page, PageExample] | None:
    """Pages may have been edited since the run, or the run may have read the published site."""
    longest = max(map(str.strip, seen.code.split("\n")), key=len)
    same = [
        (page, example)
        for page in ([pages[path]] if path in pages else pages.values())
        if longest in page.text
        for example in page_examples(page.text)
        if example.code.strip() == seen.code.strip()
    ]
    return min(same, key=lambda found: abs(found[1].line - seen.line), default=None)


def _source_edits(page: Page, example: PageExample, repair: Repair, sources: Sources) -> tuple[Edit, ...]:
    """Each new line gets what stands around the old one in the source: its margin, prompt or JSON quotes."""
    edits: list[Edit] = []
    for at, new_lines in repair.lines.items():
        name, number = page.origin(at)
        file, old = sources.file(name), example.code.split("\n")[at - example.line].rstrip()
        if not file or not number or number > len(file.lines):
            return ()
        in_notebook = file.path.suffix == ".ipynb"
        old, *new = (json.dumps(t, ensure_ascii=False)[1:-1] if in_notebook else t for t in (old, *new_lines))
        before, found, after = file.lines[number - 1].rpartition(old)
        if not found:
            return ()
        added = [f'{before}{line}\\n",' if in_notebook else (before + line).rstrip() for line in new[:-1]]
        lines = [*file.lines[: number - 1], *added, before + new[-1].rstrip() + after, *file.lines[number:]]
        edits += file.edits_to("\n".join(lines))
    return tuple(edits)


def _merged(repaired: Sequence[Fix]) -> Iterator[Fix]:
    """A snippet that several pages include is repaired once."""
    for first, *same in grouped(repaired, lambda one: one.edits or one.change).values():
        best = next((one for one in (first, *same) if one.change.verdict == "repaired"), first)
        trials = dict.fromkeys(trial for one in (first, *same) for trial in one.change.trials)
        yield replace(best, change=replace(best.change, trials=tuple(trials)))


def _checked(repaired: Sequence[Fix], sources: Sources) -> list[Fix]:
    """Read the edited files again: a page that includes a part of a file may not show a line added to it."""
    result = without_overlaps(repaired)
    kept = [edit for one in result if one.change.verdict == "repaired" for edit in one.edits]
    pages = sources.pages_with(kept) if kept else {}
    for index, one in enumerate(result):
        if one.change.verdict == "repaired" and one.shown_in:
            path, code = one.shown_in
            shown = page_examples(pages[path].text) if path in pages else []
            if code.split() not in (example.code.split() for example in shown):
                evidence = "The page would not show the edit, because it includes only a part of that file."
                result[index] = one.by_hand(evidence)
    return result
