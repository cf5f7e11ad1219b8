"""Bring what earlier releases stored into today's form. `RunFolder` applies this as it reads.

The files stay as they are, and no other code needs to know which release made a run.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from orchestrator.store.conditions import ScoringConditions
from orchestrator.store.printed_tracebacks import with_printed_frames
from orchestrator.store.records import Failure, Measure, Meta, Purpose, Scoring
from orchestrator.study import Declaration, Study

_FIRST_SCORING_RULES = 1
_EXCEPTION = re.compile(r"^(?:E +)?(?:[\w<>]+\.)*([A-Z]\w*)(?:: (.*))?$|^E +(assert .*)", re.M)
_STOPPED = re.compile(r"^The script (.*)\.$", re.M)


def current_meta(meta: Meta) -> Meta:
    """Add the run's purpose, where it states none."""
    return meta if "purpose" in meta.model_fields_set else meta.model_copy(update={"purpose": _purpose(meta)})


def _purpose(meta: Meta) -> Purpose:
    if meta.baseline:
        return "check"
    # `doctor --live` ran this one task, with a turn limit and a time limit, from no study file.
    limited = {"max_turns", "timeout"} <= meta.settings.keys()
    return (
        "doctor" if list(meta.tasks) == ["prompt-chaining"] and limited and not meta.study_file else "study"
    )


def current_scoring(scoring: Scoring, of_study: Callable[[], ScoringConditions]) -> Scoring:
    """Complete a scoring's conditions. Those that it does not state were the study's."""
    measures = {metric: _with_failure(metric, measure) for metric, measure in scoring.measures.items()}
    scoring = scoring.model_copy(update={"measures": measures})
    if (conditions := scoring.conditions) and conditions.rules:
        return scoring
    if conditions is None:
        own = of_study()
        judge, packages = scoring.judge or own.judge, scoring.packages_digest or own.packages
        conditions = replace(own, judge=judge, packages=packages, as_of=str(scoring.as_of))
    return scoring.model_copy(update={"conditions": replace(conditions, rules=_FIRST_SCORING_RULES)})


def _with_failure(metric: str, measure: Measure) -> Measure:
    """Add why a measure is 0, which earlier releases kept only as text."""
    failure = measure.failure
    if failure is None and measure.value == 0 and metric in ("import", "run", "behaviour"):
        failure = _failure_in(measure.evidence)
    if failure is None or "frames" in failure.model_fields_set:
        return measure
    return measure.model_copy(update={"failure": with_printed_frames(failure, measure.evidence)})


def _failure_in(evidence: str) -> Failure | None:
    if stopped := _STOPPED.search(evidence):
        return Failure(message=stopped[1])
    if not (raised := _EXCEPTION.findall(evidence)):
        return None
    kind, message, assertion = raised[-1]
    return Failure(type=kind or "AssertionError", message=message or assertion)


def current_contexts(study: Study) -> tuple[Declaration, ...]:
    """Add the options that make each context what it was. At first, an llms.txt had no descriptions."""
    return tuple(
        Declaration.model_validate({"describe": False, **entry.model_dump()})
        if entry.kind.startswith("llms-txt")
        else entry
        for entry in study.contexts
    )
