"""`docs optimize`: the search of `docs fix`, over the descriptions of an llms.txt alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from contexts.attachment import OwnServer
from contexts.llms_txt_optimized import describe
from contexts.servers.pages import PageSettings
from orchestrator.cache import write_atomically
from orchestrator.diagnosis.findings import Failure
from orchestrator.docs import spending
from orchestrator.docs.fix.changes import Change, Fixes
from orchestrator.docs.fix.edits import Edit, SourceFile, patch
from orchestrator.docs.fix.leaks import Leaks
from orchestrator.docs.fix.result import write_result
from orchestrator.docs.fix.search import Search, Split, dealt
from orchestrator.docs.optimize.index import Index
from orchestrator.docs.resumable import ResumableFolder
from orchestrator.engine.budget import Budget
from orchestrator.errors import BadInput
from orchestrator.planning.context_services import ContextServices
from orchestrator.planning.plan import Plan, plan_study
from orchestrator.planning.preparation import prepare
from orchestrator.report.figures import counted
from orchestrator.spend import STAND_IN, STAND_IN_NOTICE
from orchestrator.store.conditions import digest
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.spend_log import SpendLog
from orchestrator.study import Declaration, Study
from orchestrator.workflows.paid_runs import PaidRuns

_FEWEST_TASKS = 4
_KIND = "llms-txt"


def optimize(study: Study, index: str | None, out: Path, *, rounds: int, yes: bool) -> Fixes:
    """Raises Incomplete, and goes on if it is called again with the same `out`."""
    plan = _plan(study, index)
    held_out, tried_on = dealt([task.id for task in plan.tasks], 2, study.seed)
    # The writer of descriptions sees no task, so none are spent on validation.
    split, budget = Split(tried_on, (), held_out), Budget(study.budget and study.budget / 2)
    result = Fixes(out, out, searched=True, notices=[STAND_IN_NOTICE] * (STAND_IN in plan.models))
    with ContextServices(plan, budget) as services:
        runs, all_runs = (PaidRuns(out, limit, "docs edit") for limit in (budget.limit, study.budget))
        rewriter = _Rewriter(plan, services, runs, result.notes)
        folder = ResumableFolder(out, (plan.study.fingerprint(), rewriter.attachment.digest))
        split.announce(plan, result)
        work = spending.of_trials(plan, [rewriter.attachment], split.most_trials(plan, rounds))
        spending.agree("docs optimize", [work], yes)
        search = Search(result, rewriter.study_with, split, runs, all_runs, None, study.until_decided)
        with folder.working():
            budget.keep_in(SpendLog(out))
            search.run(rewriter.propose, rounds)
    result.spent = runs.spent()
    write_result(result)
    write_atomically(out / "llms.txt", rewriter.file.edited(result.edits).content.encode())
    write_atomically(out / "llms.txt.diff", patch(result.edits, out))
    return result


def _plan(study: Study, index: str | None) -> Plan:
    own = next((entry.options for entry in study.contexts if entry.kind == _KIND), {})
    shipped = Path(study.docs, "llms.txt") if isinstance(study.docs, str) else None
    docs = str(study.docs) if shipped and shipped.parent.name == "llms.txt" else None
    location = index or own.get("index") or docs or (str(shipped) if shipped and shipped.is_file() else None)
    context = Declaration.model_validate({**own, "name": _KIND, "kind": _KIND, "index": location})
    plan = plan_study(study.model_copy(update={"contexts": (context,), "hypotheses": (), "score": True}))
    if len(plan.libraries) > 1:
        raise BadInput(
            f"an llms.txt is of one library, and the tasks are of {len(plan.libraries)}. Use --task."
        )
    if len(plan.tasks) < _FEWEST_TASKS:
        raise BadInput(f"half of the tasks are held out, so it takes {_FEWEST_TASKS} at least. Add tasks.")
    return plan


@dataclass
class _Rewriter:
    plan: Plan
    services: ContextServices
    runs: PaidRuns
    notes: list[str]

    def __post_init__(self) -> None:
        prepared, [name] = prepare(self.plan, self.services), self.plan.libraries
        self.library = prepared.environments[name].library(self.plan.suite.libraries[name])
        self.attachment = prepared.attachments[_KIND, name]
        [server] = self.attachment.servers
        assert isinstance(server, OwnServer)
        served = PageSettings.model_validate(server.settings)
        self.index = Index(served.index, served.links, prepared.by_digest[str(self.attachment.corpus)])
        self.file = SourceFile(self.runs.folder / "llms.txt", served.index)
        self._rewritten: set[str] = set()

    def study_with(self, edits: Sequence[Edit]) -> Study:
        text = self.file.edited(edits).content
        write_atomically(
            file := (self.runs.folder / "indexes" / f"{digest(text)[:8]}.txt").absolute(), text.encode()
        )
        context = Declaration.model_validate({**self.plan.study.contexts[0].model_dump(), "index": str(file)})
        return self.plan.study.model_copy(update={"contexts": (context,)})

    def propose(self, _run: RunFolder, failed: Sequence[Failure], _tried: Sequence[Change]) -> list[Change]:
        pages = self._to_rewrite(failed)
        self._rewritten.update(pages)
        descriptions = self._described(pages)
        edits = self.file.edits_to(self.index.rewritten(descriptions))
        what = f"Rewrite {counted(len(descriptions), 'description')}."
        return [Change(what, tuple(failure.result.trial for failure in failed), edits)] if edits else []

    def _to_rewrite(self, failed: Sequence[Failure]) -> list[str]:
        """First the pages that failures point at, with all that share their fault. Then the others."""
        missed = [f.page for one in failed for f in one.findings if f.page and f.cause == "not_retrieved"]
        # A page that was read in vain may have promised what it does not hold.
        lures = [page for one in failed if one.cause == "not_retrieved" for page in one.result.pages_read]
        first = [
            page for page in (*missed, *lures, *self.index.uninformative()) if page not in self._rewritten
        ]
        fixable = any(one.cause in ("not_retrieved", "unknown") for one in failed)
        return first or [page for page in self.index.listed if fixable and page not in self._rewritten]

    def _described(self, paths: Sequence[str]) -> dict[str, str]:
        # The trials and the descriptions are paid from the same half of the budget.
        self.services.budget.spent = self.runs.spent()
        written, extracted = self.services.answered(
            lambda: describe(self.library, self.index.pages(paths), self.services)
        )
        if extracted:
            self.notes.append(f"{extracted} descriptions are extracts from their pages. No model wrote them.")
        # A description is written from its page alone, but a task may have been written from that page too.
        leaks = Leaks(self.plan.tasks)
        kept = {path: own for path, text in written.items() if (own := leaks.without(text))}
        if dropped := len(written) - len(kept):
            self.notes.append(
                f"{dropped} descriptions stay as they were, since the new ones repeated a task."
            )
        return kept
