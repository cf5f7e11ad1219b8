"""`FreshTrials`: run one pair of a run again, on other versions of its docs."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from orchestrator.analysis.tally import scored
from orchestrator.docs.experiments import Arm
from orchestrator.errors import BadInput
from orchestrator.store.conditions import digest
from orchestrator.store.records import Result, Trial
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Study
from orchestrator.workflows.check import study_again
from orchestrator.workflows.paid_runs import PaidRuns


def study_to_repeat(run: RunFolder, budget: float | None, sandbox: str | None, **flags: object) -> Study:
    """Return the run's study. The run may be someone else's, so its budget and its sandbox do not count."""
    study, known = (
        study_again(run, package=None, **flags, budget=budget, sandbox=sandbox or "auto"),
        run.meta.tasks,
    )
    if unknown := set(study.tasks) - known.keys():
        raise BadInput(f'{run.path} has no task "{min(unknown)}". Name one of its tasks, or none.')
    return study.model_copy(update={"tasks": study.tasks or tuple(known)})


def of_pair(study: Study, trial: Trial) -> Study:
    """Narrow a stored run's study to the assistant, model and context of one trial."""
    named = [entry for entry in study.assistants if entry.name == trial.assistant]
    own = [entry for entry in named if entry.options.get("model") == trial.model]
    return study.model_copy(
        update={
            "assistants": tuple(own or named)[:1],
            "models": () if own else tuple(model for model in study.models if model == trial.model),
            "contexts": tuple(entry for entry in study.contexts if entry.name == trial.context),
            "hypotheses": (),
            "score": True,
        }
    )


@dataclass
class FreshTrials:
    """A run is named after what it tries, so a search that is started again finds the runs that it made."""

    runs: PaidRuns
    count: int = 0
    """The trials so far, those that an earlier attempt paid for too."""
    _asked: Counter[str] = field(default_factory=Counter)

    def arm(self, version: object, study: Callable[[], Study]) -> Arm:
        """The `repr` of `version` must tell this pair and these docs from all others."""

        def run(tasks: Sequence[str], reps: int) -> list[Result]:
            key = digest(repr([version, list(tasks), reps]))[:10]
            self._asked[key] += 1
            settings = study().model_copy(update={"tasks": tuple(tasks), "reps": reps})
            results = self.runs.run(f"trials-{key}-{self._asked[key]}", settings).results()
            self.count += len(results)
            return list(filter(scored, results))

        return run
