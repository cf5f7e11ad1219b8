"""Test the hypotheses that a study stated before it ran."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from orchestrator.analysis.blocks import TrialBlocks
from orchestrator.analysis.intervals import UNDECIDED
from orchestrator.analysis.paired import By, Difference, Method, Side, difference
from orchestrator.errors import BadInput
from orchestrator.store.records import Result, Trial
from orchestrator.study import Hypothesis
from prompts.yaml_file import unknown


@dataclass(frozen=True)
class Answer:
    hypothesis: Hypothesis
    difference: Difference

    @property
    def finding(self) -> Literal["supported", "not supported", "undecided"]:
        if self.difference.verdict == UNDECIDED:
            return "undecided"
        return "supported" if self.difference.verdict == self.hypothesis.expect else "not supported"


def sides(hypothesis: Hypothesis, plan: Sequence[Trial]) -> tuple[By, list[Trial], list[Trial]]:
    """What kind of thing the hypothesis compares, and the trials of `a` and of `b`."""
    a, b = hypothesis.a, hypothesis.b
    if a == b:
        raise BadInput(f'a hypothesis compares "{a}" with itself. Name two different things as a and b.')
    names: dict[By, set[str]] = {by: {getattr(trial, by) for trial in plan} for by in get_args(By)}
    for by, known in names.items():
        if {a, b} <= known:
            return by, [t for t in plan if getattr(t, by) == a], [t for t in plan if getattr(t, by) == b]
    kinds = {name: by for by, known in names.items() for name in sorted(known)}
    for name in (a, b):
        if name not in kinds:
            raise BadInput("in a hypothesis: " + unknown("pair, assistant, context or model", name, kinds))
    raise BadInput(
        f'a hypothesis compares the {kinds[a]} "{a}" with the {kinds[b]} "{b}". Name two of the same kind.'
    )


def answers(
    hypotheses: Sequence[Hypothesis],
    plan: Sequence[Trial],
    results: Sequence[Result],
    seed: int | None = None,
    blocks: TrialBlocks | None = None,
) -> list[Answer]:
    """They are corrected for their own number only, which is what stating them beforehand earns."""
    found = []
    for hypothesis in hypotheses:
        try:
            by, *_ = sides(hypothesis, plan)
        except BadInput:  # A run of a part of the study still gets its report.
            found.append(Answer(hypothesis, Difference(hypothesis.a, hypothesis.b, None, None, UNDECIDED, 0)))
            continue
        a, b = ([r for r in results if getattr(r, by) == name] for name in (hypothesis.a, hypothesis.b))
        method = Method(hypothesis.metric, hypothesis.margin, seed)
        paired = difference(Side(hypothesis.a, a), Side(hypothesis.b, b), by, method, len(hypotheses), blocks)
        found.append(Answer(hypothesis, paired))
    return found
