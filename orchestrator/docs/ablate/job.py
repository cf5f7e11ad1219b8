"""Search a run's docs for passages that harm or help, and confirm each lead on fresh trials."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from contexts.splitting import count_tokens
from orchestrator.analysis.intervals import ALPHA
from orchestrator.analysis.regression import Regression, regression
from orchestrator.cache import write_atomically
from orchestrator.diagnosis.passages import Passage
from orchestrator.docs import spending
from orchestrator.docs.ablate import search, subjects
from orchestrator.docs.ablate.result import ABLATION, Ablation, MeasuredPassage, Outcome, ablation_blocks
from orchestrator.docs.ablate.subjects import Subject, Versions
from orchestrator.docs.experiments import LOOKS, Arm, confirm, passes
from orchestrator.docs.fresh_trials import FreshTrials
from orchestrator.docs.resumable import RESULT, ResumableFolder
from orchestrator.planning.consent import trial_requests
from orchestrator.planning.plan import plan_study
from orchestrator.report.console import say
from orchestrator.report.figures import counted
from orchestrator.report.markdown import as_markdown
from orchestrator.spend import STAND_IN, STAND_IN_NOTICE
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Study
from orchestrator.temporary import TemporaryFolder
from orchestrator.workflows.paid_runs import PaidRuns

_TYPICAL_TRIALS = 40
"""Of searching on one task and confirming."""
_OUTCOMES: dict[str, Outcome] = {"worse": "harms", "better": "helps"}


def ablate(run: RunFolder, study: Study, out: Path, *, helpful: bool, yes: bool) -> Ablation:
    """`study` is the run's, with the tasks to consider. Raises Incomplete, and goes on if called again."""
    folder = ResumableFolder(out, run.id)
    failing = subjects.failing(run, study.tasks)
    passing = list(subjects.passing(run, study.tasks, pages_too=helpful))
    if not failing and not passing:
        say("No failed trial read any of your docs. To find the sections that help, add --helpful.")
    result = Ablation(run=run.id, notices=[STAND_IN_NOTICE] * (STAND_IN in run.meta.models))
    with TemporaryFolder() as scratch:
        pairs = {(one.trial.pair, one.trial.library): one.trial for one in (*failing, *passing)}
        versions = {key: Versions(run, study, pairs[key], scratch / str(n)) for n, key in enumerate(pairs)}
        experiment = _Experiment(versions, FreshTrials(PaidRuns(out, study.budget, "docs edit")), result)
        experiment.agree(failing, passing, yes)
        with folder.working():
            try:
                experiment.run(failing, passing)
            finally:
                result.trials, result.spent = experiment.trials.count, experiment.trials.runs.spent()
                document = run.with_real_names(result.model_dump_json(indent=2))
                result = Ablation.model_validate_json(document)
                write_atomically(out / ABLATION, document.encode())
                write_atomically(out / RESULT, as_markdown(ablation_blocks(result)).encode())
    return result


@dataclass
class _Experiment:
    versions: dict[tuple[str, str], Versions]
    trials: FreshTrials
    result: Ablation

    def agree(self, failing: Sequence[Subject], passing: Sequence[Subject], yes: bool) -> None:
        sizes = [(one, _TYPICAL_TRIALS) for one in failing]
        sizes += [(one, (len(one.tasks) + LOOKS[0]) * len(one.passages) + 2 * LOOKS[1]) for one in passing]
        if not sizes:
            return
        plans = {
            key: plan_study(self.versions[key].study.model_copy(update={"tasks": tuple(one.tasks)}))
            for one, _ in sizes
            if (key := (one.trial.pair, one.trial.library))
        }
        sections = counted(sum(len(one.passages) for one in passing), "section")
        say(f"{counted(len(failing), 'failing task')} to explain, and {sections} to weigh.")
        say(f"About {sum(size for _, size in sizes)} trials. That depends on how much the outcomes vary.")
        work = [
            (plans[one.trial.pair, one.trial.library], trial_requests(self._versions(one).attachment) * size)
            for one, size in sizes
        ]
        spending.agree("docs ablate", work, yes)

    def run(self, failing: Sequence[Subject], passing: Sequence[Subject]) -> None:
        """Each kind of finding gets its share of the error rate, which is then split among its leads."""
        alpha = ALPHA / (bool(failing) + bool(passing) or 1)
        self.result.unexplained = sorted({task for one in failing for task in one.tasks})
        leads = self._leads(failing)
        for lead in leads:
            without, whole = self._arm(lead, lead.passages), self._arm(lead, ())
            effect = confirm(without, whole, lead.tasks, alpha / len(leads), "worse")
            self._note(lead, effect)
            explained = lead.tasks if effect.verdict == "worse" else ()
            self.result.unexplained = [task for task in self.result.unexplained if task not in explained]
        for subject in passing:
            self._weigh(subject, alpha / len(passing))
        self.result.finished = True

    def _leads(self, failing: Sequence[Subject]) -> list[Subject]:
        """Search on each task. Tasks of a pair that lead to the same passages are confirmed together."""
        found: dict[tuple[str, frozenset[Passage]], Subject] = {}
        for subject in failing:
            [task], count = subject.tasks, len(subject.passages)
            say(f"Searching the {counted(count, 'passage')} that {task} read")
            known = {passage for _, passages in found for passage in passages}
            suspicion = [
                (rank + 1) ** -1.5 + 0.2 * (passage in known) + 0.3 / count
                for rank, passage in enumerate(subject.passages)
            ]
            numbers = search.culprit(partial(self._without, subject), task, suspicion, subject.pass_rate)
            if passages := [subject.passages[number] for number in sorted(numbers)]:
                key = subject.trial.pair, frozenset(passages)
                earlier = found[key].tasks if key in found else []
                found[key] = replace(subject, tasks=[*earlier, task], passages=passages)
        return list(found.values())

    def _weigh(self, subject: Subject, alpha: float) -> None:
        """Find the sections that the passing tasks need, and test whether the rest can go together."""
        say(f"Weighing {counted(len(subject.passages), 'section')} with {subject.trial.pair}")
        without = partial(self._without, subject)
        gone, kept = search.needed(without, len(subject.passages), subject.tasks)
        for number, tasks in sorted(kept.items()):
            effect = confirm(without(gone | {number}), without(gone), tasks, alpha / len(kept))
            self._note(replace(subject, tasks=tasks, passages=[subject.passages[number]]), effect)
        if gone:
            reps = max(2, math.ceil(LOOKS[1] / len(subject.tasks)))
            effect = regression(without(gone)(subject.tasks, reps), without(frozenset())(subject.tasks, reps))
            sections = [subject.passages[number] for number in sorted(gone)]
            if removable := effect.p_better > ALPHA:
                saved = sum(count_tokens(section.text) for section in sections)
                self.result.tokens_saved = max(self.result.tokens_saved, saved)
            # A loss is no finding here, since this test has no share of the error rate.
            effect = replace(effect, verdict="inconclusive")
            self._note(replace(subject, passages=sections), effect, removable=removable)

    def _versions(self, subject: Subject) -> Versions:
        return self.versions[subject.trial.pair, subject.trial.library]

    def _without(self, subject: Subject, numbers: search.Removed) -> Arm:
        return self._arm(subject, [subject.passages[number] for number in sorted(numbers)])

    def _arm(self, subject: Subject, removed: Sequence[Passage]) -> Arm:
        version = subject.trial.pair, [(passage.path, passage.first, passage.last) for passage in removed]
        return self.trials.arm(version, partial(self._versions(subject).without, removed))

    def _note(self, subject: Subject, effect: Regression, *, removable: bool = False) -> None:
        """`effect` is that of adding the subject's passages."""
        for passage in subject.passages:
            file, start, end = passage.place
            measured = MeasuredPassage(
                file=file,
                start=start,
                end=end,
                page=passage.path,
                text=passage.text,
                tokens=count_tokens(passage.text),
                effect=_OUTCOMES.get(effect.verdict, "not_shown"),
                estimate=effect.estimate or 0,
                interval=effect.interval or (-1, 1),
                passes="{1} with, {0} without".format(*passes(effect)),
                pair=subject.trial.pair,
                tasks=list(subject.tasks),
                removable=removable,
            )
            self.result.passages.append(measured)
