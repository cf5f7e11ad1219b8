"""Choose which passages to take out next, given how the trials so far went. Passages are numbers here."""

import random
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

from orchestrator.docs.experiments import Arm, lost

Removed = frozenset[int]
Without = Callable[[Removed], Arm]
MOST_TRIALS = 60
"""Of the search on one task."""
_STEP, _SURE = 2, 0.97
_RATE_IF_REMOVED = 0.85
_NO_CULPRIT, _TWO_CULPRITS = 0.15, 0.05
_PAIRED, _SHUFFLES = 5, 3


def culprit(without: Without, task: str, suspicion: Sequence[float], pass_rate: float) -> Removed:
    """Return the passage without which the task seems to pass, or two that say the same, or none.

    This is halving for outcomes that vary. Each step takes out passages that together have about half of
    the probability, and Bayes' rule shifts it by the result. The answer is a lead, still to be confirmed.
    """
    belief, rng = _prior(suspicion), random.Random(0)
    rate_if_present = min(max(pass_rate, 0.25), 0.5)
    for _ in range(MOST_TRIALS // _STEP):
        if max(belief.values()) >= _SURE:
            break
        removed = _half(belief, rng)
        for result in without(removed)([task], _STEP):
            for guess in belief:
                rate = _RATE_IF_REMOVED if guess and guess <= removed else rate_if_present
                belief[guess] *= rate if result.passed else 1 - rate
        total = sum(belief.values())
        belief = {guess: chance / total for guess, chance in belief.items()}
    return max(belief, key=belief.__getitem__)


def _prior(suspicion: Sequence[float]) -> dict[Removed, float]:
    likeliest = sorted(range(len(suspicion)), key=lambda number: -suspicion[number])[:_PAIRED]
    pairs = list(combinations(likeliest, 2))
    share = (1 - _NO_CULPRIT - _TWO_CULPRITS) / sum(suspicion)
    return (
        {frozenset[int](): _NO_CULPRIT}
        | {frozenset([number]): weight * share for number, weight in enumerate(suspicion)}
        | {frozenset(pair): _TWO_CULPRITS / len(pairs) for pair in pairs}
    )


def _half(belief: dict[Removed, float], rng: random.Random) -> Removed:
    """Choose the passages whose removal is the nearest to an even bet, and of such sets a small one."""
    guesses = sorted(filter(None, belief), key=lambda guess: -belief[guess])
    # Shuffling parts a harmful passage from a needed one, which hides it whenever both are taken out.
    shuffled = (sorted(guesses, key=lambda g: rng.expovariate(1) / belief[g]) for _ in range(_SHUFFLES))

    def filled(order: Iterable[Removed]) -> Removed:
        taken, chance = set[int](), 0.0
        for guess in order:
            if taken and abs(chance + belief[guess] - 0.5) > abs(chance - 0.5):
                break
            taken, chance = taken.union(guess), chance + belief[guess]
        return frozenset(taken)

    def unevenness(removed: Removed) -> tuple[float, int]:
        return round(abs(sum(belief[guess] for guess in guesses if guess <= removed) - 0.5) * 4), len(removed)

    return min([*guesses[:3], *map(filled, shuffled), filled(guesses)], key=unevenness)


def needed(without: Without, count: int, tasks: Sequence[str]) -> tuple[Removed, dict[int, list[str]]]:
    """Return the sections that can go together, and for each other one the tasks that failed without it.

    Each group is taken out on top of those that went before, so of two that say the same, one stays.
    """
    gone, kept, groups = frozenset[int](), {}, [range(count)]
    while groups:
        group = groups.pop()
        if not (failing := lost(without(gone.union(group)), tasks)):
            gone = gone.union(group)
        elif len(group) == 1:
            kept[group[0]] = failing
        else:
            groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    return gone, kept
