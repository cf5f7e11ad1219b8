"""Run and score the trials that a run still lacks, for a new run or a resumed one, then report."""

import shlex
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from orchestrator.analysis.stopping import Rule, study_rule
from orchestrator.analysis.tally import checked
from orchestrator.cache import cache_folder
from orchestrator.engine.budget import Budget
from orchestrator.engine.cluster.connecting import on_cluster
from orchestrator.engine.host import HostSettings
from orchestrator.engine.schedule import Schedule
from orchestrator.engine.spec import Runner, Specs
from orchestrator.engine.trial import LocalRunner
from orchestrator.errors import Incomplete
from orchestrator.report.console import progress, say
from orchestrator.report.live import LiveProgress
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.scoring.settings import ScoringSettings
from orchestrator.spend import STAND_IN
from orchestrator.store.integrity import disagreements, missing_trials, outdated_scores
from orchestrator.store.records import ERRORS, Trial
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.spend_log import SpendLog
from orchestrator.store.writer import RunWriter
from orchestrator.study import Study


def sandbox_for(study: Study, run_path: Path) -> Sandbox:
    docs = study.docs.values() if isinstance(study.docs, dict) else [study.docs or ""]
    private = [
        run_path.parent,
        Path.cwd(),
        cache_folder(),
        *(Path(s) for s in (study.suite, *docs) if s[:1] == "/"),
    ]
    return Sandbox.detect(study.sandbox, hidden=private)


def scoring_settings(study: Study, *, live: bool, external_code: bool = False) -> ScoringSettings:
    return ScoringSettings(
        live=live,
        judge=None if study.judge == "none" else study.judge,
        script_model=None if study.script_model == STAND_IN else study.script_model,
        as_of=study.as_of,
        pass_on=study.pass_on,
        fail_on_deprecated=study.fail_on_deprecated,
        external_code=external_code,
    )


def stored_settings(run: RunFolder) -> HostSettings:
    given = {(trial.library, trial.context) for trial in run.plan}
    corpora = {corpus.digest: corpus for key in given if (corpus := run.corpus(*key))}
    scoring = scoring_settings(
        run.study, live=run.meta.live_scripts, external_code=run.meta.origin == "folder"
    )
    live = set(run.meta.models) != {STAND_IN} or scoring.live or scoring.judge is not None
    modules = tuple(module for name in run.meta.libraries for module in run.suite.libraries[name].modules)
    modules += tuple(module for renaming in run.renamings for module in renaming.modules)
    study = run.study
    return HostSettings(live, study.base_url, study.prices, scoring, corpora, study.named_models, modules)


def unfinished(run: RunFolder) -> list[Trial]:
    """The trials that are missing, errored, or not yet scored in full.

    Scores by older rules of ours count too, unless the whole run was finished under those rules.
    """

    def done(trial: str) -> bool:
        scoring = run.scoring(trial) if run.study.score else None
        return run.finished(trial) and (not run.study.score or (scoring is not None and not scoring.errors))

    outdated = {trial.trial for trial in outdated_scores(run)}
    left = [trial for trial in run.needed if not done(trial.trial) or trial.trial in outdated]
    return [] if all(t.trial in outdated and done(t.trial) for t in run.needed) else left


def execute_pending(
    writer: RunWriter,
    sandbox: Sandbox,
    *,
    jobs: int,
    cluster: str | None,
    manual: bool,
    rule: Rule | None = None,
    report: bool = True,
) -> None:
    """Raises Incomplete or KeyboardInterrupt with all that was finished safe in the run.

    `rule` says which trials are needed, in place of the study's own questions.
    """
    run = writer.run
    apply_rule(writer, rule)
    trials = unfinished(run)
    budget = Budget(run.study.budget).keep_in(SpendLog(run.path))
    running = _runner(run, sandbox, budget, trials, jobs, cluster)

    def why(paused: Incomplete) -> str:
        return budget.describe() if paused.out_of_budget else paused.reason.rstrip(".")

    def work() -> Incomplete | None:
        writer.update_paused(None)
        with running as runner, LiveProgress(trials, lambda: budget.spent, table=not manual) as live:
            schedule = Schedule(writer, runner, budget, live, 1 if manual else jobs)
            for block in _blocks(writer, rule, live.note):
                schedule.complete(block, score=run.study.score)
                if schedule.paused:
                    writer.update_paused(why(schedule.paused))
                    break
        return schedule.paused

    paused = work_and_report(writer, work, report=report and run.study.score)
    if left := unfinished(run):
        missing, out_of_budget = len(missing_trials(run)), bool(paused and paused.out_of_budget)
        state = "were not run" if out_of_budget else "are missing or errored"
        lack = (
            f"{missing} of {len(run.plan)} trials {state}" if missing else f"{len(left)} trials lack a score"
        )
        if paused:
            lack = f"paused, because {why(paused)}. {lack}"
        elif first := next(_errors(run, left), None):
            lack += f" (the first: {' '.join(first.split())[:300].rstrip('.')})"
        more = " --budget USD" if out_of_budget else ""
        raise Incomplete(lack, run.path, resume=resume_command(run) + more, out_of_budget=out_of_budget)


def execute_for(
    payer: RunFolder, writer: RunWriter, trials: list[Trial], sandbox: Sandbox, *, jobs: int, manual: bool
) -> None:
    """Run and score these trials in the writer's run, within the budget of another run that needs them."""
    budget, resume = Budget(payer.study.budget).keep_in(SpendLog(payer.path)), resume_command(payer)
    running = _runner(writer.run, sandbox, budget, trials, jobs, payer.study.cluster)

    def work() -> Incomplete | None:
        with running as runner, LiveProgress(trials, lambda: budget.spent, table=not manual) as live:
            schedule = Schedule(writer, runner, budget, live, 1 if manual else jobs)
            schedule.complete(trials, score=True)
        return schedule.paused

    if paused := work_and_report(writer, work, report=True, resume=resume):
        reason = budget.describe() if paused.out_of_budget else paused.reason
        resume += " --budget USD" * paused.out_of_budget
        raise Incomplete(f"paused, because {reason}", resume=resume, out_of_budget=paused.out_of_budget)


def apply_rule(writer: RunWriter, rule: Rule | None = None) -> Sequence[Trial]:
    """Record which trials the results so far make needless, and return those that are due."""
    run = writer.run
    # A run that `check` made has that command's rule, or none.
    if rule is None and (run.meta.baseline or not run.study.until_decided):
        return run.plan
    results = [checked(result) for result in run.results()]
    progress = (rule or study_rule(run.study))(run.plan, results)
    writer.update_not_needed(progress.not_needed)
    return progress.due


def _blocks(writer: RunWriter, rule: Rule | None, note: Callable[[str], None]) -> Iterator[list[Trial]]:
    """The trials to run next, decided anew when the last ones have ended. Each is given out once."""
    run, given = writer.run, set[str]()
    while True:
        before, due = run.not_needed, {trial.trial for trial in apply_rule(writer, rule)}
        dropped = run.not_needed - before
        if pairs := sorted({trial.pair for trial in run.plan if trial.trial in dropped}):
            note(f"No further trials are needed of {', '.join(pairs)}.")
        block = [
            t for t in unfinished(run) if t.trial not in given and (t.trial in due or run.finished(t.trial))
        ]
        if not block:
            return
        given.update(trial.trial for trial in block)
        # A trial that the provider always turns down must not pause each resume before the others have run.
        yield sorted(block, key=lambda t: not run.finished(t.trial) and run.record(t.trial) is not None)


def _errors(run: RunFolder, trials: list[Trial]) -> Iterator[str]:
    for trial in trials:
        record, scoring = run.record(trial.trial), run.scoring(trial.trial)
        yield from [record.detail] if record and record.status in ERRORS else ()
        yield from scoring.errors.values() if scoring else ()


def resume_command(run: RunFolder) -> str:
    return f"orchestrate resume {shlex.quote(str(run.path))}"


def _runner(
    run: RunFolder, sandbox: Sandbox, budget: Budget, trials: list[Trial], jobs: int, cluster: str | None
) -> AbstractContextManager[Runner]:
    if cluster and trials:
        return on_cluster(cluster, jobs, run, stored_settings(run), budget)
    return _here(run, sandbox, budget, trials)


@contextmanager
def _here(run: RunFolder, sandbox: Sandbox, budget: Budget, trials: list[Trial]) -> Iterator[Runner]:
    settings, specs = stored_settings(run), Specs(run)
    with LocalRunner(settings, sandbox, budget, progress) as host:
        pending = [trial for trial in trials if not run.finished(trial.trial)]
        for context, library, packages in {
            (t.context, t.library, specs.packages_of(t)): None for t in pending
        }:
            host.warm(specs.attachments[context, library], packages)
        yield host


def work_and_report(
    writer: RunWriter, work: Callable[[], Incomplete | None], *, report: bool, resume: str = ""
) -> Incomplete | None:
    """Do the work, merge the branches, and write the results. Returns why the work paused, if it did."""
    run = writer.run
    resume = resume or resume_command(run)
    try:
        try:
            with _signals_interrupt():
                paused = work()
        except BaseException:
            with suppress(OSError):
                writer.merge()
                writer.write_results()
            raise
        writer.merge()
        writer.write_results()
        if problems := disagreements(run):
            raise Incomplete(f"{run.path} does not agree with its repository: {'; '.join(problems[:3])}.")
        if report:
            from orchestrator.report.files import write_reports

            write_reports(writer)
    except KeyboardInterrupt:
        say(f"Interrupted. What was finished is kept. Continue with: {resume}")
        raise
    except OSError as error:
        notes = "".join(f" {note}" for note in getattr(error, "__notes__", []))
        raise Incomplete(f"stopped: {error}.{notes} Fix that first", resume=resume) from error
    return paused


@contextmanager
def _signals_interrupt() -> Iterator[None]:
    """A polite kill, or a closed terminal, ends the run as Ctrl-C does."""
    main = threading.current_thread() is threading.main_thread()
    numbers = [n for n in (signal.SIGTERM, signal.SIGHUP) if main and signal.getsignal(n) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
