"""The paid part of `docs fix`: have edits written, and try them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from contexts.attachment import Attachment
from orchestrator.analysis.tally import scored
from orchestrator.diagnosis.findings import Failure
from orchestrator.docs import spending
from orchestrator.docs.ablate.result import Ablation
from orchestrator.docs.fix.edits import Edit, Fix
from orchestrator.docs.fix.examples import ExampleCheck
from orchestrator.docs.fix.leaks import Leaks
from orchestrator.docs.fix.misled import MisledRepair, most_trials
from orchestrator.docs.fix.search import Search, Split, Tried, dealt
from orchestrator.docs.fix.sources import Sources
from orchestrator.docs.fix.writer import ANSWER, MOST_EDITS, TASK, Proposer
from orchestrator.docs.fresh_trials import FreshTrials
from orchestrator.errors import BadInput
from orchestrator.planning.plan import plan_study
from orchestrator.report.fixes import Fixes
from orchestrator.spend import STAND_IN, STAND_IN_NOTICE
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Study
from orchestrator.workflows.paid_runs import PaidRuns
from orchestrator.workflows.writer import Writer
from prompts.suite import Task

_PARTS = 3


@dataclass(frozen=True)
class Request:
    out: Path
    docs: str | None = None
    claims: Path | None = None
    ablation: Ablation | None = None
    assistant: str | None = None
    model: str | None = None
    """With neither an assistant nor a model, nothing is written and no trial is run."""
    rounds: int = 2
    yes: bool = False


def _with_docs(run: RunFolder, library: str) -> dict[str, Attachment]:
    """Return the contexts that an edit could change."""
    names = [context.name for context in run.study.contexts if not context.options.get("docs")]
    given = {name: run.attachment(name, library) for name in names}
    return {name: one for name, one in given.items() if one and (one.corpus or one.own_files)}


class Writing:
    """The paid part: edits for the misled tasks first, then open-ended ones for the other failures."""

    def __init__(
        self, run: RunFolder, study: Study, request: Request, sources: Sources, check: ExampleCheck,
        fixes: Sequence[Fix], failed: Sequence[Failure],
    ) -> None:  # fmt: skip
        """Show the price, and ask. Raises BadInput."""
        self._run, self._request, self._sources, self._check = run, request, sources, check
        attachments = _with_docs(run, sources.key)
        if not (contexts := tuple(context for context in study.contexts if context.name in attachments)):
            raise BadInput(
                f"no context of {run.path} is made from your docs or files. Run one, such as llms-txt."
            )
        plan = plan_study(study.model_copy(update={"contexts": contexts, "hypotheses": (), "score": True}))
        proved = [fix for fix in fixes if fix.change.verdict == "repaired"]
        repaired = {trial for fix in proved for trial in fix.change.trials}
        left = [
            one for one in failed if one.result.context in attachments and one.result.trial not in repaired
        ]
        self._misled = [one for one in left if one.misled or one.cause == "misled"]
        self._split, self._warnings, edits = None, [], request.rounds * MOST_EDITS
        misled_tasks = len({one.result.task for one in self._misled})
        times = (
            most_trials(edits if misled_tasks else 0, len(plan.tasks))
            // len(plan.assistants)
            // len(contexts)
        )
        if len(plan.tasks) >= _PARTS and len(left) > len(self._misled):
            earlier = [one for one in run.results() if scored(one) and one.context in attachments]
            shown, held_out, validation = dealt(plan.study.tasks, _PARTS, study.seed, earlier)
            self._split = Split(shown, validation, held_out)
            self._warnings, times = self._split.announce(plan), times + self._split.most_trials(plan, edits)
        elif left and not self._misled:
            raise BadInput(
                f"no task is known to be misled, and other edits take {_PARTS} tasks at least. Add tasks, "
                "run `docs ablate` first, or leave out --model and --assistant."
            )
        self._plan, self._runs = plan, PaidRuns(request.out, study.budget, "docs edit")
        self._writer = Writer.of(plan.study, check.spec, TASK, request.assistant, request.model, file=ANSWER)
        spending.check_budget([plan, self._writer.plan], "docs fix")
        requests = request.rounds * (bool(self._misled) + bool(self._split))
        spending.agree(plan, attachments, times, request.yes, self._writer.plan, requests)
        made = [edit for fix in proved for edit in fix.edits]
        self._repair = MisledRepair(run, plan.study, sources, FreshTrials(self._runs), made)
        self._open_ended: Search | None = None

    @property
    def tried(self) -> list[Tried]:
        return [*self._repair.tried, *(self._open_ended.measured if self._open_ended else ())]

    def search(self, result: Fixes) -> Fixes:
        plan, sources, notes, rounds = self._plan, self._sources, list(self._warnings), self._request.rounds
        # A task that passes without docs needs no solution from them, and the right example may well be one.
        known = {one.result.task for one in self._misled}
        tasks = [
            t.model_copy(update={"reference": {}}) if t.id in known else t for t in plan.suite.tasks.values()
        ]
        self._repair.search(self._proposer(tasks, [], self._runs, notes), self._misled, rounds)
        if split := self._split:
            # Half of what is left is kept for the held-out tasks.
            made, spent = self._repair.made, self._runs.spent()
            runs = replace(self._runs, budget=self._runs.budget and (self._runs.budget + spent) / 2)
            search = self._open_ended = Search(
                lambda edits, _: sources.study_with(plan.study, [*made, *edits]),
                split,
                runs,
                self._runs,
                self._run,
                made=made,
                notes=notes,
            )
            proposer = self._proposer([*plan.suite.tasks.values()], made, runs, notes)
            gain = search.run(proposer.propose, rounds)
            result = replace(
                result, gain=gain, tried_on=[*split.shown, *split.validation], held_out=split.held_out
            )
        notices = [STAND_IN_NOTICE] if STAND_IN in plan.models else []
        return replace(result, notices=notices, notes=[*dict.fromkeys(notes)], spent=self._runs.spent())

    def _proposer(
        self, tasks: Sequence[Task], made: Sequence[Edit], runs: PaidRuns, notes: list[str]
    ) -> Proposer:
        leaks = Leaks(tasks, [page.text for page in self._sources.pages_with(self._repair.made).values()])
        return Proposer(self._writer, runs, self._sources, made, leaks, self._check, notes)
