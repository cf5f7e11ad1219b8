"""The tables that `init` and `screen` end with."""

from collections import Counter
from collections.abc import Mapping

from orchestrator.authoring.init import Initialized
from orchestrator.planning.labels import ALL_KNOWN, Label
from orchestrator.report.figures import counted, dollars, listed
from orchestrator.report.sheet import ReportItem, ReportTable

_MOST_TOPICS = 15
_NEARLY_ALL = 0.85


def init_review(made: Initialized) -> list[ReportItem]:
    rows = [
        [
            task.id,
            "drill" if task.drill else made.labels.get(task.id, "not screened"),
            listed(task.api.features),
        ]
        for task in made.tasks
    ]
    written = [task for task in made.tasks if not task.drill]
    open_topics = [topic for topic in made.topics if not any(map(topic.covered_by, written))]
    lines = [screening_summary(made.labels)] if made.labels else []
    if any(task.drill for task in made.tasks):
        lines.append(
            "Drills are made from the docs' examples. They prove the set-up, and say little about the docs."
        )
    if made.dropped:
        lines.append(f"Dropped, because their proof still failed: {counted(len(made.dropped), 'task')}.")
        lines += [f"  {name}: {why.splitlines()[0].removeprefix('- ')}" for name, why in made.dropped.items()]
    if made.without_upgrade:
        lines.append(f"Removed, but with no upgrade task: {listed(made.without_upgrade, 10)}.")
    if made.undocumented:
        lines.append(f"New, but on no page of the docs: {listed(made.undocumented, 10)}.")
    if made.spent:
        lines.append(f"Spent: {dollars(made.spent)}")
    topics = [[topic.id, topic.title] for topic in open_topics]
    return [
        ReportTable("Tasks to review", ["task", "label", "about"], rows, labels=3),
        ReportTable("Topics with no task", ["topic", "about"], topics, labels=2).first(_MOST_TOPICS),
        *(["\n".join(lines)] if lines else []),
    ]


def screening_summary(labels: Mapping[str, Label]) -> str:
    count = Counter(labels.values())
    said = f"Of {counted(len(labels), 'task')} the model knew {count['known']}"
    said += f", and needs the docs for {count['needs_docs']}."
    if unsolved := [task for task, label in labels.items() if label == "unsolved"]:
        said += (
            f" It failed {listed(unsolved, 10)} even with the docs. Read each: the task is unfair, or "
            "the docs have a gap."
        )
    if count["known"] >= _NEARLY_ALL * len(labels):
        said += f"\nThat is the answer: this model hardly needs your docs for such tasks. {ALL_KNOWN}"
    return said
