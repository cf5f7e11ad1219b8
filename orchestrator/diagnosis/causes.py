"""Find why each failed trial failed, as far as the run's record shows."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from contexts.corpus.changelog import is_changelog
from orchestrator.analysis.roles import roles_in
from orchestrator.analysis.tally import checked, grouped, scored
from orchestrator.diagnosis.copied_examples import broken_examples, copies, is_copied_up_to
from orchestrator.diagnosis.findings import ORDER, Cause, Failure, Finding, Misled, Passes
from orchestrator.diagnosis.mentions import Mentions, Uses, last_name
from orchestrator.diagnosis.passages import Passage, scores, terms_in
from orchestrator.diagnosis.raised import Raised, raised_in
from orchestrator.diagnosis.reading import Reading, reaches_in
from orchestrator.diagnosis.suspects import Contrast
from orchestrator.ecosystems.registry import for_file
from orchestrator.store.records import Misuse, Result, Scoring
from orchestrator.store.run_folder import RunFolder
from prompts.files import Files
from prompts.suite import Task

# How Anthropic's API and OpenAI's turn down a model that is retired or unknown.
_REFUSAL = re.compile(r"404\b.*?\bmodel(?:: | `)([\w.-]*\w)")
_MOST_SUSPECTS, _MOST_DIFF_LINES, _LONGEST_QUOTE = 3, 12, 600


@dataclass(frozen=True)
class _Record:
    """All that is known of one failed trial."""

    result: Result
    scoring: Scoring | None
    files: Files
    task: Task | None
    reading: Reading | None
    contrast: Contrast | None
    """With code that passed without docs, if the trial was misled."""
    fails_alike: bool

    @cached_property
    def code(self) -> dict[str, str]:
        """Its source files, by name."""
        return {
            name: held.decode("utf-8-sig", "replace") for name, held in self.files.items() if for_file(name)
        }

    @cached_property
    def raised(self) -> Raised | None:
        return raised_in(self.scoring, self.code)

    @property
    def error(self) -> str:
        return self.scoring.why_failed if self.scoring else ""


def failures(run: RunFolder, results: Sequence[Result] | None = None) -> list[Failure]:
    """Explain each scored trial that did not pass, among `results` or else in the whole run."""
    given = list(filter(scored, map(checked, run.results() if results is None else results)))
    if not (failed := [result for result in given if not result.passed]):
        return []
    by_task, roles, reaches = grouped(given, lambda result: result.task), roles_in(run.study), reaches_in(run)
    scoring = cache(run.scoring)

    def is_control(result: Result) -> bool:
        return roles.get(result.context) == "none"

    failing_tasks = {result.task for result in failed}
    files = run.files_of([r for r in given if not r.passed or (is_control(r) and r.task in failing_tasks)])

    @cache
    def fails_alike(task: str) -> bool:
        """Whether every trial failed with one error, those without docs too."""
        trials = by_task[task]
        if any(one.passed for one in trials) or len(set(map(is_control, trials))) < 2:
            return False
        failed = (found.failure if (found := scoring(one.trial)) else None for one in trials)
        errors = {one and (one.check, one.type, one.message) for one in failed}
        return len(errors) == 1 and None not in errors

    def explain(result: Result) -> Failure:
        peers = [
            r for r in by_task[result.task] if (r.assistant, r.model) == (result.assistant, result.model)
        ]
        controls, own = list(filter(is_control, peers)), files.get(result.trial, {})
        with_docs, without = _passes([r for r in peers if r.pair == result.pair]), _passes(controls)
        is_misled = without.passed * with_docs.trials > with_docs.passed * without.trials
        passing = [files.get(one.trial, {}) for one in controls if one.passed]
        contrast = Contrast.of(own, passing) if is_misled and 2 * without.passed >= without.trials else None
        reach, task = reaches.get((result.context, result.library)), run.suite.tasks.get(result.task)
        reading = Reading(run, result, reach) if reach else None
        record = _Record(
            result, scoring(result.trial), own, task, reading, contrast, fails_alike(result.task)
        )
        found = tuple(
            replace(
                one, library=result.library, docs=reach.docs if reach else "", error=one.error or record.error
            )
            for one in dict.fromkeys(_findings(record))
        )
        if not contrast or found[0].cause not in ("misled", "broken_example", "docs_wrong"):
            return Failure(result, found)
        return Failure(result, found, Misled(with_docs, without, tuple(contrast.diff[:_MOST_DIFF_LINES])))

    def has_read(result: Result, docs: str, page: str) -> bool:
        reach = reaches.get((result.context, result.library))
        return bool(reach and reach.docs == docs and reach.has_read(result, page))

    explained = [explain(result) for result in failed]
    stopped = {failure.result.trial for failure in explained if failure.cause == "stopped"}
    finished = [result for result in given if result.status == "completed" and result.trial not in stopped]
    return _with_readers(explained, finished, has_read)


def _passes(results: Sequence[Result]) -> Passes:
    return Passes(sum(bool(result.passed) for result in results), len(results))


def _with_readers(
    failed: Sequence[Failure], results: Sequence[Result], has_read: Callable[[Result, str, str], bool]
) -> list[Failure]:
    by_task = grouped(results, lambda result: result.task)
    pointing = grouped(
        ((f, one.result.task) for one in failed for f in one.findings),
        lambda pair: (pair[0].library, pair[0].docs, pair[0].page),
    )

    @cache
    def passes(library: str, docs: str, page: str, read: bool) -> Passes:
        trials = [
            one for task in {t for _, t in pointing[library, docs, page]} for one in by_task.get(task, ())
        ]
        return _passes([one for one in trials if has_read(one, docs, page) == read])

    def counted(finding: Finding) -> Finding:
        if finding.page is None:
            return finding
        readers, others = (passes(finding.library, finding.docs, finding.page, r) for r in (True, False))
        return replace(finding, readers=readers, others=others)

    return [replace(one, findings=tuple(map(counted, one.findings))) for one in failed]


def _guides(pages: Iterable[Mentions]) -> list[Mentions]:
    """Leave out the changelogs, which are never the page to fix."""
    return [page for page in pages if not is_changelog(page.page)]


def _findings(record: _Record) -> list[Finding]:
    result, reading = record.result, record.reading
    failure = record.scoring and record.scoring.failure
    if result.status != "completed" or (failure and failure.was_stopped):
        return [Finding(result.trial, "stopped")]
    if reading is None:
        return [Finding(result.trial, "unknown")]
    if not reading.reach.offered:
        return [Finding(result.trial, "no_context")]
    if faults := _faults_of_examples(record, reading):
        return faults
    if result.context_used is False:
        return [Finding(result.trial, "never_used")]
    refused, found = _refused_models(record.scoring), []
    # An outside server's pages are not ours to see, so nothing can be said of what it held.
    for choice, sure in _at_stake(record) if reading.reach.pages else []:
        options = [_needed(record, symbol, reading) for symbol in choice.split(" or ")]
        closest = max(options, key=lambda finding: ORDER(finding.cause))
        # To take another way than the reference's is no misuse, nor why a model was refused or code raised.
        if sure or not (refused or record.raised or closest.cause == "read_but_misused"):
            found.append(replace(closest, confidence="medium" if sure else "low"))
    if gaps := [one for one in found if one.cause == "undocumented" and one.confidence == "medium"]:
        return gaps
    if record.contrast and not refused:
        return _misleading(record, record.contrast, reading) or [Finding(result.trial, "misled")]
    if record.fails_alike:
        return [Finding(result.trial, "task_suspect")]
    first = min((finding.cause for finding in found), key=ORDER, default=None)
    return [finding for finding in found if finding.cause == first] or [Finding(result.trial, "unknown")]


def _misleading(record: _Record, contrast: Contrast, reading: Reading) -> list[Finding]:
    """List the passages that the trial read and that say most about where its code differs."""

    def lead(passage: Passage, is_first: bool) -> Finding:
        source, line, end = passage.place
        return Finding(
            record.result.trial,
            "misled",
            page=passage.path,
            source=source,
            line=line,
            end_line=end,
            excerpt=passage.text[:_LONGEST_QUOTE],
            confidence="medium" if is_first else "low",
            page_line=passage.first,
        )

    read, prompt = reading.passages(_guides(reading.possible)), record.task.prompt if record.task else ""
    ranked = contrast.suspects(read, prompt, record.error)[:_MOST_SUSPECTS]
    return [lead(passage, not rank) for rank, (passage, score) in enumerate(ranked) if score]


def _faults_of_examples(record: _Record, reading: Reading) -> list[Finding]:
    """List the examples that do not work and that the trial copied, then those that show its wrong API."""
    wrong = [found for misuse in record.result.misuses for found in _wrong_api(record, misuse, reading)]
    models = [f for name in _refused_models(record.scoring) for f in _copied_model(record, name, reading)]
    raised = record.raised
    if raised is None or models or any(finding.error for finding in wrong):
        return wrong + models
    broken = [
        replace(
            _at(record, "broken_example", raised.undefined_name, one.copy.page, one.line),
            change=one.change,
            confidence="high" if one.proven else "medium",
            error=str(raised),
        )
        for one in broken_examples(raised, record.code, _guides(reading.possible))
        if reading.saw(one.copy.page, _longest_word(one.copy.page, one.copy.line))
    ]
    return broken + wrong


def _longest_word(found: Mentions, line: int) -> str:
    return max(re.findall(r"\w+", found.page.text.split("\n")[line - 1]), key=len, default="")


def _wrong_api(record: _Record, misuse: Misuse, reading: Reading) -> list[Finding]:
    """The example that the trial copied this misuse from, and the other pages that showed it the same."""
    name, uses = last_name(misuse.symbol), Uses()
    for file, code in record.code.items():
        if misuse.file in (file, ""):
            uses.read_file(file, code)
    spelt = {misuse.symbol} | {p for p, line in uses.found if line == misuse.line and last_name(p) == name}
    shown = {
        page: min(lines)
        for page in _guides(reading.known)
        if name in page.page.text and (lines := [page.uses[path] for path in spelt if path in page.uses])
    }
    code = record.code.get(misuse.file, "")
    # The same line may be right in an example whose variables hold something else.
    copied = {
        copy.page: copy.line
        for copy in copies(code, misuse.line, _guides(reading.possible))
        if spelt & copy.page.uses.keys() or is_copied_up_to(copy, code)
    }
    raised = record.raised
    error = str(raised) if raised and name in raised.message else ""
    return [
        replace(
            _at(record, "docs_wrong", misuse.symbol, page, line),
            nearest=misuse.nearest,
            error=error,
            confidence="high" if page in copied and misuse.kind != "forbidden" else "medium",
        )
        for page, line in (shown | copied).items()
        if reading.saw(page, name)
    ]


def _refused_models(scoring: Scoring | None) -> list[str]:
    failed = [measure for measure in scoring.measures.values() if measure.value == 0] if scoring else []
    return sorted({model for measure in failed for model in _REFUSAL.findall(measure.evidence)})


def _copied_model(record: _Record, model: str, reading: Reading) -> list[Finding]:
    return [
        replace(_at(record, "docs_wrong", model, page, line), refused_model=True, confidence="high")
        for page in _guides(reading.known)
        if (line := page.line_quoting(model)) and reading.saw(page, model)
    ]


def _at_stake(record: _Record) -> list[tuple[str, bool]]:
    """What the script should have used, and whether a check says so or only the reference solution."""
    code = "\n".join(record.code.values())
    if record.scoring is None or not code.strip():
        return []
    misuses, needed = record.result.misuses, record.scoring.needed_symbols
    meant = [symbol for misuse in misuses if (symbol := _meant(misuse, needed))]
    if known := meant or record.scoring.missing_symbols:
        return [(symbol, True) for symbol in dict.fromkeys(known)]
    written = set(re.findall(r"[\w$]+", code))
    unused = [choice for choice in needed if written.isdisjoint(map(last_name, choice.split(" or ")))]
    return [(choice, bool(misuses)) for choice in unused]


def _meant(misuse: Misuse, needed: Sequence[str]) -> str | None:
    """The nearest name is a guess, unless the API has only moved or been respelt, or the task needs it."""

    def plain(symbol: str) -> str:
        return last_name(symbol).lower().replace("_", "")

    likely = [misuse.symbol, *(symbol for choice in needed for symbol in choice.split(" or "))]
    if misuse.nearest and plain(misuse.nearest) in map(plain, likely):
        return misuse.nearest
    return misuse.symbol.partition("(")[0] if misuse.kind == "keyword" else None


def _needed(record: _Record, symbol: str, reading: Reading) -> Finding:
    reach = reading.reach
    holding = [
        page for page in _guides([*reach.corpus.values(), *reach.own_files.values()]) if page.holds(symbol)
    ]
    if not holding:
        home = _home_of(symbol, record.task, _guides(reach.corpus.values()))
        return (
            _at(record, "undocumented", symbol, home, None)
            if home
            else Finding(record.result.trial, "undocumented", symbol)
        )
    shown = [page for page in holding if page in reading.known and reading.saw(page, last_name(symbol))]
    within = [page for page in holding if page.page.path in reach.pages]
    cause: Cause = "read_but_misused" if shown else "not_retrieved" if within else "not_in_context"
    page = max(shown or within or holding, key=lambda page: page.weight(symbol))
    return _at(record, cause, symbol, page, page.line_of(symbol))


def _home_of(symbol: str, task: Task | None, guides: Sequence[Mentions]) -> Mentions | None:
    """Choose the page where a feature belongs: one of the task's, or else the nearest to it in words."""
    candidates = [page for page in guides if task and page.page.path in task.pages]
    passages = [(page, passage) for page in candidates or guides for passage in page.passages]
    weights = dict.fromkeys(terms_in(task.prompt if task else ""), 1.0)
    weights |= dict.fromkeys(terms_in(symbol.replace("_", " "))[1:], 3.0)
    found = scores([passage for _, passage in passages], weights)
    return passages[found.index(max(found))][0] if any(found) else next(iter(candidates), None)


def _at(record: _Record, cause: Cause, symbol: str | None, found: Mentions, line: int | None) -> Finding:
    page = found.page
    source, there = page.origin(line) if line else (page.source, None)
    excerpt = page.text.replace("\r\n", "\n").split("\n")[line - 1].strip()[:200] if line else ""
    return Finding(record.result.trial, cause, symbol, page.path, source, there, excerpt, page_line=line)
