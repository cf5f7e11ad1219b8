"""`Maker`: prove candidates until there are enough tasks."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest

from contexts.library import Library
from orchestrator.authoring.drills.choosing import Chooser
from orchestrator.authoring.drills.drafts import FUNCTION, Candidate, Draft, Proven
from orchestrator.authoring.drills.proving import prove
from orchestrator.authoring.drills.python.upgrades import Removal, rewrites
from orchestrator.authoring.drills.recorder import CaseRecorder
from orchestrator.authoring.drills.tasks import TaskWriter, gives_away, solution_file, task_name
from orchestrator.authoring.junk import junk_solutions
from orchestrator.diagnosis.mentions import last_name
from orchestrator.ecosystems.api import ApiChecker, Symbol
from orchestrator.ecosystems.changes import changed_lines
from orchestrator.engine.schedule import in_parallel
from prompts.suite import Task

_BATCH = 8
_TRIES_A_TASK, _TRIES_A_REMOVAL, _SEARCHES_A_SUBJECT, _MOST_SEARCHES = 12, 20, 2, 40


@dataclass
class Maker:
    library: Library
    api: Sequence[Symbol]
    checker: ApiChecker
    recorder: CaseRecorder
    second: CaseRecorder
    writer: TaskWriter
    chooser: Chooser
    jobs: int
    passing: Callable[[Sequence[Task]], list[str]]
    """The ids of the tasks whose reference passes when it is scored as a trial is."""
    made: dict[str, Proven] = field(default_factory=dict)
    _asked: set[tuple[str, bytes]] = field(default_factory=set)

    def add_tasks(self, most: int, advance: Callable[[int], None]) -> None:
        tries = _TRIES_A_TASK * max(most, _BATCH)
        while len(self.made) < most and tries > 0:
            fresh: list[Proven] = []
            while len(self.made) + len(fresh) < most and tries > 0:
                batch = self.chooser.take(min(_BATCH, max(2, most - len(self.made) - len(fresh))))
                tries = tries - len(batch) if batch else 0
                proven = self._proven(batch)[: most - len(self.made) - len(fresh)]
                fresh += proven
                advance(len(proven))
            advance(self._add(fresh) - len(fresh))

    def add_upgrades(
        self,
        removed: Sequence[Removal],
        candidates: Sequence[Candidate],
        values: dict[str, list[str]],
        old: CaseRecorder,
        most: int,
    ) -> list[Removal]:
        """Returns the removals whose subject got no task."""
        drafts: dict[int, Draft | None] = {}

        def upgrades(removal: Removal) -> Iterator[Proven]:
            fitting = [one for one in candidates if one.features & removal.features]
            # Small code first, and code that has what may have replaced the keyword before all.
            related = {f"{name}=" for name in (removal.keyword, *removal.successors)}
            fitting.sort(key=lambda one: (one.features.isdisjoint(related), one.size + len(one.features)))
            alike = Counter[frozenset[str]]()
            for candidate in fitting:
                alike[candidate.features] += 1
                if alike[candidate.features] > 2 or len(alike) > _TRIES_A_REMOVAL:
                    continue
                if id(candidate) not in drafts:
                    drafts[id(candidate)] = candidate.draft(self.recorder)
                draft = drafts[id(candidate)]
                for upgrade in rewrites(draft, removal, values) if draft else ():
                    if proven := self._upgrade(candidate, upgrade, old):
                        yield proven

        found: dict[str, list[Proven]] = {}
        searches, mentions = Counter[str](), self.chooser.mentions
        for removal in sorted(removed, key=lambda one: -sum(mentions[name] for name in one.features)):
            own = found.setdefault(removal.subject, [])
            enough = searches.total() >= _MOST_SEARCHES or sum(map(bool, found.values())) >= most
            if not enough and searches[removal.subject] < _SEARCHES_A_SUBJECT:
                searches[removal.subject] += 1
                own += islice(upgrades(removal), 1)
        self._add([proven for turn in zip_longest(*found.values()) for proven in turn if proven][:most])
        changes = {proven.draft.change for proven in self.made.values()}
        served = {one.subject for one in removed if str(one) in changes}
        return [one for one in removed if one.subject not in served]

    def _upgrade(self, candidate: Candidate, draft: Draft, old: CaseRecorder) -> Proven | None:
        wanted = dict(zip(draft.cases, self.recorder.outcomes(draft.reference, draft.cases), strict=True))
        if old.first_failure(draft.starter, wanted):
            return None
        proven = self._prove(candidate, draft)
        return proven if proven and not old.first_failure(draft.starter, proven.cases) else None

    def _proven(self, batch: Sequence[Candidate]) -> list[Proven]:
        def work(candidate: Candidate) -> Proven | None:
            return self._prove(candidate, candidate.draft(self.recorder))

        kept, results = [], in_parallel(work, batch, self.jobs, self.recorder.close)
        for candidate, result in zip(batch, results, strict=True):
            if not result or self._request(result) in self._asked:
                self.chooser.drop(candidate)
            else:
                self.chooser.keep(candidate)
                self._asked.add(self._request(result))
                kept.append(result)
        return kept

    def _request(self, proven: Proven) -> tuple[str, bytes]:
        """All that an assistant sees of the task."""
        task = self.writer.task("draft", proven)
        return task.prompt, task.starter[task.file]

    def _prove(self, candidate: Candidate, draft: Draft | None) -> Proven | None:
        file, version = solution_file(self.library), self.library.version
        if not draft or not (proven := prove(candidate.source, draft, file, self.recorder, self.second)):
            return None
        # It would fail with the next release. A shorter version, such as 2.0, cannot be told from a number.
        if version.count(".") > 1 and version in "".join(proven.shown.values()):
            return None
        if not (proven := replace(proven, used=self._used(draft, candidate))).used:
            return None
        task, name = self.writer.task("draft", proven), self.writer.function_name(proven)
        if not draft.change and gives_away(task.prompt + task.starter[file].decode(), proven):
            return None
        cases = {case.replace(FUNCTION, name): outcome for case, outcome in proven.cases.items()}
        junk = (files[file].decode() for files in junk_solutions(task).values())
        return proven if all(self.recorder.first_failure(code, cases) for code in junk) else None

    def _used(self, draft: Draft, candidate: Candidate) -> tuple[Symbol, ...]:
        """Return the public API that the reference uses, or nothing if any of it is outdated."""
        file = solution_file(self.library)
        lines = {file: sorted(changed_lines(draft.starter.encode(), draft.reference.encode()))}
        findings = self.checker.check(draft.reference, file=file, modules=self.library.modules, lines=lines)
        by_name = {name: symbol for symbol in self.api for name in (*symbol.aliases, symbol.name)}
        used = dict.fromkeys(by_name[name] for name in findings.used if name in by_name)
        if findings.misuses or findings.deprecations:
            return ()

        def rank(symbol: Symbol) -> tuple[bool, bool, int]:
            """A task is about what its heading names, or else about the rarest thing that it calls."""
            name = last_name(symbol.name)
            named = candidate.source.topic.strip("`()").rpartition(".")[2] == name
            return not named, symbol.kind in ("property", "value"), self.chooser.mentions[name]

        def own_name(symbol: Symbol) -> Symbol:
            """As `attrs.field` for attrs, which also has `attr.field`."""
            names = sorted(
                (symbol.name, *symbol.aliases), key=lambda name: not name.startswith(f"{self.library.name}.")
            )
            return replace(symbol, name=names[0], aliases=tuple(names[1:]))

        return tuple(map(own_name, sorted(used, key=rank)))

    def _add(self, fresh: Sequence[Proven]) -> int:
        named: dict[str, Proven] = {}
        for proven in fresh:
            named[task_name(proven, [*self.made, *named])] = proven
        passed = (
            self.passing([self.writer.task(name, proven) for name, proven in named.items()]) if named else []
        )
        self.made |= {name: named[name] for name in passed}
        return len(passed)
