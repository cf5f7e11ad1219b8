"""Decide which trials an `until_decided` run needs, from its plan and its results alone."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from orchestrator.analysis.blocks import TrialBlocks
from orchestrator.analysis.hypotheses import sides
from orchestrator.analysis.paired import By, Method, Side, interims
from orchestrator.analysis.roles import USUAL_ROLES, Roles, roles_in
from orchestrator.analysis.sequential import Interim
from orchestrator.analysis.tally import grouped
from orchestrator.store.records import Result, Trial
from orchestrator.study import Hypothesis, Study


@dataclass(frozen=True)
class Progress:
    due: list[Trial]
    """The trials that are needed, up to and including the first block that is not complete."""
    not_needed: list[Trial]
    """The rest of the plan waits on the results of the due trials."""


Rule = Callable[[Sequence[Trial], Sequence[Result]], Progress]


def study_rule(study: Study) -> Rule:
    return partial(progress, roles=roles_in(study), hypotheses=study.hypotheses)


def leaving_out(names: Collection[str]) -> Rule:
    """The rule that needs every trial but these."""
    return lambda plan, _: Progress(
        [t for t in plan if t.trial not in names], [t for t in plan if t.trial in names]
    )


@dataclass(frozen=True)
class _Question:
    a: frozenset[str]
    b: frozenset[str]
    """The pairs on each side."""
    looks: list[Interim]

    def state(self, blocks_run: dict[str, int]) -> Interim | None:
        """After the last block that all its pairs ran."""
        shared = min(blocks_run[pair] for pair in self.a | self.b)
        return self.looks[shared - 1] if 0 < shared <= len(self.looks) else None

    def is_open(self, blocks_run: dict[str, int]) -> bool:
        state = self.state(blocks_run)
        return state is None or not (state.decided[0] or state.futile[0])

    def beaten(self, blocks_run: dict[str, int]) -> frozenset[str]:
        state, margin = self.state(blocks_run), Method().margin
        if state is None or not state.decided[0] or (-margin < state.low[0] and state.high[0] < margin):
            return frozenset()
        return self.b if state.low[0] > 0 else self.a


def progress(
    plan: Sequence[Trial],
    results: Sequence[Result],
    *,
    roles: Roles = USUAL_ROLES,
    hypotheses: Sequence[Hypothesis] = (),
) -> Progress:
    """A pair runs the next block if an open question needs it. Once left out, it stays out.

    The questions are the hypotheses, docs against none and against the source, and each pair against each
    that is not yet beaten.
    """
    by_pair, pairs = grouped(results, lambda result: result.pair), sorted({trial.pair for trial in plan})
    if len(pairs) < 2:
        return Progress(list(plan), [])
    blocks = TrialBlocks.of(plan, results)

    def question(a: set[str], b: set[str], by: By, method: Method, comparisons: int) -> _Question:
        left, right = (
            Side("", [r for pair in sorted(side) for r in by_pair.get(pair, [])]) for side in (a, b)
        )
        return _Question(frozenset(a), frozenset(b), interims(left, right, by, method, comparisons, blocks))

    stated = []
    for hypothesis in hypotheses:
        by, a, b = sides(hypothesis, plan)
        method = Method(hypothesis.metric, hypothesis.margin)
        stated.append(question({t.pair for t in a}, {t.pair for t in b}, by, method, len(hypotheses)))
    by_role = grouped(plan, lambda trial: roles.get(trial.context, "docs"))
    for control in ("none", "source"):
        if "docs" in by_role and control in by_role:
            docs, others = ({trial.pair for trial in by_role[role]} for role in ("docs", control))
            stated.append(question(docs, others, "context", Method(), 1))
    duels = [question({a}, {b}, "pair", Method(), len(pairs) - 1) for a, b in combinations(pairs, 2)]

    running, blocks_run = set(pairs), dict.fromkeys(pairs, 0)
    for number in range(1, len(blocks.looks) + 1):
        blocks_run |= dict.fromkeys(running, number)
        if any(blocks.completed[pair] < number for pair in running):
            break
        racing = running.difference(*(duel.beaten(blocks_run) for duel in duels))
        asked = [q for q in stated if q.a | q.b <= running] + [q for q in duels if q.a | q.b <= racing]
        running = {pair for q in asked if q.is_open(blocks_run) for pair in q.a | q.b}
    due = [trial for trial in plan if blocks.index(trial) < blocks_run[trial.pair]]
    return Progress(due, [t for t in plan if t.pair not in running and blocks.index(t) >= blocks_run[t.pair]])
