"""Simulate `docs ablate` on one task, beside removing each passage in turn.

    ./dev python -m benchmarks.ablation [RUNS]

One of 40 passages lowers the pass rate. The search gets no lead: every passage is as suspect as any other.
"""

import random
import sys
from statistics import fmean

import numpy as np
from scipy.stats import hypergeom

from orchestrator.analysis.intervals import ALPHA
from orchestrator.docs.ablate.search import culprit
from orchestrator.docs.experiments import confirm
from orchestrator.store.records import Result

PASSAGES = 40
NAMES = dict.fromkeys(("trial", "pair", "assistant", "context", "model", "task", "library"), "")
TRIAL = Result(**NAMES, rep=1, status="completed")


def ablated(rng, harmful, low, high):
    """Return the confirmed passages, and the trials. All of `harmful` must go for the rate to be high."""
    trials = []

    def without(removed):
        def run(tasks, reps):
            rate = high if harmful and harmful <= removed else low
            trials.extend(outcomes := [rng.random() < rate for _ in range(reps)])
            return [TRIAL.model_copy(update={"passed": passed}) for passed in outcomes]

        return run

    in_the_run = fmean(rng.random() < low for _ in range(3))
    lead = culprit(without, "task", [1] * PASSAGES, in_the_run)
    shown = lead and confirm(without(frozenset()), without(lead), ["task"], ALPHA).verdict == "better"
    return lead if shown else frozenset(), len(trials)


def measured(runs, low, high, has_fault=True):
    """Return how often the fault is found, how often another passage is, and the trials of each run."""
    rng, found, false, trials = random.Random(1), 0, 0, []
    for _ in range(runs):
        harmful = frozenset([rng.randrange(PASSAGES)] if has_fault else [])
        confirmed, count = ablated(rng, harmful, low, high)
        found, false = found + bool(confirmed & harmful), false + bool(confirmed - harmful)
        trials.append(count)
    return found / runs, false / runs, trials


def each_in_turn(low, high, power=0.8):
    """Return the fewest trials with which Fisher's test, corrected for 40, finds the fault as often."""
    rng, best = np.random.default_rng(1), None
    for reps in range(3, 30):
        for unchanged in (reps, 2 * reps, 4 * reps, 6 * reps):
            after, before = rng.binomial(reps, high, 4000), rng.binomial(unchanged, low, 4000)
            chances = hypergeom.sf(after - 1, reps + unchanged, after + before, reps)
            if np.mean(chances <= ALPHA / PASSAGES) >= power:
                best = min(best or np.inf, PASSAGES * reps + unchanged)
    return best


def main(runs):
    cases = {
        "0.9 to 0.3": (0.3, 0.9, True),
        "1 to 0": (0, 1, True),
        "no fault, 0.3": (0.3, 0.3, False),
        "no fault, 0.6": (0.6, 0.6, False),
    }
    for name, case in cases.items():
        found, false, trials = measured(runs, *case)
        print(
            f"{name:14} found {found:.1%}, false {false:.1%}, trials {fmean(trials):.0f} (most {max(trials)})"
        )
    print(f"Each in turn, 0.9 to 0.3, found 80%: {each_in_turn(0.3, 0.9)} trials")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
