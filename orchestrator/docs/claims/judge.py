"""Run a claim's tests in the sandbox, and decide whether the claim is shown to be false."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Literal

from contexts.corpus.pages import Page
from orchestrator.cache import cache_folder, write_atomically
from orchestrator.docs.claims.claim import CLAIM, Claim, InvalidClaim, located
from orchestrator.ecosystems.registry import ECOSYSTEMS
from orchestrator.engine.schedule import with_progress
from orchestrator.sandbox.environment import Environment
from orchestrator.scoring.scorer import Scorer
from orchestrator.store.conditions import digest
from prompts.files import Files, tree_digest
from prompts.suite import LibrarySpec, Task

State = Literal["false", "holds", "unproved", "invalid", "gone"]
_SECONDS = 20
_SLIPS_OF_THE_TEST = ("", "NameError", "ReferenceError", "SyntaxError", "Skipped", "FixtureLookupError")


@dataclass(frozen=True)
class JudgedClaim:
    name: str
    state: State
    """`unproved`: its test fails, and no correction passes. `gone`: the docs no longer have the quote."""
    detail: str = ""
    """How the stated test failed, or what is wrong with the claim."""
    page: str = ""
    page_line: int = 0
    file: str = ""
    line: int | None = None
    quote: str = ""
    correction: str = ""


@dataclass(frozen=True)
class ClaimJudge:
    spec: LibrarySpec
    environment: Environment
    scorer: Scorer

    def judge(self, claims: Sequence[Claim], pages: Mapping[str, Page], jobs: int) -> list[JudgedClaim]:
        def judge_one(claim: Claim) -> JudgedClaim:
            try:
                return self._judged(claim, pages)
            except InvalidClaim as problem:
                return JudgedClaim(claim.name, "invalid", str(problem))

        return with_progress("Testing claims", judge_one, claims, jobs, self.scorer.close)

    def _judged(self, claim: Claim, pages: Mapping[str, Page]) -> JudgedClaim:
        statement = claim.statement()
        if not (passage := located(statement, pages)):
            return JudgedClaim(claim.name, "gone", f"No page has its quote. Copy it from {statement.page}.")
        file, line, _ = passage.place
        judged = JudgedClaim(claim.name, "holds", "", passage.path, passage.first, file, line, passage.text)
        stated, corrected = claim.test("stated"), claim.test("corrected")
        used = self._names_used(stated, "stated")
        if not (failure := self._failure(stated)):
            return judged
        if self._failure(stated, attempt=2) == "":
            raise InvalidClaim("Its stated test fails on one try and passes on the next.")
        correction = (statement.correction or "").strip()
        if not corrected or correction.split() in ([], statement.quote.split()):
            return replace(judged, state="unproved", detail=f"{failure}. It lacks a correction or its test.")
        if used.isdisjoint(self._names_used(corrected, "corrected")):
            raise InvalidClaim(
                "Its two tests have no call in common. Change only what the correction changes."
            )
        if also := self._failure(corrected):
            return replace(
                judged, state="unproved", detail=f"{failure}. Its corrected test fails too: {also}"
            )
        return replace(judged, state="false", detail=failure, correction=correction)

    def _names_used(self, test: Files, kind: str) -> set[str]:
        """Return the names that a test uses, but for those of its test framework."""
        if not test:
            raise InvalidClaim(f"It has no {kind} test.")
        outline = ECOSYSTEMS[self.spec.ecosystem].outline(b"".join(test.values()).decode(errors="replace"))
        own = tuple(f"{module}{mark}" for module in self.spec.modules for mark in "./")
        imported = {name: f"{module}.".startswith(own) for module, name in outline.imports}
        if not any(imported.values()):
            raise InvalidClaim(f"Its {kind} test does not parse, or does not import {self.spec.name}.")
        return {name for name in outline.used if imported.get(name, True)}

    def _failure(self, test: Files, attempt: int = 1) -> str:
        """Return how a test fails, or nothing if it passes. The answer is kept for these very packages."""
        key = digest(repr([version("orchestrate-docs"), self.environment.digest, tree_digest(test), attempt]))
        kept = cache_folder() / "claims" / key
        if kept.exists():
            return str(json.loads(kept.read_bytes()))
        task = Task(
            id="claim",
            library=self.spec.name,
            prompt="-",
            metrics=("behaviour",),
            checks=test,
            timeout=_SECONDS,
        )
        scoring = self.scorer.score(task, self.spec, self.environment, {CLAIM: b"-"}, task.id)
        measure = scoring.measures["behaviour"]
        if not scoring.passed and (not measure.failure or measure.failure.type in _SLIPS_OF_THE_TEST):
            raise InvalidClaim(f"{', '.join(test)} does not run: {measure.error or measure.reason}")
        failure = "" if scoring.passed else measure.reason.rstrip(".")
        write_atomically(kept, json.dumps(failure).encode())
        return failure
