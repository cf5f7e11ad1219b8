"""Run a TypeScript or JavaScript example, and repair it with the name that the compiler suggests."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from contexts.corpus.examples import javascript
from contexts.corpus.examples.blocks import Example
from contexts.corpus.examples.javascript import javascript_examples
from contexts.corpus.pages import Page
from orchestrator.analysis.tally import grouped
from orchestrator.diagnosis.findings import Finding
from orchestrator.diagnosis.mentions import last_name
from orchestrator.docs.audit.runner import SECONDS, ExampleRun
from orchestrator.docs.fix.changes import Change
from orchestrator.docs.fix.edits import Edit
from orchestrator.docs.fix.examples import ExampleCheck, change_for
from orchestrator.docs.fix.repairs import is_respelling
from orchestrator.store.run_folder import RunFolder
from prompts.suite import Task


class TypeScriptCheck(ExampleCheck):
    def runs(self, page: Page) -> dict[str, Callable[[], ExampleRun]]:
        return {one.code: partial(self._run, one) for one in javascript_examples(page.text)}

    def repairs(self, run: RunFolder, findings: Sequence[Finding]) -> Iterator[Change]:
        return map(self._renamed, grouped(findings, lambda f: (f.page, f.page_line, f.symbol)).values())

    def _renamed(self, findings: Sequence[Finding]) -> Change:
        """The findings are of one line. The repair must compile, and must not fail when it is run."""
        change, sources = change_for(findings), self.sources
        finding, page = findings[0], sources.pages.get(findings[0].page or "")
        examples = javascript_examples(page.text) if page and finding.excerpt else []
        holding = [(n, one) for n, one in enumerate(examples) if finding.excerpt in one.code]
        if not page or not holding or not finding.symbol or not finding.nearest:
            return change.decided("by_hand", "No example of your files has it, or no other name is near.")
        number, example = min(holding, key=lambda pair: abs(pair[1].line - (finding.page_line or 0)))
        old, new, edits = last_name(finding.symbol), last_name(finding.nearest), []
        word = re.compile(rf"""(?<![\w$'"]){re.escape(old)}(?![\w$'"])""")
        for at, text in enumerate(example.code.split("\n"), example.line):
            name, line = page.origin(at)
            if word.search(text) and line and (file := sources.file(name)):
                edits.append(Edit(file, line - 1, line, (word.sub(lambda _: new, file.lines[line - 1]),)))
        edited = sources.pages_with(edits)[page.path]
        before, after = self.rejected(page), self.rejected(edited)
        if not after < before:
            return change.decided("by_hand", f"The compiler does not accept `{new}` there.")
        if (run := self._run(javascript_examples(edited.text)[number])).state == "failed":
            return change.decided("by_hand", f"With `{new}` it fails: {run.error}")
        ends = ", and it runs." if run.state == "ran" else ". It is a fragment."
        change = replace(change, what=f"Replace `{old}` with `{new}`.", edits=tuple(edits))
        if not is_respelling(old, new):
            return change.decided("set_apart", f"The compiler now accepts it{ends} The new name is a guess.")
        return change.decided("repaired", f"The compiler now accepts it{ends}", "example")

    def _run(self, example: Example) -> ExampleRun:
        """Run an example, with the imports that the docs take for granted."""
        if example.language not in ("ts", "js"):
            return ExampleRun("fragment")
        lacking = sorted(javascript.outside_names(example.code) & self._implied.keys())
        imports = "".join(f"{self._implied[name].statement(name)}\n" for name in lacking)
        file = "example.cjs" if "require(" in example.code and not imports else "example.ts"
        task = Task(
            id="example", library=self.spec.name, prompt="-", file=file, metrics=("run",), timeout=SECONDS
        )
        files = {file: (imports + example.code).encode(errors="replace")}
        scoring = self.scorer.score(task, self.spec, self.environment, files, task.id)
        if scoring.passed:
            return ExampleRun("ran")
        is_fragment = scoring.failure and scoring.failure.type == "ReferenceError"
        return ExampleRun("fragment" if is_fragment else "failed", example.line, scoring.why_failed)

    @cached_property
    def _implied(self) -> dict[str, javascript.Import]:
        codes = [one.code for page in self.sources.pages.values() for one in javascript_examples(page.text)]
        return javascript.likely_imports(codes, [], self.spec.modules)
