"""Put a recommendation into words: one sentence, and the answers to the questions that lead to it."""

from collections.abc import Iterator
from dataclasses import dataclass

from orchestrator.analysis.comparison import Comparison
from orchestrator.analysis.intervals import ALPHA, UNDECIDED, fewest_tasks
from orchestrator.analysis.paired import Difference
from orchestrator.analysis.recommendation import Recommendation
from orchestrator.analysis.tally import grouped
from orchestrator.analysis.task_review import review_tasks
from orchestrator.report import figures
from orchestrator.report.figures import counted, listed, outcome_name
from orchestrator.report.sheet import ReportTable

_MOST_NAMED = 6


@dataclass(frozen=True)
class Question:
    asked: str
    answer: str

    def __str__(self) -> str:
        return f"{self.asked} {self.answer}"


def has_advice(comparison: Comparison, found: Recommendation) -> bool:
    """Whether the headline tells the reader what to use."""
    if found.top_without_docs:  # nothing can beat full marks, however few the tasks
        return found.decided or _value(comparison, found.top_without_docs) == 1
    rivals = (name for name in found.candidates if name != found.recommended)
    unproven = found.docs and any(found.roles[name] == {"none"} for name in rivals)
    return found.decided and (found.clearly_cheapest or not unproven)


def sentence(comparison: Comparison, found: Recommendation) -> str:
    by, chosen, outcome = comparison.by, found.recommended, outcome_name(comparison.method.outcome)
    docs = found.docs.verdict if found.docs else None
    cheapest = f"the cheapest for a pass ({figures.dollars(found.costs.get(chosen))})"
    if found.top_without_docs and has_advice(comparison, found):
        start = "These tasks need no docs" if _value(comparison, chosen) == 1 else "The docs add nothing here"
        if docs == "better":
            start = "Docs help on average, but the best needs none"
        value = figures.percent(_value(comparison, chosen))
        return f"{start}: {chosen} has a {outcome} of {value}, and no {by} has more."
    if not found.decided:
        is_cheapest = found.clearly_cheapest and found.cheapest == chosen
        return "Too few tasks to name a winner" + (
            f"; so far, {chosen} is {cheapest}." if is_cheapest else "."
        )
    if len(found.best) == 1:
        others = found.behind[0] if len(found.behind) == 1 else f"every other ranked {by}"
        if all(d.loser for d in found.differences if chosen in (d.a, d.b)):
            return f"Use {chosen}: it is better than {others}."
        return f"Use {chosen}: every other ranked {by} is beaten by another."
    if all(each.verdict == "equivalent" for each in found.differences):
        same = f"{by}s are equivalent, within {_margin(comparison)}"
        return (
            f"Use {chosen}: the {same}, and it is {cheapest}." if found.clearly_cheapest else f"The {same}."
        )
    if not has_advice(comparison, found):
        return f"Docs are not shown to be needed: no {by} is shown to do better than going without them."
    gives_docs = [found.roles[name] == {"docs"} for name in (chosen, *found.candidates)]
    effect = (
        "docs do harm, and " if docs == "worse" else "docs help, and " * (docs == "better" and gives_docs[0])
    )
    if len(found.candidates) == 1:
        return f"Use {chosen}: {effect}no other {by} is shown to be better."
    among = f"the {len(found.candidates)} {by}s"
    if len(found.candidates) < len(found.best):
        among += " without docs" if docs == "worse" else " with docs" * all(gives_docs)
    level = sum(_value(comparison, name) == _value(comparison, chosen) for name in found.candidates) > 1
    merit = (
        f"is {cheapest}"
        if found.clearly_cheapest
        else f"{'shares' if level else 'has'} the highest {outcome}"
    )
    return f"Use {chosen}: {effect}of {among} that may be the best, it {merit}."


def _value(comparison: Comparison, name: str) -> float | None:
    return next(group.value for group in comparison.groups if group.name == name)


def questions(comparison: Comparison, found: Recommendation) -> list[Question]:
    asked = {
        "Do docs help?": _docs(comparison, found.docs, "without") if found.docs else [],
        "Are docs better than reading the source?": _docs(comparison, found.source, "with the source")
        if found.source
        else [],
        f"Which {comparison.by} is best?": _best(comparison, found),
        "Which of those is cheapest?": _cheapest(found),
        "Where they tie, which does less work?": _effort(found),
        "Does it hold for other libraries?": _scope(found),
    }
    return [Question(name, answer) for name, parts in asked.items() if (answer := " ".join(parts))]


def _docs(comparison: Comparison, docs: Difference, control: str) -> Iterator[str]:
    yield {
        "better": "Yes.",
        "worse": "No, they do harm." if control == "without" else "No, they are worse.",
        "equivalent": f"No: any effect is within {_margin(comparison)}.",
        UNDECIDED: "That cannot be decided with these tasks." if docs.futile else "Too few tasks to tell.",
    }[docs.verdict]
    if docs.estimate is not None:
        yield (
            f"All trials with docs, against those {control}: {figures.signed(docs.estimate)} points in "
            f"{outcome_name(comparison.method.outcome)} on {counted(docs.tasks, 'task')} "
            f"(95% interval {figures.signed_span(docs.interval)})."
        )


def _best(comparison: Comparison, found: Recommendation) -> Iterator[str]:
    if len(found.best) == 1:
        yield f"{found.best[0]}."
    else:
        same = all(each.verdict == "equivalent" for each in found.among_best)
        state = f"are equivalent, within {_margin(comparison)}" if same else "cannot be told from the best"
        yield f"{listed(found.best, _MOST_NAMED)} {state}."
    if found.behind:
        yield f"Behind: {listed(found.behind, _MOST_NAMED)}."
        yield f"The chance that the true best is among those behind is at most {ALPHA:.0%}."
    undecided = [each for each in found.among_best if each.verdict == UNDECIDED]
    tasks, fewest = max(each.tasks for each in found.differences), fewest_tasks(ALPHA / found.comparisons)
    if tasks < fewest:
        yield (
            f"With {counted(tasks, 'shared task')}, even winning every one could be chance. "
            f"A verdict here takes at least {fewest}."
        )
    elif undecided and all(each.futile for each in undecided) and comparison.data.not_needed:
        yield "The rest of the planned trials were unlikely to change that."
    # Of the rivals that are behind, the closest is the one that a reader wonders about.
    reachable = [each for each in undecided if each.tasks_needed and each.a == found.best[0]]
    for rival in sorted(reachable, key=lambda each: not each.estimate)[:1]:
        yield f"About {rival.tasks_needed} tasks like these would settle {rival.a} against {rival.b}."


def _cheapest(found: Recommendation) -> Iterator[str]:
    if not found.costs:
        return
    first, *others = (
        f"{name} at {figures.dollars(found.costs[name])}"
        for name in sorted(found.costs, key=found.costs.__getitem__)
    )
    yield f"From a cold cache, {first} for a pass" + (
        f", then {listed(others, _MOST_NAMED)}." if others else "."
    )
    if found.clearly_cheapest:
        yield f"Its lead holds at an error rate of {ALPHA:.0%}."
    else:
        yield f"At an error rate of {ALPHA:.0%}, its lead could be chance."


def _effort(found: Recommendation) -> Iterator[str]:
    for name, ratios in list(grouped(found.effort, lambda ratio: ratio.a).items())[:_MOST_NAMED]:
        parts = (
            f"{r.estimate:.2f}× the {r.measure} ({r.interval[0]:.2f}–{r.interval[1]:.2f})" for r in ratios
        )
        yield f"{name} takes {', '.join(parts)} of {ratios[0].b}."
    if found.effort:
        yield "These are paired by task, with 95% intervals."


def _scope(found: Recommendation) -> Iterator[str]:
    if not found.decided:
        return
    these = "this library" if found.libraries == 1 else f"these {found.libraries} libraries"
    yield f"The answers above are about tasks like these, on {these}."
    if found.libraries == 1:
        return
    if found.libraries < fewest_tasks(ALPHA):
        yield f"A verdict on libraries at large takes at least {fewest_tasks(ALPHA)} libraries."
        return
    if across := found.docs_across_libraries:
        effect = {"better": "docs help", "worse": "docs do harm", "equivalent": "docs make no difference"}
        yield (
            f"For libraries at large, {effect.get(across.verdict, 'the effect of docs is not shown')} "
            f"({figures.signed(across.estimate)} points, "
            f"95% interval {figures.signed_span(across.interval)})."
        )
    if found.best_across_libraries is not None:
        shown = "also" if found.best_across_libraries else "not shown to be"
        yield f"{found.best[0]} is {shown} the best for libraries at large."


def _margin(comparison: Comparison) -> str:
    return f"{comparison.method.margin * 100:g} points"


def task_review_table(comparison: Comparison, most: int | None = 12) -> ReportTable:
    review = review_tasks(comparison.data)
    kinds = {
        "passed by every set-up": review.always_passed,
        "passed by none": review.never_passed,
        "passed without docs, not always with": review.passed_without_docs,
    }
    rows = [[kind, listed(tasks, most)] for kind, tasks in kinds.items() if tasks]
    note = "Check the tasks that none passes for a fault. Where docs do worse than none, they may mislead."
    return ReportTable("Tasks that may not earn their cost", ["outcome", "tasks"], rows, note, labels=2)
