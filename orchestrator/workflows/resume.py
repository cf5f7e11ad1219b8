"""Continue a run, provided that the trials still to come will be like those that were done."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from assistants.assistant import Profile
from assistants.registry import build_assistant
from contexts.corpus.sources import load_corpus
from contexts.errors import ContextError
from orchestrator.engine.spec import Specs, declared_assistant
from orchestrator.errors import BadInput
from orchestrator.execution.pending_trials import execute_pending, sandbox_for, unfinished
from orchestrator.gateway.providers import Providers
from orchestrator.planning.installing import installed_library
from orchestrator.planning.model_checks import api_for, check_priced, client_api, scoring_models
from orchestrator.planning.preparation import file_digest
from orchestrator.report.console import progress, say
from orchestrator.sandbox.environment import rebuild_environment
from orchestrator.spend import STAND_IN
from orchestrator.store.integrity import disagreements, missing_trials
from orchestrator.store.records import Trial
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.writer import writing
from orchestrator.study import Study, file_fingerprint
from prompts.loader import load_suite, shipped_suites


def resume_run(
    run: RunFolder, *, jobs: int | None = None, budget: float | None = None, cluster: str | None = None
) -> RunFolder:
    """`budget` replaces the run's, and still covers all that was spent before."""
    with writing(run) as writer:
        study = run.study.model_copy(update={"budget": budget}) if budget else run.study
        missing = set(missing_trials(run))
        to_run = [trial for trial in run.plan if trial.trial in missing]
        profiles = _profiles(study, to_run)
        changes = list(_study_changes(run))
        if to_run:
            changes += [*_assistant_changes(run, profiles), *_suite_changes(run), *_docs_changes(run)]
        if changes:
            fix = "Undo that, or start a new run: its trials could not be compared with the finished ones."
            raise BadInput(f"cannot resume {run.path}: {'; '.join(changes[:4])}. {fix}")
        left = unfinished(run)
        sandbox = sandbox_for(study, run.path)
        if left:
            _check_credentials(run, study, profiles)
            if sandbox.name == "none" != run.meta.sandbox:
                why = sandbox.problem or "unset ORCHESTRATE_SANDBOX."
                raise BadInput(f"the run began in a sandbox, and now there is none: {why}")
        if budget:
            writer.update_budget(budget)
        say(f"{len(run.plan) - len(left)} of {len(run.plan)} trials are done; {len(to_run)} to run.")
        manual = any(profile.manual for profile in profiles.values())
        execute_pending(
            writer, sandbox, jobs=jobs or study.jobs, cluster=cluster or study.cluster, manual=manual
        )
        if problems := disagreements(run, thorough=True):
            raise BadInput(f"{run.path} is damaged: {problems[0]}. Restore it from a copy.")
        say("Every planned trial is there once, and agrees with git.")
    return run


def _profiles(study: Study, trials: list[Trial]) -> dict[tuple[str, str], Profile]:
    declared = {(trial.assistant, trial.model): declared_assistant(study, trial) for trial in trials}
    return {key: build_assistant(e.kind, e.options, study.folder).profile() for key, e in declared.items()}


def _check_credentials(run: RunFolder, study: Study, profiles: Mapping[tuple[str, str], Profile]) -> None:
    providers = Providers.from_environment(study.base_url, study.named_models)
    real = [(name, model, p.apis) for (name, model), p in profiles.items() if p.apis and model != STAND_IN]
    for name, model, apis in real:
        api_for(model, apis, providers, f'the run\'s "{name}"')
    metrics = {metric for task in run.meta.tasks for metric in run.suite.tasks[task].metrics}
    scoring = scoring_models(study, run.suite, metrics, run.meta.live_scripts)
    for model in scoring:
        client_api(model, providers, "the run's scoring")
    check_priced(study, [*(model for _, model, _ in real), *scoring])


def _differing(then: Mapping[str, str], now: Mapping[str, str]) -> str:
    return ", ".join(sorted(key for key in then.keys() | now.keys() if then.get(key) != now.get(key)))


def _study_changes(run: RunFolder) -> Iterator[str]:
    meta = run.meta
    if keys := _differing(meta.settings, run.study.fingerprint()):
        yield f"the study in its study.yaml was changed ({keys})"
    if keys := _differing(
        meta.tasks, {n: task.digest for n, task in run.suite.tasks.items() if n in meta.tasks}
    ):
        yield f"its copy of the suite was changed ({keys})"
    original = Path(meta.study_file) if meta.study_file else None
    if (
        original
        and original.is_file()
        and (keys := _differing(meta.study_file_settings, file_fingerprint(original)))
    ):
        yield f"the study in {original} has changed ({keys})"


def _assistant_changes(run: RunFolder, profiles: Mapping[tuple[str, str], Profile]) -> Iterator[str]:
    for name, version in {name: profile.version for (name, _), profile in profiles.items()}.items():
        if version != run.meta.assistants[name]:
            was = run.meta.assistants[name]
            yield f'the assistant "{name}" was version {was} and is now {version or "missing"}'
    servers = [attachment.servers for attachment in Specs(run).attachments.values()]
    for path, digest in run.meta.files.items():
        if Path(path).exists() and file_digest(Path(path)) != digest:
            yield f"{path} has changed"
        # An index that is gone does no harm, since the run has its text.
        elif not Path(path).exists() and path in f"{run.study.assistants} {servers}":
            yield f"{path} is gone"


def _suite_changes(run: RunFolder) -> Iterator[str]:
    """What is gone cannot have changed: the run has its own copy."""
    source = run.study.suite
    if source in shipped_suites() or Path(source).exists():
        suite = load_suite(source, run.study.parameters)
        now = {name: task.digest for name, task in suite.tasks.items() if name in run.meta.tasks}
        if tasks := _differing(run.meta.tasks, now):
            yield f"the suite has changed (tasks: {tasks})"
        elif suite.files["suite.yaml"].split() != run.suite.files["suite.yaml"].split():
            yield "the suite has changed (suite.yaml)"


def _docs_changes(run: RunFolder) -> Iterator[str]:
    """Docs on the web move on by themselves, so for them the snapshot is what counts."""
    for name, recorded in run.meta.libraries.items():
        then = run.corpus(name)
        if then is None or not recorded.docs or not Path(recorded.docs).exists():
            continue
        library = rebuild_environment(*run.packages(name)).library(run.suite.libraries[name])
        try:
            now = load_corpus(recorded.docs, progress=progress, package=installed_library, library=library)
        except ContextError as error:
            yield f"the docs in {recorded.docs} have changed ({error})"
            continue
        if now.digest != then.digest:
            pages = _differing(
                *({page.path: page.model_dump_json() for page in c.pages} for c in (then, now))
            )
            yield f"the docs in {recorded.docs} have changed ({pages[:200]})"
