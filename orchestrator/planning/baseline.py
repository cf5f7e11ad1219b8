"""Plan what a baseline needs before `check` can compare with it: trials that it lacks, and current scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from orchestrator.ecosystems.environments import rebuild_environment
from orchestrator.errors import BadInput
from orchestrator.planning import consent
from orchestrator.planning.plan import ConfiguredAssistant
from orchestrator.planning.preparation import Prepared, file_digest
from orchestrator.planning.reuse import is_reproducible
from orchestrator.report.console import say
from orchestrator.report.figures import counted
from orchestrator.store.integrity import outdated_scores
from orchestrator.store.records import Trial
from orchestrator.store.run_folder import RunFolder


@dataclass(frozen=True)
class BaselineWork:
    to_run: Sequence[Trial]
    """The trials that the baseline lacks, and whose counterparts can see the change."""
    to_score: Sequence[Trial]
    """Those that older rules of ours scored."""
    left_out: Sequence[Trial]
    """Those that it lacks, and that neither side needs, because they cannot see the change."""


def baseline_work(baseline: RunFolder, prepared: Prepared) -> BaselineWork:
    plan, to_run, left_out = prepared.plan, [], []
    same = {(e.declared.name, e.model) for e in plan.assistants if _is_unchanged(e, baseline, prepared)}

    @cache
    def can_install(task: str) -> bool:
        try:
            rebuild_environment(
                *baseline.packages(baseline.suite.environment_name(baseline.suite.tasks[task]))
            )
        except BadInput:  # a local project that has been edited since
            return False
        return True

    for trial in prepared.trials:
        earlier = baseline.planned.get(trial.trial)
        if not earlier or baseline.finished(trial.trial):
            continue
        if not is_reproducible(prepared.attachments[trial.context, trial.library]):
            continue  # the server as it was is gone
        if earlier.inputs_digest == trial.inputs_digest:
            left_out.append(trial)
        elif (trial.assistant, trial.model) in same and can_install(trial.task):
            to_run.append(earlier)
    return BaselineWork(to_run, [t for t in outdated_scores(baseline) if can_install(t.task)], left_out)


def _is_unchanged(assistant: ConfiguredAssistant, baseline: RunFolder, prepared: Prepared) -> bool:
    """Whether the assistant and its model are still those that the baseline was run with."""
    meta, model = baseline.meta, assistant.model
    return (
        assistant.profile.version == meta.assistants.get(assistant.declared.name)
        and prepared.plan.study.limits.get(model) == baseline.study.limits.get(model)
        and all(file_digest(path) == meta.files.get(str(path)) for path in assistant.profile.files)
    )


def announce_baseline_work(work: BaselineWork, baseline: RunFolder, prepared: Prepared) -> bool:
    """Say what is added to the baseline, and at what cost. Return whether it costs anything."""
    if work.to_run:
        lacking = counted(len(work.to_run), "trial")
        say(f"The baseline lacks {lacking}. They are run first, on its stored docs, and are kept in it.")
    if work.to_score:
        say(f"Older rules scored {len(work.to_score)} of the baseline's trials. They are scored again.")
    prices, to_score = prepared.plan.prices, len(work.to_run) + len(work.to_score)
    uses = consent.expected_uses(prepared.plan, work.to_run, baseline.attachment, to_score)
    paid = [(model, tokens) for model, tokens in uses if not prices.free(model)]
    if work.to_run or work.to_score:
        cost = f"{consent.estimate(prices, paid)}. This check's budget covers it" if paid else "nothing"
        say(f"Further cost for the baseline: {cost}.")
    return bool(paid)
