"""Measure what `--until-decided` saves on real models' outcomes, and whether it reaches the same verdict.

    ORCHESTRATE_TEST_DATA=FOLDER ./dev python -m benchmarks.stopping [ORDERS]

Each study is put into a random order of tasks and repetitions, and judged once as an
`until_decided` run, and once as a full grid. Exits 1 if a target is missed.
"""

import csv
import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from orchestrator.analysis.blocks import TrialBlocks
from orchestrator.analysis.dataset import Dataset
from orchestrator.analysis.intervals import ALPHA, UNDECIDED, verdict
from orchestrator.analysis.paired import Method, Side
from orchestrator.analysis.recommendation import recommend
from orchestrator.analysis.sequential import Interim, looks_for, monitor
from orchestrator.analysis.stopping import progress
from orchestrator.analysis.tally import grouped
from orchestrator.store.records import Result

Passes = NDArray[np.int64]
"""By task and repetition."""
MARGIN = Method().margin
HUGE = ("gpt-4o-2024-08-06", "o3-mini-2025-01-31", "o4-mini-2025-04-16")


@dataclass(frozen=True)
class Played:
    """`stopped` and `full` have a verdict for each study, or for each arm of each study."""

    used: list[float]
    """Each study's share of its grid."""
    stopped: list[str]
    full: list[str]

    def __add__(self, other: "Played") -> "Played":
        return Played(self.used + other.used, self.stopped + other.stopped, self.full + other.full)


def shuffled(random: np.random.Generator, arms: Sequence[Passes]) -> list[Passes]:
    order = random.permutation(len(arms[0]))
    return [random.permuted(passes[order], axis=1) for passes in arms]


def play_two(random: np.random.Generator, studies: Sequence[Sequence[Passes]]) -> Played:
    """All studies at once, as arrays. A few are also played by `play`, which must agree."""
    drawn = [shuffled(random, arms) for arms in studies]
    differences = np.array([a - b for a, b in drawn], dtype=float)
    _, tasks, reps = differences.shape
    looks = looks_for(tasks, reps)
    interims = list(monitor(differences, looks, ALPHA, MARGIN))
    [whole] = monitor(differences, looks[-1:], ALPHA, MARGIN)
    stops = np.argmax([each.decided | each.futile for each in interims], axis=0).tolist()

    def judged(at: Interim, study: int) -> str:
        return verdict((at.low[study], at.high[study]), tasks, MARGIN) if at.decided[study] else UNDECIDED

    played = Played(
        [looks[stop].tasks * looks[stop].reps / (tasks * reps) for stop in stops],
        [judged(interims[stop], study) for study, stop in enumerate(stops)],
        [judged(whole, study) for study in range(len(stops))],
    )
    for study in range(0, len(drawn), max(1, len(drawn) // 10)):
        own = Played([played.used[study]], [played.stopped[study]], [played.full[study]])
        if play(drawn[study]) != own:
            sys.exit(f"The arrays and the product's rule disagree: {own} and {play(drawn[study])}")
    return played


def play(arms: Sequence[Passes]) -> Played:
    """Through the rule that a run follows, and the recommendation that its report gives."""
    tasks, reps = arms[0].shape
    grid = [
        result(str(arm), task, rep + 1, bool(passes[task, rep]))
        for rep in range(reps)
        for task in range(tasks)
        for arm, passes in enumerate(arms)
    ]
    due = {trial.trial for trial in progress(grid, grid).due}
    done = [each for each in grid if each.trial in due]
    return Played([len(done) / len(grid)], verdicts(done, TrialBlocks.of(grid, done)), verdicts(grid, None))


@cache
def result(arm: str, task: int, rep: int, passed: bool) -> Result:
    names = {"pair": arm, "context": arm, "assistant": "any", "model": "any", "library": "any"}
    trial = f"{arm}/{task}/{rep}"
    return Result(trial=trial, task=str(task), rep=rep, status="completed", passed=passed, **names)


def verdicts(results: Sequence[Result], blocks: TrialBlocks | None) -> list[str]:
    """Of two arms, the first against the second. Of more, whether each is behind or the sole best."""
    sides = [Side(*side) for side in sorted(grouped(results, lambda each: each.pair).items())]
    found = recommend(Dataset("", results, results, blocks=blocks), sides, len(sides), "pair", Method())
    if len(sides) == 2:
        return [found.differences[0].verdict]
    names = [side.name for side in sides]
    return ["worse" if n in found.behind else "better" if found.best == [n] else UNDECIDED for n in names]


def show_saving(name: str, played: Played, most: float = 1) -> bool:
    decided = [pair for pair in zip(played.stopped, played.full, strict=True) if pair[1] != UNDECIDED]
    used, same = np.mean(played.used), np.mean([stopped == full for stopped, full in decided])
    opposite = sum({*pair} == {"better", "worse"} for pair in decided)
    met = bool(used <= most and same >= 0.9 and not opposite)
    figures = f"{len(played.used):8}{used:8.3f}{len(decided):10}{same:9.1%}{opposite:10}"
    print(f"{name:44}{figures}{'' if met else '  MISSED'}", flush=True)
    return met


def show_errors(name: str, played: Played) -> bool:
    stopped, full = (np.isin(each, ("better", "worse")).mean() for each in (played.stopped, played.full))
    print(f"{name:44}{len(played.used):8}{stopped:9.1%}{full:11.1%}")
    return bool(stopped <= ALPHA + 2 * (ALPHA * (1 - ALPHA) / len(played.used)) ** 0.5)


def read_repeated(path: Path) -> dict[str, dict[str, Passes]]:
    """By model and context."""
    rows: dict[str, dict[str, list[list[int]]]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(csv.DictReader(path.read_text().splitlines()), key=lambda row: row["task"]):
        rows[row["model"]][row["context"]].append([int(digit) for digit in row["passes"]])
    return {model: {name: np.array(tasks) for name, tasks in own.items()} for model, own in rows.items()}


def show_variances(once: list[Passes], repeated: list[Passes]) -> None:
    """The figures that `analysis/power.py` assumes."""
    total = np.mean([np.var(a - b, ddof=1) for a, b in combinations(once, 2)])
    within = 2 * np.mean([np.var(passes, axis=1, ddof=1) for passes in repeated])
    means = np.mean([np.var((a - b).mean(axis=1), ddof=1) for a, b in combinations(repeated, 2)])
    print(f"\nVariance of a difference on one task and repetition: gitchameleon {total:.2f} in all;")
    print(f"svelte-models {means - within / 10:.2f} between tasks and {within:.2f} between repetitions.")


def main(folder: Path, orders: int) -> int:
    random = np.random.default_rng(0)
    _, *rows = csv.reader((folder / "gitchameleon.csv").read_text().splitlines())
    chameleon = [column[:, None] for column in np.array([row[2:] for row in rows], dtype=int).T]
    docs = read_repeated(folder / "svelte-docs.csv")
    svelte = [own["none"] for own in read_repeated(folder / "svelte-models.csv").values()]

    def swapped(a: Passes, b: Passes) -> list[Passes]:
        coin = random.random(a.shape) < 0.5
        return [np.where(coin, a, b), np.where(coin, b, a)]

    def six() -> Played:
        arms = shuffled(random, [svelte[index] for index in random.permutation(len(svelte))[:6]])
        return play([passes[:, :3] for passes in arms])

    print(f"{'':44}{'studies':>8}{'trials':>8}{'verdicts':>10}{'reached':>9}{'opposite':>10}")
    pairs, nothing = list(combinations(chameleon, 2)) * orders, Played([], [], [])
    by_model = {
        name: play_two(random, [(own["docs"], own["none"])] * orders * 5) for name, own in docs.items()
    }
    met = [
        show_saving("gitchameleon, two models", play_two(random, pairs), 0.55),
        show_saving("svelte-docs, docs against none", sum(by_model.values(), nothing), 0.4),
        show_saving("svelte-models, two × 10 repetitions", play_two(random, list(combinations(svelte, 2)))),
        show_saving(
            "svelte-models, six × 3 repetitions", sum((six() for _ in range(orders * 6)), nothing), 0.6
        ),
    ]
    print(f"\n{'Docs are found to help':44}{'trials':>8}{'stopped':>9}{'full grid':>11}")
    for model, played in by_model.items():
        stopped, full = (each.count("better") / len(each) for each in (played.stopped, played.full))
        print(f"{model:44}{np.mean(played.used):8.2f}{stopped:9.1%}{full:11.1%}")
        met.append(model not in HUGE or stopped >= 0.9)
    print(f"\n{'False winners':44}{'studies':>8}{'stopped':>9}{'full grid':>11}")
    halves = [np.hsplit(random.permuted(passes, axis=1), 2) for passes in svelte * orders]
    met.append(show_errors("one svelte model, repetitions split in two", play_two(random, halves)))
    mixed = [swapped(a, b) for a, b in pairs]
    met.append(show_errors("gitchameleon, sides swapped at random", play_two(random, mixed)))
    show_variances(chameleon, svelte)
    return 0 if all(met) else 1


if __name__ == "__main__":
    if not (data := os.environ.get("ORCHESTRATE_TEST_DATA")):
        sys.exit("Set ORCHESTRATE_TEST_DATA to the folder that holds outcomes/.")
    sys.exit(main(Path(data, "outcomes"), int(sys.argv[1]) if len(sys.argv) > 1 else 100))
