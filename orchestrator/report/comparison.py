"""Build the tables that `compare` prints: ranking, differences, costs and results by task."""

from collections.abc import Sequence
from dataclasses import replace

from rich.text import Text

from assistants.transcript import Tokens
from orchestrator.analysis.comparison import Comparison
from orchestrator.analysis.intervals import UNDECIDED
from orchestrator.analysis.paired import Difference
from orchestrator.analysis.tally import errored, grouped, scored
from orchestrator.diagnosis.findings import Failure, pages_to_fix
from orchestrator.report import figures
from orchestrator.report.answer import task_review_table
from orchestrator.report.conclusion import conclusion
from orchestrator.report.figures import outcome_name
from orchestrator.report.findings import causes_table, misled_blocks, pages_table, rebuilt_table
from orchestrator.report.names import PairNames, for_readers, with_readable_names
from orchestrator.report.setup_check import NEXT_STEPS, only_proves_setup
from orchestrator.report.sheet import ReportItem, ReportTable
from orchestrator.report.tables import (
    errors_table,
    group_table,
    partial_notes,
    scores_table,
    trials_table,
    triggering_table,
    unused_table,
)
from orchestrator.store.records import Result

NOT_NEEDED = "not needed"
_MOST_DIFFERENCES = 15


def comparison_blocks(comparison: Comparison, failed: Sequence[Failure]) -> list[ReportItem]:
    comparison = for_readers(comparison)
    blocks: list[ReportItem] = [
        *opening(comparison, failed),
        differences_table(comparison, chief_differences(comparison)),
        scores_table(comparison),
        trials_table(comparison),
        unused_table(comparison),
        triggering_table(comparison.data.triggering),
        costs_table(comparison),
        tokens_table(comparison),
        *class_tables(comparison),
        grid_table(comparison),
        task_review_table(comparison),
        rebuilt_table(comparison.data.results),
        causes_table(failed),
        pages_table(pages_to_fix(failed)),
        errors_table(comparison.data.results, most=5),
        *(f"Note: {note}" for note in notes(comparison)),
    ]
    return with_readable_names(blocks, comparison.data)


def opening(comparison: Comparison, failed: Sequence[Failure]) -> list[ReportItem]:
    return [
        *(Text(notice, "yellow") for notice in (*comparison.data.notices, *comparison.data.about_tasks)),
        *answer_blocks(comparison),
        *(
            [NEXT_STEPS]
            if only_proves_setup(comparison.data)
            else [*misled_blocks(failed), ranking_table(comparison)]
        ),
    ]


def answer_blocks(comparison: Comparison) -> list[ReportItem]:
    found = conclusion(comparison)
    details = " ".join(found.details)
    return [Text(found.headline, "bold"), hypotheses_table(comparison), details, *map(str, found.questions)]


def notes(comparison: Comparison) -> list[str]:
    found = [*comparison.data.all_notes, *partial_notes(comparison.groups)]
    for difference in [*(answer.difference for answer in comparison.answers), *comparison.differences]:
        if others := " and ".join(difference.confounded_with):
            found.append(
                f"{difference.a} and {difference.b} also differ in {others}, which may be the cause."
            )
    if comparison.method.bootstrap_seed is not None:
        found.append(
            f"Intervals are percentile bootstraps over tasks, with seed {comparison.method.bootstrap_seed}. "
            "With few tasks they are too narrow. Where all tasks agree, the default method is used."
        )
    return list(dict.fromkeys(found))


def exploratory(comparison: Comparison, title: str) -> str:
    return f"{title} (exploratory)" if comparison.answers else title


def hypotheses_table(comparison: Comparison) -> ReportTable:
    rows = []
    for answer in comparison.answers:
        stated, found = answer.hypothesis, answer.difference
        margin = f"equivalent (±{stated.margin * 100:g}) to"
        relation = margin if stated.expect == "equivalent" else f"{stated.expect} than"
        claim = f"{stated.a} is {relation} {stated.b} in {outcome_name(stated.metric)}"
        rows.append([claim, f"{answer.finding}: {_verdict(found)}", *_figures(found)])
    note = "Stated before the run. In percentage points, corrected for the number of hypotheses."
    return ReportTable(
        "Hypotheses", ["hypothesis", "answer", "by", "interval", "tasks"], rows, note, labels=2
    )


def ranking_table(comparison: Comparison) -> ReportTable:
    columns, groups = ("outcome", "95%", "scored, of planned", "adoption", "deprecated"), comparison.groups
    table = group_table(exploratory(comparison, "Ranking"), comparison, groups, columns)
    ranks = (str(comparison.rank(group) or figures.MISSING) for group in groups)
    rows = [[rank, *row] for rank, row in zip(ranks, table.rows, strict=True)]
    return ReportTable(table.title, ["#", *table.header], rows, labels=2)


def chief_differences(comparison: Comparison) -> list[Difference]:
    """All of them if they are few, and otherwise those of each category's leader."""
    leaders = {groups[0].name for groups in grouped(comparison.groups, lambda group: group.category).values()}
    few = len(comparison.differences) <= _MOST_DIFFERENCES or comparison.across_runs
    return [difference for difference in comparison.differences if few or difference.a in leaders]


def differences_table(comparison: Comparison, shown: Sequence[Difference]) -> ReportTable:
    count, method = len(comparison.differences), comparison.method
    note = (
        f"{outcome_name(method.outcome).capitalize()} of a minus b in percentage points, paired by task. "
        f"95% intervals, corrected for {figures.counted(count, 'comparison')}. "
        f"Equivalent means within {method.margin * 100:g} points."
    )
    if count > 1 and not comparison.across_runs:
        note += " That is stricter than the answer above, which only looks for the best."
    if len(shown) < count:
        note += " Only the leader's are shown; compare --json has them all."
    rows = [[f"{each.a} vs {each.b}", _verdict(each), *_figures(each)] for each in shown]
    header = ["a vs b", "a is", "by", "interval", "tasks"]
    return ReportTable(exploratory(comparison, "Differences"), header, rows, note, labels=2)


def _verdict(difference: Difference) -> str:
    if difference.verdict == UNDECIDED and difference.tasks_needed:
        return f"{UNDECIDED} (about {difference.tasks_needed} would do)"
    return difference.verdict


def _figures(difference: Difference) -> list[str]:
    return [
        figures.signed(difference.estimate),
        figures.signed_span(difference.interval),
        str(difference.tasks),
    ]


def costs_table(comparison: Comparison) -> ReportTable:
    note = (
        "Cost per pass is priced as if each trial began with a cold cache, so that the order of the trials "
        "favours no one. Time and misuses are for each trial."
    )
    columns = "cost per pass", "as billed, per pass", "time", "misuses"
    return _if_any(group_table("Cost of a passing trial", comparison, comparison.groups, columns, note))


def tokens_table(comparison: Comparison) -> ReportTable:
    kinds = list(Tokens.model_fields)
    rows = [
        [group.name, *(figures.tokens((group.tally.tokens or {}).get(kind)) for kind in kinds)]
        for group in comparison.groups
    ]
    header = [comparison.by, *(kind.replace("_", " ") for kind in kinds)]
    return _if_any(ReportTable("Tokens per task", header, rows))


def _if_any(table: ReportTable) -> ReportTable:
    is_measured = any(cell != figures.MISSING for row in table.rows for cell in row[1:])
    return table if is_measured else replace(table, rows=[])


def class_tables(comparison: Comparison) -> list[ReportTable]:
    columns = "scored, of planned", "outcome", "95%", "misuses", "adoption", "deprecated", "tokens"
    planned = {name: [group for group in groups if group.plan] for name, groups in comparison.classes.items()}
    return [
        group_table(exploratory(comparison, f"Class: {name}"), comparison, groups, columns)
        for name, groups in planned.items()
    ]


def grid(comparison: Comparison) -> dict[str, list[list[Result]]]:
    """For each task, the results of each group."""
    columns = [grouped(group.results, lambda result: result.task) for group in comparison.groups]
    tasks = sorted({trial.task for trial in (*comparison.data.plan, *comparison.data.not_needed)})
    return {task: [column.get(task, []) for column in columns] for task in tasks}


def not_needed_cells(comparison: Comparison) -> set[tuple[str, int]]:
    """Each task and column of the grid of which no trial was needed."""
    spared = {trial.task for trial in comparison.data.not_needed}
    return {
        (task, column)
        for column, group in enumerate(comparison.groups)
        for task in spared - {trial.task for trial in group.plan}
    }


def cell_text(results: Sequence[Result]) -> str:
    decided = [result for result in results if scored(result)]
    if not decided:
        return "error" if any(map(errored, results)) else figures.MISSING
    return f"{sum(bool(r.passed) for r in decided)}/{len(decided)}" + "!" * any(map(errored, results))


def grid_table(comparison: Comparison) -> ReportTable:
    named = PairNames(comparison.data.plan)
    header = ["task", *(named(group.name).replace(" with ", "\nwith ") for group in comparison.groups)]
    spared = not_needed_cells(comparison)
    rows = [
        [task, *(NOT_NEEDED if (task, n) in spared else cell_text(cell) for n, cell in enumerate(cells))]
        for task, cells in grid(comparison).items()
    ]
    return ReportTable(
        "Tasks", header, rows, "Passed, out of those scored. ! marks a further trial that errored."
    )
