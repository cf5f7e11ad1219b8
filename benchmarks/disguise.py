"""Disguise each library of the `libraries` suite: ./dev python -m benchmarks.disguise [LIBRARY...]"""

import sys

from orchestrator.disguise.disguising import disguised
from orchestrator.errors import BadInput
from orchestrator.planning.loading_suite import load_suite
from orchestrator.planning.plan import plan_study
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.spend import STAND_IN
from orchestrator.study import Study


def main() -> None:
    suite, sandbox = load_suite("libraries"), Sandbox.detect()
    print("| Library | Tasks | Names replaced | Names left |\n|---|---|---|---|")
    for library in sys.argv[1:] or suite.libraries:
        tasks = [task.id for task in suite.tasks.values() if task.library == library]
        study = Study.from_flags(
            suite="libraries", tasks=tasks, assistants="builtin", models=STAND_IN, contexts="none"
        )
        try:
            renaming = disguised(plan_study(study), sandbox).disguises[library].renaming
            outcome = f"{len(renaming.unique) + len(renaming.scoped)} | {len(renaming.left)}"
        except BadInput as error:
            outcome = f"{error} |"
        print(f"| {library} | {len(tasks)} | {outcome} |", flush=True)


if __name__ == "__main__":
    main()
