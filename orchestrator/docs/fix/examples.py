"""`ExampleCheck`: whether an edit leaves each example of a page no worse than it was."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from contexts.corpus.pages import Corpus, Page
from orchestrator.diagnosis.findings import Finding
from orchestrator.docs.audit.runner import NOT_RUN, ExampleRun, ExampleRunner
from orchestrator.docs.audit.stale import LANGUAGES, Language
from orchestrator.docs.fix.changes import Change
from orchestrator.docs.fix.sources import Sources
from orchestrator.ecosystems.api import ApiChecker, Symbol
from orchestrator.report.findings import place, problem
from orchestrator.sandbox.environment import Environment
from orchestrator.scoring.scorer import Scorer
from orchestrator.store.run_folder import RunFolder
from prompts.suite import LibrarySpec


@dataclass(frozen=True)
class ExampleCheck(ABC):
    """A subclass for each language says how its examples are run and repaired."""

    sources: Sources
    spec: LibrarySpec
    environment: Environment
    checker: ApiChecker
    scorer: Scorer
    runner: ExampleRunner

    @abstractmethod
    def runs(self, page: Page) -> dict[str, Callable[[], ExampleRun]]:
        """By each example's code, a way to run it."""

    @abstractmethod
    def repairs(self, run: RunFolder, findings: Sequence[Finding]) -> Iterator[Change]:
        """Yield a decided change for each example that the findings point at."""

    def worsened(self, before: Page, after: Page) -> str:
        """Say what is worse on the edited page, if anything. A fragment may stay a fragment."""
        old, new = self.runs(before), self.runs(after)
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

    @cached_property
    def api(self) -> list[Symbol]:
        return self.checker.public_api(self.spec.modules)

    @cached_property
    def _language(self) -> Language:
        corpus = Corpus(title="", source="", pages=tuple(self.sources.pages.values()))
        return LANGUAGES[self.spec.ecosystem](corpus, self.spec.modules, self.api)


def change_for(findings: Sequence[Finding]) -> Change:
    """Return the change that the findings of one example ask for, with no edit yet."""
    trials = tuple(dict.fromkeys(finding.trial for finding in findings))
    return Change(problem(findings[0]), trials, place=place(findings[0]))


def _rank(run: ExampleRun) -> int:
    """2 if it ran, 0 if it failed, and 1 if it needs what only its reader has."""
    return 2 if run.state == "ran" else 0 if run.state == "failed" and not run.undefined_name else 1
