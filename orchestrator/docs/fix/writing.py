"""The paid part of `docs fix`: have edits written, and try them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from assistants.transcript import Tokens
from contexts.attachment import Attachment
from orchestrator.analysis.tally import scored
from orchestrator.diagnosis.findings import Failure
from orchestrator.docs import spending
from orchestrator.docs.ablate.result import Ablation
from orchestrator.docs.fix.changes import Fixes
from orchestrator.docs.fix.examples import ExampleCheck
from orchestrator.docs.fix.leaks import Leaks
from orchestrator.docs.fix.misled import MisledRepair, most_trials
from orchestrator.docs.fix.search import Search, Split, dealt
from orchestrator.docs.fix.writer import ANSWER, MOST_EDITS, TASK, Proposer
from orchestrator.docs.fresh_trials import FreshTrials
from orchestrator.errors import BadInput
from orchestrator.planning.plan import plan_study
from orchestrator.spend import STAND_IN, STAND_IN_NOTICE
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Study
from orchestrator.workflows.paid_runs import PaidRuns
from orchestrator.workflows.writer import Writer
from prompts.suite import Task

_PARTS = 3
_WRITER_TOKENS = Tokens(input=30_000, output=3_000)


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
        self, run: RunFolder, study: Study, request: Request, check: ExampleCheck, result: Fixes,
        failed: Sequence[Failure],
    ) -> None:  # fmt: skip
        """Show the price, and ask. Raises BadInput."""
        self._run, self._rounds, self._check, self._result = run, request.rounds, check, result
        attachments = _with_docs(run, check.sources.key)
        if not (contexts := tuple(context for context in study.contexts if context.name in attachments)):
            raise BadInput(
                f"no context of {run.path} is made from your docs or files. Run one, such as llms-txt."
            )
        plan = plan_study(study.model_copy(update={"contexts": contexts, "hypotheses": (), "score": True}))
        repaired = {trial for change in result.changes if change.proof for trial in change.trials}
        left = [
            one for one in failed if one.result.context in attachments and one.result.trial not in repaired
        ]
        self._misled = [one for one in left if one.misled or one.cause == "misled"]
        self._split, edits = None, request.rounds * MOST_EDITS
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
            self._split.announce(plan, result)
            times += self._split.most_trials(plan, edits)
        elif left and not self._misled:
            raise BadInput(
                f"no task is known to be misled, and other edits take {_PARTS} tasks at least. Add tasks, "
                "run `docs ablate` first, or leave out --model and --assistant."
            )
        self._plan, self._runs = plan, PaidRuns(request.out, study.budget, "docs edit")
        self._writer = Writer.of(plan.study, check.spec, TASK, request.assistant, request.model, file=ANSWER)
        requests = [_WRITER_TOKENS] * request.rounds * (bool(self._misled) + bool(self._split))
        work = [spending.of_trials(plan, attachments.values(), times), (self._writer.plan, requests)]
        spending.agree("docs fix", work, request.yes)
        result.notices = [STAND_IN_NOTICE] if STAND_IN in plan.models else []

    def search(self) -> None:
        """Add what is tried to the result. Raises Incomplete."""
        try:
            self._correct_misleading()
            if self._split:
                self._search_open_ended(self._split)
        finally:
            self._result.spent = self._runs.spent()

    def _correct_misleading(self) -> None:
        # A task that passes without docs needs no solution from them, and the right example may well be one.
        plan, known = self._plan, {one.result.task for one in self._misled}
        tasks = [
            t.model_copy(update={"reference": {}}) if t.id in known else t for t in plan.suite.tasks.values()
        ]
        repair = MisledRepair(
            self._run, plan.study, self._check.sources, FreshTrials(self._runs), self._result
        )
        repair.search(self._proposer(tasks, self._runs), self._misled, self._rounds)

    def _search_open_ended(self, split: Split) -> None:
        study_with = partial(self._check.sources.study_with, self._plan.study)
        # Half of what is left is kept for the held-out tasks.
        runs = replace(self._runs, budget=self._runs.budget and (self._runs.budget + self._runs.spent()) / 2)
        proposer = self._proposer([*self._plan.suite.tasks.values()], runs)
        Search(self._result, study_with, split, runs, self._runs, self._run).run(
            proposer.propose, self._rounds
        )

    def _proposer(self, tasks: Sequence[Task], runs: PaidRuns) -> Proposer:
        pages = self._check.sources.pages_with(self._result.edits).values()
        leaks = Leaks(tasks, [page.text for page in pages])
        return Proposer(self._writer, runs, self._check, leaks, self._result)
