"""What a run gives `docs ablate` to try: the tasks, the passages that they read, and docs without some."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from pydantic import JsonValue

from contexts.corpus.changelog import is_changelog
from contexts.corpus.pages import Corpus, Page
from contexts.corpus.snapshot import write_snapshot
from orchestrator.analysis.tally import grouped, scored
from orchestrator.diagnosis.causes import failures
from orchestrator.diagnosis.passages import Passage, sections_of, without
from orchestrator.diagnosis.reading import Reading, reaches_in
from orchestrator.diagnosis.suspects import Contrast
from orchestrator.docs.fresh_trials import of_pair
from orchestrator.docs.own_files import OwnFiles
from orchestrator.errors import BadInput
from orchestrator.store.records import Result
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Declaration, Study

_NOT_THE_DOCS_DOING = ("stopped", "no_context", "never_used", "task_suspect")


@dataclass(frozen=True)
class Subject:
    """Tasks of one pair, and the passages to try them without."""

    trial: Result
    """One of the pair's."""
    tasks: Sequence[str]
    passages: Sequence[Passage]
    pass_rate: float = 1


def failing(run: RunFolder, tasks: Sequence[str]) -> list[Subject]:
    """List each failing task once for each set of docs, with what it read, the likeliest culprit first."""
    results, reaches = list(filter(scored, run.results())), reaches_in(run)
    cells, found = grouped(results, lambda r: (r.pair, r.task)), {}
    failed = [f for f in failures(run) if f.cause not in _NOT_THE_DOCS_DOING and f.result.task in tasks]

    def rate(result: Result) -> float:
        return fmean(bool(one.passed) for one in cells[result.pair, result.task])

    by_cell = grouped(failed, lambda failure: (failure.result.pair, failure.result.task))
    for own in sorted(by_cell.values(), key=lambda own: (not own[0].misled, rate(own[0].result))):
        first, task = own[0].result, run.suite.tasks[own[0].result.task]
        reach = reaches[first.context, first.library]
        if (key := (task.id, reach.docs, *reach.own_files)) in found:
            continue
        readings = [Reading(run, failure.result, reach) for failure in own]
        read = list(dict.fromkeys(passage for one in readings for passage in one.passages(one.possible)))
        passing = run.files_of([one for one in results if one.task == task.id and one.passed])
        contrast = Contrast.of(run.files(first), list(passing.values()) or [task.reference])
        ranked = [passage for passage, _ in contrast.suspects(read, task.prompt, own[0].findings[0].error)]
        leads = [(lead.page, lead.page_line) for lead in own[0].findings if lead.confidence == "high"]
        ranked.sort(key=lambda p: (not _has_lead(p, leads), is_changelog(p.page)))
        if ranked:
            found[key] = Subject(first, [task.id], ranked, rate(first))
    return list(found.values())


def _has_lead(passage: Passage, leads: Sequence[tuple[str | None, int | None]]) -> bool:
    return any(page == passage.path and passage.first <= (line or 0) <= passage.last for page, line in leads)


def passing(run: RunFolder, tasks: Sequence[str], *, pages_too: bool) -> Iterator[Subject]:
    """Yield each pair's passing tasks, with the sections of its skill or instruction file."""
    results, reaches = [r for r in run.results() if scored(r) and r.task in tasks], reaches_in(run)
    for (_, library), own in grouped(results, lambda result: (result.pair, result.library)).items():
        reach, given = reaches[own[0].context, library], run.attachment(own[0].context, library)
        by_task = grouped(own, lambda result: result.task)
        passed = [task for task in by_task if fmean(bool(one.passed) for one in by_task[task]) >= 0.5]
        pages = [file for name, file in reach.own_files.items() if name.endswith((".md", ".mdc", ".txt"))]
        pages = pages if given and (given.skills or given.memory or given.stuffed) else []
        if pages_too:
            pages += [page for one in own if one.passed for page in Reading(run, one, reach).known]
        sections = [section for page in dict.fromkeys(pages) for section in sections_of(page.page)]
        if passed and sections:
            yield Subject(own[0], passed, sections)


def _without_docs(options: JsonValue) -> JsonValue:
    if isinstance(options, dict):
        return {
            key: _without_docs(value) if key == "of" else value
            for key, value in options.items()
            if key != "docs"
        }
    return list(map(_without_docs, options)) if isinstance(options, list) else options


class Versions:
    """Makes the study of one pair on the docs that the run stored, less some passages."""

    def __init__(self, run: RunFolder, study: Study, trial: Result, scratch: Path) -> None:
        self._run, self._library, self._snapshot = run, trial.library, scratch / "docs"
        study, given = of_pair(study, trial), run.attachment(trial.context, trial.library)
        assert given
        self.attachment, self._own = given, OwnFiles(run, trial.library, study.contexts, scratch)
        if lacking := {run.with_real_names(file.name) for file in given.own_files} - self._own.paths.keys():
            raise BadInput(
                f"{min(lacking)} is no longer where the context {trial.context} had it. Put it back."
            )
        self._corpus = run.corpus(trial.library, trial.context) if given.corpus else None
        [context] = (study := self._own.on_copies(study)).contexts
        # Only the study's docs are replaced below, so a context's own are taken off it.
        context = Declaration.model_validate(_without_docs(context.model_dump()))
        self.study = study.model_copy(update={"contexts": (context,), "docs": None})

    def without(self, passages: Sequence[Passage]) -> Study:
        """The study holds until the next call. A disguised run's texts get their real names back."""
        real = self._run.with_real_names
        for file in self.attachment.own_files:
            text = without(Page(path=file.name, title=file.name, text=file.text, source=""), passages)
            self._own.write(self._own.paths[real(file.name)], real(text).encode(errors="replace"))
        if not self._corpus:
            return self.study
        pages = [page.model_copy(update={"text": without(page, passages)}) for page in self._corpus.pages]
        shutil.rmtree(self._snapshot, ignore_errors=True)
        corpus = self._corpus.changed(pages=pages, warnings=(), skipped=())
        write_snapshot(Corpus.model_validate_json(real(corpus.model_dump_json())), self._snapshot)
        return self.study.model_copy(update={"docs": str(self._snapshot), "include": (), "exclude": ()})
