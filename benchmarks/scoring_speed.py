"""CPU for import and run on 40 scripts, forked and not: ./dev python -m benchmarks.scoring_speed"""

import argparse

from benchmarks.cpu import cpu_seconds
from orchestrator.ecosystems.environments import library_environment
from prompts.loader import load_suite
from prompts.suite import LibrarySpec
from tests.orchestrator.scoring.labelled import STUDY_DAY, samples
from tests.orchestrator.scoring.rig import rig, values

SCRIPTS = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--study", action="store_true", help=f"use the packages and models of {STUDY_DAY}")
    as_of = STUDY_DAY if parser.parse_args().study else None
    spec = load_suite("langgraph").libraries["langgraph"]
    library_environment(spec, as_of)
    every = list(samples(as_of).values())
    chosen = [every[number * len(every) // SCRIPTS] for number in range(SCRIPTS)]

    def measure(spec: LibrarySpec) -> tuple[float, list[object]]:
        scores: list[object] = []

        def score_all() -> None:
            with rig(as_of=as_of) as scoring:
                for sample in chosen:
                    task = sample.task.model_copy(update={"metrics": ("import", "run")})
                    scores.append(values(scoring.score(None, task, others=sample.files, spec=spec)))

        return cpu_seconds(score_all), scores

    forked, scores = measure(spec)
    # With nothing preloaded each script imports the library itself. It is even spared Python's own start.
    anew, same_scores = measure(spec.model_copy(update={"preload": ()}))
    assert scores == same_scores
    print(f"forked: {forked:.1f} s, importing anew: {anew:.1f} s, ratio: {forked / anew:.2f}")


if __name__ == "__main__":
    main()
