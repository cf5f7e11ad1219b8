"""Run a run's assistants again against its recorded replies, with no key and no spend."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from orchestrator.engine.budget import Budget
from orchestrator.engine.pending_trials import sandbox_for, stored_settings
from orchestrator.engine.schedule import in_parallel
from orchestrator.engine.spec import SERVER_REPLIES, RecordedReplies, Sink, Specs, declared_assistant
from orchestrator.engine.trial import LocalRunner
from orchestrator.errors import BadInput
from orchestrator.planning.consent import agree_to_sandbox
from orchestrator.report.console import progress, warn
from orchestrator.spend import STAND_IN
from orchestrator.store.records import ERRORS, Trial
from orchestrator.store.run_folder import RECORDING, RunFolder


@dataclass(frozen=True)
class Rerun:
    trial: str
    same: bool | None
    """None for a trial that cannot be rerun."""
    finding: str


def rerun(run: RunFolder, trials: Sequence[Trial], jobs: int, show: Callable[[Rerun], None]) -> list[Rerun]:
    if run.meta.origin == "folder":
        raise BadInput(f"{run.path} holds code that was made elsewhere, so there is no recording to rerun.")
    # The run may be someone else's, so its own choice of no sandbox does not count.
    sandbox = sandbox_for(run.study.model_copy(update={"sandbox": "auto"}), run.path)
    agree_to_sandbox(sandbox, trusted=set(run.meta.models) == {STAND_IN})
    specs, found = Specs(run), []
    with LocalRunner(replace(stored_settings(run), live=False), sandbox, Budget(None), progress) as host:
        _check_assistants(run, trials, host)
        for context, library in {(trial.context, trial.library): None for trial in trials}:
            host.warm(specs.attachments[context, library], specs.packages[library], replay=True)

        def again(trial: Trial) -> None:
            found.append(result := _again(run, specs, host, trial))
            show(result)

        in_parallel(again, trials, jobs, host.stop)
    return found


def _check_assistants(run: RunFolder, trials: Sequence[Trial], host: LocalRunner) -> None:
    for name, trial in {trial.assistant: trial for trial in trials}.items():
        profile, recorded = host.assistant(declared_assistant(run.study, trial))[1], run.meta.assistants[name]
        if profile.apis and profile.version is None:
            raise BadInput(f'the assistant "{name}" is not installed. Install it: {profile.install}')
        if profile.apis and profile.version != recorded:
            warn(f'"{name}" was version {recorded} and is now {profile.version}, which may act differently')


def _again(run: RunFolder, specs: Specs, host: LocalRunner, trial: Trial) -> Rerun:
    record = run.record(trial.trial)
    if record is None or record.status in ERRORS:
        return Rerun(trial.trial, None, "not rerun: it never finished")
    if not host.assistant(declared_assistant(run.study, trial))[1].apis:
        return Rerun(trial.trial, None, "not rerun: its assistant reached the provider directly")
    paths = [run.trial_file(trial.trial, name) for name in (RECORDING, SERVER_REPLIES)]
    playback = RecordedReplies(*(path.read_bytes() if path.exists() else b"" for path in paths))
    kept, before = Sink(), run.files(record)
    outcome = host.run(replace(specs.trial(trial, 1, playback), hosts=()), kept)
    differing = sorted(
        name for name in before.keys() | kept.files.keys() if before.get(name) != kept.files.get(name)
    )
    tree = f"the tree differs in {', '.join(differing[:5])}" if differing else "the tree is the same"
    # A trial that ran out of time has a recording that simply ends.
    if (at := outcome.divergence) and (differing or record.status != "timeout"):
        return Rerun(trial.trial, False, f"parted at turn {at.turn} ({at.why}); {tree}")
    if differing and outcome.record.status != record.status:
        return Rerun(trial.trial, False, f"{outcome.record.status} ({outcome.record.detail}); {tree}")
    return Rerun(trial.trial, not differing, tree)
