"""The summary that is printed when a run ends: scores, errors, the answer and money spent."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.text import Text

from orchestrator.analysis.comparison import compare
from orchestrator.analysis.dataset import Dataset, dataset_of
from orchestrator.analysis.tally import grouped
from orchestrator.diagnosis.causes import failures
from orchestrator.diagnosis.findings import Failure
from orchestrator.report import figures, setup_check
from orchestrator.report.comparison import answer_blocks
from orchestrator.report.console import console
from orchestrator.report.findings import misled_blocks, rebuilt_table
from orchestrator.report.names import for_readers, with_readable_names
from orchestrator.report.sheet import ReportItem, reworded, show
from orchestrator.report.tables import (
    errors_table,
    partial_notes,
    scores_table,
    trials_table,
    triggering_table,
    unused_table,
)
from orchestrator.spend import STAND_IN
from orchestrator.store.run_folder import RunFolder


def print_summary(run: RunFolder) -> None:
    data = dataset_of(run)
    blocks = summary_blocks(data, failures(run, data.results))
    show(reworded([*blocks, *spend_lines(run)], run.with_real_names), console())


def summary_blocks(data: Dataset, failed: Sequence[Failure] = ()) -> list[ReportItem]:
    return with_readable_names(_blocks(data, failed), data)


def _blocks(data: Dataset, failed: Sequence[Failure]) -> list[ReportItem]:
    remarks: list[ReportItem] = [
        *(f"Note: {note}" for note in data.all_notes),
        *(Text(n, "yellow") for n in (*data.notices, *data.about_tasks)),
    ]
    if data.triggering and not any(result.scores for result in data.results):
        return [triggering_table(data.triggering), errors_table(data.results, most=5), *remarks]
    if setup_check.only_proves_setup(data):
        proved = " ".join(setup_check.what_was_proved(data))
        return [*remarks, Text(setup_check.HEADLINE, "bold"), proved, setup_check.NEXT_STEPS]
    comparison = for_readers(compare(data))
    by_name = replace(comparison, groups=sorted(comparison.groups, key=lambda group: group.name))
    return [
        scores_table(by_name),
        trials_table(by_name),
        unused_table(by_name),
        rebuilt_table(data.results),
        triggering_table(data.triggering),
        errors_table(data.results, most=5),
        *(f"Note: {note}" for note in partial_notes(by_name.groups)),
        *remarks,
        *misled_blocks(failed),
        *(answer_blocks(comparison) if comparison.recommendation or comparison.answers else []),
        *([setup_check.NEXT_STEPS] if {trial.model for trial in data.plan} == {STAND_IN} else []),
    ]


def spend_lines(run: RunFolder) -> Iterator[str]:
    """All that was paid through the gateway, errored tries and scoring too."""
    spends = run.spend()
    priced = grouped((spend for spend in spends if spend.cost_usd is not None), lambda spend: spend.purpose)
    sums = {purpose: sum(spend.cost_usd or 0 for spend in paid) for purpose, paid in priced.items()}
    if sums:
        parts = ", ".join(f"{purpose} {figures.dollars(paid)}" for purpose, paid in sums.items())
        total, budget = sum(sums.values()), run.study.budget
        yield f"Spent {figures.dollars(total)}" + (f", retries included: {parts}." if total else ".")
        if estimates := [spend.cost_usd for spend in spends if spend.estimated and spend.cost_usd]:
            yield (
                f"Of that, {figures.dollars(sum(estimates))} is an estimate: the provider stated no usage "
                f"for {figures.counted(len(estimates), 'request')}."
            )
        if budget is not None and round(total - budget, 9) > 0:
            excess = figures.dollars(total - budget)
            yield f"The total is {excess} over the budget of {figures.dollars(budget)}."
    if unpriced := [spend for spend in spends if spend.cost_usd is None]:
        models = ", ".join(sorted({spend.model for spend in unpriced}))
        yield f"No price is known for {figures.counted(len(unpriced), 'request')} to {models}."
