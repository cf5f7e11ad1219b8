"""A comparison as JSON, for `compare --json`."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from orchestrator.analysis.comparison import Comparison, Group
from orchestrator.analysis.intervals import ALPHA
from orchestrator.analysis.tally import errored, scored
from orchestrator.analysis.task_review import review_tasks
from orchestrator.diagnosis.findings import Failure, pages_to_fix
from orchestrator.report.answer import has_advice
from orchestrator.report.comparison import grid, notes
from orchestrator.report.conclusion import conclusion
from orchestrator.report.findings import distinct, misled_tasks
from orchestrator.store.records import Result


def comparison_json(comparison: Comparison, failed: Sequence[Failure]) -> str:
    names = [group.name for group in comparison.groups]
    document = {
        "by": comparison.by,
        "metric": comparison.method.outcome,
        "margin": comparison.method.margin,
        "headline": conclusion(comparison).headline,
        "answer": answer_data(comparison),
        "not_needed": [trial.trial for trial in comparison.data.not_needed],
        "task_review": asdict(review_tasks(comparison.data)),
        "triggering": [asdict(one) for one in comparison.data.triggering],
        "stand_in": bool(comparison.data.notices),
        "notes": [*comparison.data.notices, *comparison.data.about_tasks, *notes(comparison)],
        "hypotheses": [
            {**answer.hypothesis.model_dump(), **asdict(answer.difference), "finding": answer.finding}
            for answer in comparison.answers
        ],
        "groups": [{**_group(group), "rank": comparison.rank(group)} for group in comparison.groups],
        "differences": [asdict(difference) for difference in comparison.differences],
        "classes": {
            name: [_group(g) for g in groups if g.plan] for name, groups in comparison.classes.items()
        },
        "grid": {
            t: dict(zip(names, map(_cell, cells), strict=True)) for t, cells in grid(comparison).items()
        },
        "failures": [
            {**asdict(finding), "rebuilt": failure.result.rebuilt}
            for failure in failed
            for finding in failure.findings
        ],
        "misled": [
            {"task": one.result.task, "trial": one.result.trial, **asdict(one.misled)}
            for one in misled_tasks(failed)
            if one.misled
        ],
        "pages_to_fix": [
            {
                **asdict(fix.findings[0]),
                "failures": len(fix.trials),
                "symbols": [f.symbol for f in distinct(fix) if f.symbol],
            }
            for fix in pages_to_fix(failed)
        ],
    }
    return json.dumps(document, indent=1, allow_nan=False)


def answer_data(comparison: Comparison) -> dict[str, object] | None:
    found, words = comparison.recommendation, conclusion(comparison)
    if found is None or words.recommendation is None:
        return None
    across = found.docs_across_libraries
    return {
        "sentence": words.recommendation,
        "effort": [asdict(ratio) for ratio in found.effort],
        "recommended": found.recommended if has_advice(comparison, found) else None,
        "error_rate": ALPHA,
        "docs": asdict(found.docs) if found.docs else None,
        "source": asdict(found.source) if found.source else None,
        "best": found.best,
        "behind": found.behind,
        "cost_per_pass": found.costs,
        "cheapest": found.cheapest,
        "clearly_cheapest": found.clearly_cheapest,
        "libraries": found.libraries,
        "docs_across_libraries": asdict(across) if across else None,
        "best_across_libraries": found.best_across_libraries,
        "questions": [asdict(question) for question in words.questions],
    }


def _group(group: Group) -> dict[str, object]:
    tally = group.tally
    return {
        "name": group.name,
        "planned": tally.planned,
        "scored": tally.scored,
        "errored": tally.errored,
        "tasks": tally.tasks,
        "total": tally.total and round(tally.total.value, 9),
        "out_of": tally.total and tally.total.out_of,
        "metrics": {m: {"points": round(p.value, 9), "out_of": p.out_of} for m, p in tally.points.items()},
        "pass_rate": tally.pass_rate,
        "estimate": group.value,
        "interval": group.interval,
        "rebuilt": sum(bool(result.rebuilt) for result in group.results),
        "misuses": tally.misuses,
        "deprecated": tally.deprecated,
        "adoption": tally.adoption,
        "tokens": tally.tokens,
        "seconds": tally.seconds,
        "cost_per_pass": tally.cost_per_pass.cold,
        "billed_per_pass": tally.cost_per_pass.billed,
        "partial": {name: {"known": known, "of": count} for name, (known, count) in tally.partial.items()},
    }


def _cell(results: Sequence[Result]) -> dict[str, int]:
    decided = [result for result in results if scored(result)]
    passed = sum(bool(result.passed) for result in decided)
    return {"passed": passed, "scored": len(decided), "errored": sum(map(errored, results))}
