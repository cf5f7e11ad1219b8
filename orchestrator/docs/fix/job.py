"""`docs fix`: prove each edit by the cheapest evidence that suffices, and write the patch."""

from contextlib import ExitStack
from pathlib import Path

from orchestrator.diagnosis.causes import failures
from orchestrator.docs.ablate.result import with_confirmed
from orchestrator.docs.audit.runner import ExampleRunner
from orchestrator.docs.claims.folder import ClaimsFolder
from orchestrator.docs.claims.judge import ClaimJudge
from orchestrator.docs.fix.changes import Fixes, without_overlaps
from orchestrator.docs.fix.copied import repair_copied
from orchestrator.docs.fix.corrections import corrections
from orchestrator.docs.fix.examples import ExampleCheck
from orchestrator.docs.fix.python_examples import PythonCheck
from orchestrator.docs.fix.result import write_result
from orchestrator.docs.fix.sources import Sources, patch_root
from orchestrator.docs.fix.typescript_examples import TypeScriptCheck
from orchestrator.docs.fix.writing import Request, Writing
from orchestrator.docs.resumable import ResumableFolder
from orchestrator.ecosystems.environments import rebuild_environment
from orchestrator.ecosystems.registry import api_checker
from orchestrator.engine.pending_trials import sandbox_for
from orchestrator.errors import BadInput, Incomplete
from orchestrator.planning.consent import agree_to_sandbox
from orchestrator.planning.free_scorer import free_scorer
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Study
from orchestrator.temporary import TemporaryFolder

_CHECKS: dict[str, type[ExampleCheck]] = {"pypi": PythonCheck, "npm": TypeScriptCheck}


def fix(run: RunFolder, study: Study, request: Request) -> Fixes:
    """`study` is the run's, with the tasks to consider. Raises Incomplete, and goes on if called again."""
    if run.study.disguise:
        raise BadInput(f"{run.path} is of a disguised library. Name a run that was made without --disguise.")
    names = sorted({trial.library for trial in run.plan if trial.task in study.tasks})
    searching = bool(request.assistant or request.model)
    if len(names) > 1 and (request.docs or request.claims or searching):
        raise BadInput(f"the tasks are of {len(names)} libraries. Choose those of one with --task.")
    claims = ClaimsFolder(request.claims).claims() if request.claims else []
    if request.claims and not claims:
        raise BadInput(f"{request.claims} holds no claim. Name the folder of `docs audit --claims`.")
    sandbox = sandbox_for(study, run.path)
    failed = [one for one in failures(run) if one.result.task in study.tasks and not one.findings[0].docs]
    failed = with_confirmed(failed, request.ablation)
    with ExitStack() as stack:
        scratch = stack.enter_context(TemporaryFolder())
        checks = [_opened(run, name, request.docs, sandbox, scratch, stack) for name in names]
        if not (checks := [check for check in checks if check.sources.has_files]):
            raise BadInput(
                f"{run.path} did not read its docs from source files that are here, so there is nothing to "
                "patch. Name the folder that you edit with --docs."
            )
        texts = [page.text for check in checks for page in check.sources.pages.values()]
        folder = ResumableFolder(
            request.out, run.id, study.tasks, study.reps, request.assistant, request.model, texts
        )
        agree_to_sandbox(sandbox, trusted=False)
        root = patch_root([path for check in checks for path in check.sources.folders])
        changes = [change for check in checks for change in repair_copied(run, failed, check)]
        check = checks[0]
        if claims:
            judge = ClaimJudge(check.spec, check.environment, check.scorer)
            judged = judge.judge(claims, check.sources.pages, study.jobs)
            changes = without_overlaps([*changes, *corrections(judged, failed, check)])
        result = Fixes(request.out, root, searching, len(failed), changes)
        writing = Writing(run, study, request, check, result, failed) if searching else None
        with folder.working():
            try:
                if writing:
                    writing.search()
            except Incomplete as stop:
                result.notes.append(f"The search stopped: {stop.reason}")
                raise
            finally:
                write_result(result)
    return result


def _opened(
    run: RunFolder, name: str, docs: str | None, sandbox: Sandbox, scratch: Path, stack: ExitStack
) -> ExampleCheck:
    environment, spec = rebuild_environment(*run.packages(name)), run.suite.libraries[name]
    sources = Sources(run, name, environment.library(spec), docs, scratch)
    runner = stack.enter_context(ExampleRunner(environment, sandbox, spec.modules))
    checker = stack.enter_context(api_checker(environment, sandbox))
    scorer = stack.enter_context(free_scorer(sandbox))
    return _CHECKS[spec.ecosystem](sources, spec, environment, checker, scorer, runner)
