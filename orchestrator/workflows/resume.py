"""Continue a run, provided that the trials still to come will be like those that were done."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from assistants.assistant import Profile
from assistants.registry import build_assistant
from contexts.corpus.sources import load_corpus
from contexts.errors import ContextError
from orchestrator.analysis.stopping import Rule
from orchestrator.ecosystems.environments import rebuild_environment
from orchestrator.ecosystems.packages import installed_library
from orchestrator.engine.pending_trials import apply_rule, execute_pending, sandbox_for, unfinished
from orchestrator.engine.spec import Specs, declared_assistant
from orchestrator.errors import BadInput
from orchestrator.gateway.providers import Providers
from orchestrator.planning.endpoints import ask_endpoints
from orchestrator.planning.loading_suite import load_suite
from orchestrator.planning.model_checks import api_for, check_priced, client_api, scoring_models
from orchestrator.planning.preparation import file_digest, server_files
from orchestrator.report.console import progress, say
from orchestrator.report.figures import counted
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.spend import STAND_IN
from orchestrator.store.conditions import TrialConditions, differences
from orchestrator.store.integrity import disagreements, missing_trials, outdated_scores
from orchestrator.store.records import Trial
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.writer import RunWriter, writing
from orchestrator.study import Study, file_fingerprint
from prompts.loader import shipped_suites


def resume_run(
    run: RunFolder,
    *,
    jobs: int | None = None,
    budget: float | None = None,
    cluster: str | None = None,
    rule: Rule | None = None,
    report: bool = True,
) -> RunFolder:
    """`budget` replaces the run's, and still covers all that was spent before."""
    with writing(run) as writer:
        sandbox, manual = ready_to_resume(writer, budget)
        jobs, cluster = jobs or run.study.jobs, cluster or run.study.cluster
        execute_pending(writer, sandbox, jobs=jobs, cluster=cluster, manual=manual, rule=rule, report=report)
        if problems := disagreements(run, thorough=True):
            raise BadInput(f"{run.path} is damaged: {problems[0]}. Restore it from a copy.")
        say(f"Every {'needed' if run.not_needed else 'planned'} trial is there once, and agrees with git.")
    return run


def ready_to_resume(writer: RunWriter, budget: float | None) -> tuple[Sandbox, bool]:
    """Refuse a run whose inputs have changed. Return its sandbox, and whether a person drives any trial."""
    run = writer.run
    study = run.study.model_copy(update={"budget": budget}) if budget else run.study
    apply_rule(writer)
    to_run = [run.planned[name] for name in missing_trials(run)]
    profiles = _profiles(study, to_run)
    if changes := [*_study_changes(run), *(_input_changes(run, profiles) if to_run else ())]:
        fix = "Undo that, or start a new run: its trials could not be compared with the finished ones."
        raise BadInput(f"cannot resume {run.path}: {'; '.join(changes[:4])}. {fix}")
    left = unfinished(run)
    sandbox = sandbox_for(study, run.path)
    if left:
        _check_models(run, study, profiles)
        if sandbox.name == "none" != run.meta.sandbox:
            why = sandbox.problem or "unset ORCHESTRATE_SANDBOX."
            raise BadInput(f"the run began in a sandbox, and now there is none: {why}")
    if budget:
        writer.update_budget(budget)
    needed, at_most = len(run.needed), "at most " * bool(study.until_decided and to_run)
    say(f"{needed - len(left)} of {needed} trials are done; {at_most}{len(to_run)} to run.")
    if left and (outdated := outdated_scores(run)):
        say(f"Older rules of orchestrate scored {counted(len(outdated), 'trial')}. They are scored again.")
    return sandbox, any(profile.manual for profile in profiles.values())


def _profiles(study: Study, trials: list[Trial]) -> dict[tuple[str, str], Profile]:
    declared = {(trial.assistant, trial.model): declared_assistant(study, trial) for trial in trials}
    return {key: build_assistant(e.kind, e.options, study.folder).profile() for key, e in declared.items()}


def _check_models(run: RunFolder, study: Study, profiles: Mapping[tuple[str, str], Profile]) -> None:
    providers = Providers.from_environment(study.base_url, study.named_models)
    real = [(name, model, p.apis) for (name, model), p in profiles.items() if p.apis and model != STAND_IN]
    for name, model, apis in real:
        api_for(model, apis, providers, f'the run\'s "{name}"')
    metrics = {metric for task in run.meta.tasks for metric in run.suite.tasks[task].metrics}
    scoring = scoring_models(study, run.suite, metrics, run.meta.live_scripts)
    for model in scoring:
        client_api(model, providers, "the run's scoring")
    now = ask_endpoints(study, providers, study.limits.keys() & {model for _, model, _ in real}).study.limits
    for model, limits in study.limits.items():
        if limits.window and now[model].window != limits.window:
            said = f"the window of {model} went from {limits.window} to {now[model].window}"
            raise BadInput(f"cannot resume {run.path}: {said}. Start its server as before.")
    check_priced(study, [*(model for _, model, _ in real), *scoring])


def _study_changes(run: RunFolder) -> Iterator[str]:
    """Edits to the run's own copies, and to the study file that it was started from."""
    meta, file = run.meta, Path(run.meta.study_file or "")
    yield from _edits("in its study.yaml", meta.settings, run.study.fingerprint())
    copied = TrialConditions(tasks={name: task.digest for name, task in run.suite.tasks.items()})
    yield from (f"in its copy of the suite, {change}" for change in differences(run.conditions, copied))
    if file.is_file():
        yield from _edits(f"in {file}", meta.study_file_settings, file_fingerprint(file))


def _edits(where: str, then: Mapping[str, str], now: Mapping[str, str]) -> Iterator[str]:
    unset = dict.fromkeys([*then, *now], "")
    sides = (TrialConditions(settings={**unset, **side}) for side in (then, now))
    return (f"{where}, {change}" for change in differences(*sides))


def _input_changes(run: RunFolder, profiles: Mapping[tuple[str, str], Profile]) -> Iterator[str]:
    """A suite, an index or docs that are gone cannot have changed: the run has its own copy."""
    meta, source = run.meta, run.study.suite
    # A disguised run's tasks and docs are rewritten copies, which no source could equal.
    there = not run.study.disguise and (source in shipped_suites() or Path(source).exists())
    suite = load_suite(source, run.study.parameters, run.suite.files) if there else run.suite
    # A server that has not served a trial yet may be repaired.
    given, served = Specs(run).attachments, {t.context for t in run.plan if run.finished(t.trial)}
    unused = {
        str(path) for (name, _), made in given.items() if name not in served for path in server_files(made)
    }
    now = TrialConditions(
        assistant_versions={name: profile.version or "missing" for (name, _), profile in profiles.items()},
        tasks={name: suite.tasks[name].digest if name in suite.tasks else "" for name in meta.tasks},
        files={path: file_digest(Path(path)) for path in meta.files.keys() - unused if Path(path).exists()},
    )
    yield from map(str, differences(run.conditions, now))
    if suite.files["suite.yaml"].split() != run.suite.files["suite.yaml"].split():
        yield "the suite's suite.yaml has changed"
    programs = f"{run.study.assistants} {[made.servers for made in given.values()]}"
    yield from (f"{path} is gone" for path in meta.files if not Path(path).exists() and path in programs)
    for name, recorded in () if run.study.disguise else meta.libraries.items():
        # Docs on the web move on by themselves, so for them the snapshot is what counts.
        if (then := run.corpus(name)) and recorded.docs and Path(recorded.docs).exists():
            library = rebuild_environment(*run.packages(name)).library(run.suite.libraries[name])
            try:
                docs = load_corpus(
                    recorded.docs,
                    progress=progress,
                    package=installed_library,
                    library=library,
                    include=run.study.include,
                    exclude=run.study.exclude,
                )
            except ContextError as error:
                yield f"the docs in {recorded.docs} have changed ({error})"
                continue
            # An earlier release made other pages of the same sources, so its digest says nothing about them.
            if docs.digest != then.digest and docs.reader == then.reader:
                pages = [p for p in then.by_path | docs.by_path if then.by_path.get(p) != docs.by_path.get(p)]
                yield f"the docs in {recorded.docs} have changed ({', '.join(pages)[:200]})"
