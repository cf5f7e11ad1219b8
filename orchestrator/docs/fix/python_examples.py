"""Run a Python example, and repair its imports and names in the file that it is written in."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

from contexts.corpus.examples.page_examples import PageExample, page_examples
from contexts.corpus.pages import Page
from orchestrator.analysis.tally import grouped
from orchestrator.diagnosis.findings import Finding
from orchestrator.docs.audit.runner import NOT_RUN, ExampleRun
from orchestrator.docs.fix.changes import Change
from orchestrator.docs.fix.edits import Edit
from orchestrator.docs.fix.examples import ExampleCheck, change_for
from orchestrator.docs.fix.repairs import Repair, Repairer
from orchestrator.docs.fix.sources import Sources
from orchestrator.store.run_folder import RunFolder


class PythonCheck(ExampleCheck):
    def runs(self, page: Page) -> dict[str, Callable[[], ExampleRun]]:
        examples = page_examples(page.text)
        return {one.code: partial(self.runner.run, one, examples, page.setup) for one in examples}

    def repairs(self, run: RunFolder, findings: Sequence[Finding]) -> Iterator[Change]:
        corpus = run.corpus(self.sources.key)
        seen = {path: page.text for path, page in corpus.by_path.items()} if corpus else {}
        for context in run.study.contexts:
            given = run.attachment(context.name, self.sources.key)
            seen |= {file.name: file.text for file in given.own_files} if given else {}
        by_example = grouped(findings, lambda f: (str(f.page), _example_at(seen[str(f.page)], f.page_line)))
        return (self._repaired(run, *key, found) for key, found in by_example.items())

    @cached_property
    def _repairer(self) -> Repairer:
        examples = [example for page in self.sources.pages.values() for example in page_examples(page.text)]
        return Repairer(self.runner, self.checker, self.sources.library.modules, self.api, examples)

    def _repaired(
        self, run: RunFolder, path: str, seen: PageExample | None, findings: Sequence[Finding]
    ) -> Change:
        change, sources = change_for(findings), self.sources
        if seen is None:
            return change.decided("by_hand", "It is not in a Python example.")
        if not (found := _as_it_is_now(path, seen, sources.pages)):
            return change.decided("by_hand", "Your files no longer have this example.")
        page, example = found
        examples, scorings = page_examples(page.text), filter(None, map(run.scoring, change.trials))
        is_broken = any(finding.cause == "broken_example" for finding in findings)
        needed = {symbol for scoring in scorings for symbol in scoring.needed_symbols}
        if not (repair := self._repairer.repair(example, examples, alone=is_broken, needed=needed)):
            return change.decided("by_hand", "No import or new name makes it run.")
        change = replace(change, what=" ".join(repair.changes))
        if not (edits := _source_edits(page, example, repair, sources)):
            return change.decided("by_hand", "Its lines were not found in a source file.")
        file, line = page.origin(min(repair.lines))
        shown_in = (page.path, repair.code) if sources.shows_edits_of(file) else None
        change = replace(change, place=f"{file}:{line}", edits=edits, shown_in=shown_in)
        ends = "runs" if repair.run.state == "ran" else f"runs until it {NOT_RUN[repair.run.state]}"
        # Examples at a prompt are one session by convention, which is also how doctest runs them.
        is_part = example.is_session or repair.builds_on_others
        if is_part and self._repairer.runs_in_its_page(example, examples):
            change = replace(change, patch="set-apart/imports.patch")
            return change.decided("set_apart", "It works after the page's earlier examples.")
        if repair.guessed:
            return change.decided("set_apart", f"It {ends}, but the new name is a guess.")
        if not is_broken and not any(finding.confidence == "high" for finding in findings):
            # An upgrade guide shows the old API on purpose.
            return change.decided("set_apart", f"It {ends}, but no trial copied this example.")
        error = next((finding.error for finding in findings if finding.error), "the API check's finding")
        return change.decided("repaired", f"It now {ends}, without {error.rstrip('.')}.", "example")


def _example_at(text: str, line: int | None) -> PageExample | None:
    return next((example for example in page_examples(text) if line in example.lines), None)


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
