"""`ExampleCheck`: whether an edit leaves each example of a page no worse than it was."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import zip_longest

from contexts.corpus.examples import javascript
from contexts.corpus.examples.blocks import Example
from contexts.corpus.examples.page_examples import page_examples
from contexts.corpus.pages import Corpus, Page
from orchestrator.docs.audit.runner import NOT_RUN, SECONDS, ExampleRun, ExampleRunner
from orchestrator.docs.audit.stale import LANGUAGES, Language
from orchestrator.ecosystems.api import ApiChecker, Symbol
from orchestrator.sandbox.environment import Environment
from orchestrator.scoring.scorer import Scorer
from prompts.suite import LibrarySpec, Task


@dataclass(frozen=True)
class ExampleCheck:
    spec: LibrarySpec
    environment: Environment
    checker: ApiChecker
    scorer: Scorer
    runner: ExampleRunner | None
    """For Python. Without one, the examples are TypeScript or JavaScript."""
    pages: Mapping[str, Page]

    def worsened(self, before: Page, after: Page) -> str:
        """Say what is worse on the edited page, if anything. A fragment may stay a fragment."""
        old, new = self._examples(before), self._examples(after)
        if old.keys() == new.keys():
            return ""
        if added := self.rejected(after) - self.rejected(before):
            return f"An example that it touches uses {min(added)}, which the library lacks."
        replaced = [run for code, run in old.items() if code not in new]
        for run, earlier in zip_longest([run for code, run in new.items() if code not in old], replaced):
            if run and (now := run()).state != "ran" and _rank(now) < (_rank(earlier()) if earlier else 1):
                return f"An example that it touches does not run: {now.error or NOT_RUN[now.state]}"
        return ""

    def rejected(self, page: Page) -> Counter[str]:
        """Count the uses of API that the library lacks, by the static check or the compiler."""
        return Counter(
            one.symbol for one in self._language.check(page, page.setup, self.checker).findings.misuses
        )

    def run_script(self, example: Example) -> ExampleRun:
        """Run a TypeScript or JavaScript example, with the imports that the docs take for granted."""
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
        codes = [
            one.code for page in self.pages.values() for one in javascript.javascript_examples(page.text)
        ]
        return javascript.likely_imports(codes, [], self.spec.modules)

    @cached_property
    def api(self) -> list[Symbol]:
        return self.checker.public_api(self.spec.modules)

    @cached_property
    def _language(self) -> Language:
        corpus = Corpus(title="", source="", pages=tuple(self.pages.values()))
        return LANGUAGES[self.spec.ecosystem](corpus, self.spec.modules, self.api)

    def _examples(self, page: Page) -> dict[str, Callable[[], ExampleRun]]:
        """By each example's code, a way to run it."""
        if not self.runner:
            return {
                one.code: partial(self.run_script, one) for one in javascript.javascript_examples(page.text)
            }
        examples = page_examples(page.text)
        return {one.code: partial(self.runner.run, one, examples, page.setup) for one in examples}


def _rank(run: ExampleRun) -> int:
    """2 if it ran, 0 if it failed, and 1 if it needs what only its reader has."""
    return 2 if run.state == "ran" else 0 if run.state == "failed" and not run.undefined_name else 1
