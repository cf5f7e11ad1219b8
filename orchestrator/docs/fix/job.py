"""`docs fix`: repair the examples that trials failed on, search for further edits, and write the patch."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from contexts.attachment import Attachment
from contexts.corpus.examples.page_examples import page_examples
from contexts.corpus.snapshot import check_vacant
from orchestrator.analysis.tally import grouped, scored
from orchestrator.cache import write_atomically
from orchestrator.diagnosis.causes import failures
from orchestrator.diagnosis.findings import Failure
from orchestrator.docs import spending
from orchestrator.docs.audit.repairs import Repairer
from orchestrator.docs.audit.runner import ExampleRunner
from orchestrator.docs.fix.copied import Repaired, repair_copied
from orchestrator.docs.fix.edits import Edit, name_in, patch
from orchestrator.docs.fix.leaks import Leaks
from orchestrator.docs.fix.search import Search, Split, Tried, dealt
from orchestrator.docs.fix.sources import Sources, patch_root
from orchestrator.docs.fix.writer import ANSWER, MOST_EDITS, TASK, Proposer
from orchestrator.ecosystems.api import ApiChecker
from orchestrator.ecosystems.environments import rebuild_environment
from orchestrator.ecosystems.python.local_project import FIX_MARK
from orchestrator.ecosystems.registry import ECOSYSTEMS, api_checker
from orchestrator.errors import BadInput, Incomplete
from orchestrator.execution.pending_trials import sandbox_for
from orchestrator.planning.consent import agree_to_sandbox
from orchestrator.planning.plan import Plan, plan_study
from orchestrator.report.fixes import PATCH, RESULT, Change, Fixes, fixes_blocks
from orchestrator.report.markdown import as_markdown
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.spend import STAND_IN, STAND_IN_NOTICE
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.writer import check_free
from orchestrator.study import Study
from orchestrator.temporary import TemporaryFolder
from orchestrator.workflows.paid_runs import PaidRuns
from orchestrator.workflows.writer import Writer

_PARTS = 3


@dataclass(frozen=True)
class Writing:
    """Who proposes edits. With neither a model nor an assistant, only examples are repaired."""

    assistant: str | None = None
    model: str | None = None
    rounds: int = 2
    yes: bool = False


@dataclass(frozen=True)
class _Library:
    sources: Sources
    runner: ExampleRunner | None
    checker: ApiChecker | None


def fix(run: RunFolder, study: Study, out: Path, docs: str | None, writing: Writing) -> Fixes:
    """`study` is the run's, with the tasks to consider. All is written into `out`, which must be new."""
    check_vacant(out)
    check_free(out)
    if run.study.disguise:
        raise BadInput(f"{run.path} is of a disguised library. Name a run that was made without --disguise.")
    if unknown := set(study.tasks) - {trial.task for trial in run.plan}:
        raise BadInput(f'{run.path} has no task "{min(unknown)}". Name one of its tasks, or none.')
    names = sorted({trial.library for trial in run.plan if trial.task in (study.tasks or [trial.task])})
    searching = bool(writing.assistant or writing.model)
    if len(names) > 1 and (docs or searching):
        raise BadInput(f"the tasks are of {len(names)} libraries. Choose those of one with --task.")
    sandbox = sandbox_for(study, run.path)
    with ExitStack() as stack:
        scratch = stack.enter_context(TemporaryFolder())
        libraries = [_opened(run, name, docs, sandbox, scratch, stack) for name in names]
        if not (libraries := [library for library in libraries if library.sources.has_files]):
            raise BadInput(
                f"{run.path} did not read its docs from source files that are here, so there is nothing to "
                "patch. Name the folder that you edit with --docs."
            )
        agree_to_sandbox(sandbox, trusted=False)
        root = patch_root([folder for library in libraries for folder in library.sources.folders])
        plans = _plans(run, study, writing, names[0]) if searching else None
        failed = [one for one in failures(run) if one.result.task in (study.tasks or [one.result.task])]
        failed = [one for one in failed if one.result.context not in _with_other_docs(run)]
        repaired = [one for library in libraries for one in _repairs(run, failed, library)]
        edits = [edit for one in repaired if one.change.verdict == "repaired" for edit in one.edits]
        result = Fixes(out, root, failures=len(failed), searched=searching)
        changes = [(one.change, one.edits) for one in repaired]
        try:
            if plans:
                result, tried = _searched(run, *plans, libraries[0], edits, writing, result)
                changes += [(as_change(one, root), one.proposal.edits) for one in tried]
        except Incomplete as stop:
            _written(replace(result, notes=[f"The search stopped: {stop.reason}"]), changes)
            raise
    return _written(result, changes)


def _written(result: Fixes, changes: Sequence[tuple[Change, Sequence[Edit]]]) -> Fixes:
    out = result.folder
    result = replace(result, changes=write_patches(changes, out, result.root))
    write_atomically(out / FIX_MARK, b"")
    write_atomically(out / RESULT, as_markdown(fixes_blocks(result)).encode(errors="replace"))
    return result


def _opened(
    run: RunFolder, name: str, docs: str | None, sandbox: Sandbox, scratch: Path, stack: ExitStack
) -> _Library:
    environment = rebuild_environment(*run.packages(name))
    library = environment.library(run.suite.libraries[name])
    sources = Sources(run, name, library, docs, scratch)
    if not ECOSYSTEMS[library.ecosystem].run_example:
        return _Library(sources, None, None)
    runner = stack.enter_context(ExampleRunner(environment, sandbox, library.modules))
    return _Library(sources, runner, stack.enter_context(api_checker(environment, sandbox)))


def _repairs(run: RunFolder, failed: Sequence[Failure], library: _Library) -> list[Repaired]:
    sources, modules, repairer = library.sources, library.sources.library.modules, None
    if library.runner and library.checker:
        examples = [example for page in sources.pages.values() for example in page_examples(page.text)]
        api = library.checker.public_api(modules)
        repairer = Repairer(library.runner, library.checker, modules, api, examples)
    return repair_copied(run, failed, sources, repairer)


def _with_docs(run: RunFolder, library: str) -> dict[str, Attachment]:
    """The contexts that an edit could change."""
    given = {context.name: run.attachment(context.name, library) for context in run.study.contexts}
    editable = {name: one for name, one in given.items() if one and (one.corpus or one.own_files)}
    return {name: one for name, one in editable.items() if name not in _with_other_docs(run)}


def _with_other_docs(run: RunFolder) -> set[str]:
    """The contexts with `docs` of their own, whose failures say nothing about the study's docs."""
    return {context.name for context in run.study.contexts if context.options.get("docs")}


def _plans(run: RunFolder, study: Study, writing: Writing, library: str) -> tuple[Plan, Writer]:
    """Return the plan of the trials that measure edits, and who writes the edits."""
    contexts = tuple(context for context in study.contexts if context.name in _with_docs(run, library))
    if not contexts:
        raise BadInput(
            f"no context of {run.path} is made from your docs or files. Run one, such as llms-txt."
        )
    plan = plan_study(study.model_copy(update={"contexts": contexts, "hypotheses": (), "score": True}))
    if len(plan.tasks) < _PARTS:
        raise BadInput(
            f"the tasks are split in {_PARTS}, so a search takes {_PARTS} at least. Add tasks, or leave out "
            "--model and --assistant."
        )
    spec = plan.suite.libraries[library]
    writer = Writer.of(plan.study, spec, TASK, writing.assistant, writing.model, file=ANSWER)
    spending.check_budget([plan, writer.plan], "docs fix")
    return plan, writer


def _searched(
    run: RunFolder,
    plan: Plan,
    writer: Writer,
    library: _Library,
    repairs: Sequence[Edit],
    writing: Writing,
    result: Fixes,
) -> tuple[Fixes, list[Tried]]:
    """The gain is the writer's alone. The repairs are on both sides, as some come from held-out tasks."""
    sources, study, name = library.sources, plan.study, library.sources.key
    attachments = _with_docs(run, name)
    earlier = [one for one in run.results() if scored(one) and one.context in attachments]
    shown, held_out, validation = dealt(study.tasks, _PARTS, study.seed, earlier)
    split, rounds = Split(shown, validation, held_out), writing.rounds
    warnings = split.announce(plan)
    spending.agree(
        plan, attachments, split.most_trials(plan, rounds * MOST_EDITS), writing.yes, writer.plan, rounds
    )
    write_atomically(result.folder / FIX_MARK, b"")
    runs = PaidRuns(result.folder, study.budget and study.budget / 2, "docs edit")
    search = Search(lambda edits, _: sources.study_with(study, [*repairs, *edits]), split, runs, run)
    known = [page.text for page in sources.pages_with(repairs).values()]
    leaks = Leaks([*plan.suite.tasks.values()], known)
    gain = search.run(Proposer(writer, search, sources, repairs, leaks, library.runner).propose, rounds)
    found = replace(
        result,
        gain=gain,
        tried_on=[*shown, *validation],
        held_out=held_out,
        notices=[STAND_IN_NOTICE] if STAND_IN in plan.models else [],
        notes=[*warnings, *dict.fromkeys(search.notes)],
        spent=runs.spent(),
    )
    return found, search.tried


def as_change(tried: Tried, root: Path) -> Change:
    proposal = tried.proposal
    place = (
        f"{name_in(root, edit.file)}:{edit.start + 1}" if (edit := next(iter(proposal.edits), None)) else ""
    )
    return Change(place, proposal.what, proposal.trials, tried.verdict, tried.evidence)


def write_patches(changes: Sequence[tuple[Change, Sequence[Edit]]], out: Path, root: Path) -> list[Change]:
    """One patch with all that is proven. A change that is set apart gets its own, unless it names one."""
    numbers, placed = count(1), []
    for change, edits in changes:
        if change.verdict in ("repaired", "kept"):
            change = replace(change, patch=PATCH)
        elif change.verdict == "set_apart" and not change.patch:
            change = replace(change, patch=f"set-apart/{next(numbers)}.patch")
        placed.append((change, edits))
    for name, own in grouped(placed, lambda pair: pair[0].patch).items():
        remarks = [f"{c.place}: {c.what} {c.evidence} Failures: {', '.join(c.trials)}" for c, _ in own]
        if name:
            write_atomically(out / name, patch([edit for _, edits in own for edit in edits], root, remarks))
    return [change for change, _ in placed]
