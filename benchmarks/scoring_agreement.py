"""Score every labelled script and compare: ./dev python -m benchmarks.scoring_agreement"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor

from prompts.loader import load_suite
from tests.orchestrator.scoring.labelled import STUDY_DAY, samples
from tests.orchestrator.scoring.rig import rig, values


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="parts of the names of the scripts to score")
    parser.add_argument("--study", action="store_true", help=f"use the packages and models of {STUDY_DAY}")
    parser.add_argument("--no-deploy", action="store_true", help="leave out the slow metric")
    arguments = parser.parse_args()
    as_of = STUDY_DAY if arguments.study else None
    spec = load_suite("langgraph").libraries["langgraph"]
    names = [name for name in samples(as_of) if any(part in name for part in arguments.names or [""])]

    def agrees(name: str) -> bool:
        sample = samples(as_of)[name]
        expected = {m: v for m, v in sample.expected.items() if m != "deploy" or not arguments.no_deploy}
        task = sample.task.model_copy(update={"metrics": tuple(expected)})
        found = scoring.score(None, task, others=sample.files, spec=spec)
        for metric, measure in found.measures.items():
            if measure.value != expected[metric]:
                said = f"{measure.error or ''} {measure.evidence[-1200:]}"
                print(f"{name}: {metric} is {measure.value}, not {expected[metric]}\n{said}\n", flush=True)
        print(f"scored {name}", file=sys.stderr)
        return values(found) == expected

    with rig(as_of=as_of) as scoring, ThreadPoolExecutor(2) as threads:
        agreeing = sum(threads.map(agrees, names))
    print(f"{agreeing} of {len(names)} scripts agree with their labels on every metric.")
    return int(agreeing != len(names))


if __name__ == "__main__":
    sys.exit(main())
