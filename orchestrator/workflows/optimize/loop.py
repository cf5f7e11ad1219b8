"""`docs optimize`: rewrite an llms.txt in rounds on half the tasks, and measure it on the other half."""

import difflib
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from contexts.attachment import OwnServer
from contexts.llms_txt_optimized import describe
from contexts.servers.pages import PageSettings
from orchestrator.analysis.causes import failures
from orchestrator.analysis.paired import Method, Side, difference
from orchestrator.analysis.regression import regression
from orchestrator.cache import write_atomically
from orchestrator.engine.budget import Budget
from orchestrator.errors import BadInput, Incomplete
from orchestrator.planning import consent
from orchestrator.planning.context_services import ContextServices
from orchestrator.planning.model_checks import check_priced
from orchestrator.planning.plan import Plan, plan_study
from orchestrator.planning.preparation import prepare
from orchestrator.report.console import say
from orchestrator.report.markdown import as_markdown
from orchestrator.report.optimization import Optimization, Round, optimization_blocks
from orchestrator.spend import STAND_IN, STAND_IN_NOTICE
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.spend_log import SpendLog
from orchestrator.store.writer import check_free
from orchestrator.study import Declaration, Study
from orchestrator.workflows.optimize.index import Index, without_task_text
from orchestrator.workflows.run import run_study

_FEWEST_TASKS = 4
_KIND = "llms-txt"


def optimize(study: Study, index: str | None, out: Path, *, rounds: int, yes: bool) -> Optimization:
    """All is written into `out`, which must be new."""
    check_free(out)
    plan = _plan(study, index)
    tasks = random.Random(study.seed).sample([task.id for task in plan.tasks], len(plan.tasks))
    tried_on, held_out = sorted(tasks[: len(tasks) // 2]), sorted(tasks[len(tasks) // 2 :])
    # Half is kept for the held-out tasks, since a gain that cannot be measured is of no use.
    budget = Budget(study.budget and study.budget / 2)
    with ContextServices(plan, budget) as services:
        job = _Job(plan, services, budget, out)
        _agree(job, len(tried_on) * (rounds + 1) + len(held_out) * 2, yes)
        budget.keep_in(SpendLog(out))
        tries = list(job.tries(tried_on, rounds))
    # A tie goes to the later index, as the tasks that were tried may need none of its pages.
    best = max(reversed(tries), key=lambda tried: tried.pass_rate)
    result = Optimization(out, tries, best, tried_on, held_out)
    job.publish(best.text)
    if best is not tries[0]:
        result = job.measure(result)
    notices = (STAND_IN_NOTICE,) if STAND_IN in plan.models else ()
    result = replace(result, notices=notices, notes=tuple(dict.fromkeys(job.notes)), spent=budget.spent)
    write_atomically(out / "result.md", as_markdown(optimization_blocks(result)).encode())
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
    if study.budget is None and _paid_models(plan):
        raise BadInput("with a real model, docs optimize needs a cap on what it spends. Add --budget USD.")
    check_priced(plan.study, [*plan.gateway_models, *plan.scoring_models])
    return plan


def _paid_models(plan: Plan) -> list[str]:
    models = [
        *(configured.model for configured in plan.assistants if configured.model != STAND_IN),
        *plan.scoring_models,
    ]
    return [model for model in models if not plan.prices.free(model)]


def _agree(job: "_Job", times: int, yes: bool) -> None:
    plan, each = job.plan, times * job.plan.study.reps
    say(f"At most {each * len(plan.assistants)} trials, and {len(job.index.listed)} descriptions.")
    requests = consent.trial_requests(job.attachment) * each
    uses = [(model, request) for model in _paid_models(plan) for request in requests]
    if consent.show_cost(plan.study, uses, consent.payers(plan, plan.scoring_models)):
        consent.agree_to_pay(yes)


@dataclass
class _Job:
    plan: Plan
    services: ContextServices
    budget: Budget
    out: Path

    def __post_init__(self) -> None:
        prepared, [name] = prepare(self.plan, self.services), self.plan.libraries
        self.library = prepared.environments[name].library(self.plan.suite.libraries[name])
        self.attachment = prepared.attachments[_KIND, name]
        [server] = self.attachment.servers
        assert isinstance(server, OwnServer)
        served = PageSettings.model_validate(server.settings)
        self.index = Index(served.index, served.links, prepared.corpora[name])
        self.notes: list[str] = []

    def tries(self, tasks: Sequence[str], rounds: int) -> Iterator[Round]:
        descriptions: dict[str, str] = {}
        text = self.index.text
        for number in range(rounds + 1):
            try:
                run = self._run(f"round-{number}", tasks, {_KIND: text}, self.budget.limit)
                passes = [float(result.passed) for result in run.results() if result.passed is not None]
                yield Round(number, text, len(descriptions), fmean(passes))
                pages = self._to_rewrite(run, descriptions) if number < rounds else []
                descriptions |= self._described(pages)
            except Incomplete as stop:
                if not number or not stop.out_of_budget:
                    raise
                self.notes.append("The half of the budget that is for trying ran out before the last round.")
                return
            if text == (text := self.index.rewritten(descriptions)):
                return

    def _to_rewrite(self, run: RunFolder, done: dict[str, str]) -> list[str]:
        """First the pages that failures point at, with all that share their fault. Then the others."""
        failed = failures(run)
        missed = [f.page for one in failed for f in one.findings if f.page and f.cause == "not_retrieved"]
        # A page that was read in vain may have promised what it does not hold.
        lures = [page for one in failed if one.cause == "not_retrieved" for page in one.result.pages_read]
        first = [page for page in (*missed, *lures, *self.index.uninformative()) if page not in done]
        fixable = any(one.cause in ("not_retrieved", "unknown") for one in failed)
        return first or [page for page in self.index.listed if fixable and page not in done]

    def _described(self, paths: Sequence[str]) -> dict[str, str]:
        written, extracted = self.services.answered(
            lambda: describe(self.library, self.index.pages(paths), self.services)
        )
        if extracted:
            self.notes.append(f"{extracted} descriptions are extracts from their pages. No model wrote them.")
        tasks = self.plan.tasks
        texts = [task.prompt for task in tasks]
        texts += [content.decode(errors="replace") for task in tasks for content in task.reference.values()]
        kept = {path: own for path, text in written.items() if (own := without_task_text(text, texts))}
        if dropped := len(written) - len(kept):
            self.notes.append(
                f"{dropped} descriptions stay as they were, since the new ones repeated a task."
            )
        return kept

    def measure(self, result: Optimization) -> Optimization:
        indexes = {"before": self.index.text, "after": result.best.text}
        results = self._run("held-out", result.held_out, indexes, self.plan.study.budget).results()
        before, after = ([r for r in results if r.context == name] for name in indexes)
        same = [
            [r.model_copy(update={"pair": f"{r.assistant} {r.model}"}) for r in side]
            for side in (before, after)
        ]
        gain = difference(Side("after", after), Side("before", before), "context", Method(), 1)
        return replace(result, gain=gain, on_these_tasks=regression(same[0], same[1]))

    def _run(self, name: str, tasks: Sequence[str], indexes: dict[str, str], cap: float | None) -> RunFolder:
        left = None if cap is None else cap - self.budget.spent
        if left is not None and left <= 0:
            reason = f"the budget ran out before {name}. Run again with a larger --budget."
            raise Incomplete(reason, out_of_budget=True)
        contexts, path = [], self.out / "runs" / name
        for context, text in indexes.items():
            file = (self.out / "indexes" / f"{name}-{context}.txt").absolute()
            write_atomically(file, text.encode())
            options = {**self.plan.study.contexts[0].options, "index": str(file)}
            contexts.append(Declaration.model_validate({**options, "name": context, "kind": _KIND}))
        settings = {"contexts": tuple(contexts), "tasks": tuple(tasks), "budget": left}
        try:
            return run_study(self.plan.study.model_copy(update=settings).detached(), path, yes=True)
        except Incomplete as error:
            reason = f"{name} did not finish: {error.reason.rstrip('.')}. What was run is in {path.parent}."
            raise Incomplete(reason, out_of_budget=error.out_of_budget) from None
        finally:
            for spend in RunFolder(path).spend() if path.exists() else ():
                self.budget.book(spend)

    def publish(self, text: str) -> None:
        old, new = ([f"{line}\n" for line in whole.splitlines()] for whole in (self.index.text, text))
        write_atomically(self.out / "llms.txt", text.encode())
        diff = difflib.unified_diff(old, new, "a/llms.txt", "b/llms.txt")
        write_atomically(self.out / "llms.txt.diff", "".join(diff).encode())
