"""`PublishedRun`: all that a site says about a run. Nothing private can get in, since no field holds it."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from orchestrator.analysis.blocks import has_ended
from orchestrator.analysis.comparison import Comparison, Group, compare
from orchestrator.analysis.dataset import dataset_of
from orchestrator.analysis.tally import Cost, grouped, scored, state
from orchestrator.report.tables import cut_by_budget
from orchestrator.spend import STAND_IN
from orchestrator.store.conditions import SCORING_RULES, digest
from orchestrator.store.records import Record, Result
from orchestrator.store.run_folder import RunFolder

Share = Annotated[float, Field(ge=0, le=1)]


class PublishedTrial(Record):
    task: str
    rep: int
    state: str
    """`passed`, `failed`, `errored` or `not scored`."""
    cost_usd: float | None = Field(ge=0)
    """As billed."""
    cold_cost_usd: float | None = Field(None, ge=0)


class Setup(Record):
    """One assistant, model and context in one run."""

    assistant: str
    model: str
    context: str
    assistant_version: str
    assistant_options: dict[str, str]
    context_options: dict[str, str]
    context_digest: str
    docs_digest: str
    """Empty if the context gave no docs."""
    category: str
    """Empty, `manual` or `stand-in`. Only set-ups of one category are ranked together."""
    planned: int
    ranked: bool
    among_the_best: bool
    pass_rate: Share | None
    interval: tuple[Share, Share] | None
    cost_per_trial: float | None
    cost_per_pass: float | None
    """These two are as billed."""
    cold_cost_per_trial: float | None = None
    cold_cost_per_pass: float | None = None
    level: float | None = Field(None, gt=0, lt=1)
    """The error rate at which an interval on these trials allows for stopping early."""
    command_digest: str = ""
    """Of the command that starts the assistant, where that is the user's own."""
    endpoint_digest: str = ""
    """Of the model's address, where that is not the provider's own."""
    scoring_rules: int = 1
    task_digests: dict[str, str]
    """Of each scored task, with the rules that it was scored by."""
    trials: tuple[PublishedTrial, ...]

    @cached_property
    def scored(self) -> dict[str, list[PublishedTrial]]:
        """By task."""
        decided = (trial for trial in self.trials if trial.state in ("passed", "failed"))
        return grouped(decided, lambda trial: trial.task)

    @property
    def identity(self) -> tuple[str, ...]:
        """What a set-up must share with an earlier one to be the same."""
        return self.assistant, self.model, self.context, self.command_digest, self.endpoint_digest

    def passes(self, task: str) -> list[float]:
        return [float(trial.state == "passed") for trial in self.scored[task]]

    def results(self, tasks: Iterable[str]) -> list[Result]:
        """The scored trials of these tasks, in the form that the analysis takes."""
        about = {"assistant": self.assistant, "context": self.context, "model": self.model, "library": ""}
        return [
            Result.model_validate(
                trial.model_dump()
                | about
                | {"trial": "", "pair": "", "status": "completed", "passed": trial.state == "passed"}
            )
            for task in tasks
            for trial in self.scored[task]
        ]


class PublishedRun(Record):
    id: str = Field(pattern=r"^[0-9a-f]+$")
    name: str
    date: datetime
    orchestrate: str
    stand_in: bool
    disguised: bool
    notices: tuple[str, ...]
    about_tasks: tuple[str, ...] = ()
    libraries: dict[str, str]
    """Each one's version."""
    library_digests: dict[str, str]
    task_digests: dict[str, str]
    """Of every planned task."""
    metrics: tuple[str, ...]
    settings: dict[str, str]
    not_run: int
    """Trials that the run was stopped before, or in."""
    not_needed: int
    """Trials that the run left out because its answer was settled."""
    setups: tuple[Setup, ...]
    whole_suite: bool | None = None
    """Whether every task of the suite was planned. None where that was not recorded."""


class Published(Record):
    """`results.json`."""

    generator: Literal["orchestrate publish"]
    format_version: Literal[1] = 1
    runs: tuple[PublishedRun, ...]


def published(run: RunFolder) -> PublishedRun:
    comparison, study = compare(dataset_of(run)), run.study
    data, libraries = comparison.data, run.meta.libraries
    settings = {
        "repetitions": max(trial.rep for trial in run.plan),
        "seconds a trial": f"{study.timeout:g}",
        "turns a trial": study.max_turns,
        "library installed": study.library_installed,
        "library disguised": study.disguise,
        "stops when decided": study.until_decided,
        "a pass needs": ", ".join(study.pass_on) or "every metric of the task",
        "judge": _without_folder(study.judge or "none"),
        "sandbox": run.meta.sandbox,
        "network": f"hosts allowed: {len(study.allow_hosts)}" if study.allow_hosts else "none",
        "model endpoint": "the user's own"
        if any(_endpoints(run).values())
        else "the provider's"
        if run.meta.endpoints
        else "not recorded",
    }
    return PublishedRun(
        id=run.id,
        name=run.meta.name,
        date=run.meta.created,
        orchestrate=run.meta.version,
        stand_in=any(trial.model == STAND_IN for trial in data.plan),
        disguised=study.disguise,
        notices=data.notices,
        about_tasks=data.about_tasks,
        libraries={name: library.version for name, library in libraries.items()},
        library_digests={name: library.packages_digest[:16] for name, library in libraries.items()},
        task_digests={name: value[:16] for name, value in run.meta.tasks.items()},
        metrics=tuple((data.conditions.metrics or "").split()),
        settings={name: _shown(value) for name, value in settings.items()},
        not_run=len(data.plan)
        - sum(has_ended(r) and (scored(r) or not cut_by_budget(r)) for r in data.results),
        not_needed=len(data.not_needed),
        setups=tuple(_setup(run, comparison, group) for group in comparison.groups),
        whole_suite=bool(run.meta.screened_out) or run.suite.tasks.keys() <= run.meta.tasks.keys(),
    )


def _endpoints(run: RunFolder) -> dict[str, str]:
    """By pair. A run that recorded none states at most the study's `base_url`."""
    url = run.study.base_url
    return run.meta.endpoints or dict.fromkeys(run.pairs, digest(url.rstrip("/"))[:16] if url else "")


def _setup(run: RunFolder, comparison: Comparison, group: Group) -> Setup:
    first, tally, rules = group.plan[0], group.tally, comparison.data.scored_under
    attachments = [run.attachment(first.context, library) for library in sorted(run.meta.libraries)]
    docs = "".join(made.corpus or "" for made in attachments if made)
    assistant = next((e.options for e in run.study.assistants if e.name == first.assistant), {})
    context = next((e.options for e in run.study.contexts if e.name == first.context), {})
    best = comparison.recommendation.best if comparison.recommendation else [group.name]
    known = "cost" not in tally.partial
    per_trial, per_pass = (tally.cost, tally.cost_per_pass) if known else (Cost(None, None),) * 2
    # Without folders, so that the same program in another checkout is the same assistant.
    words = command if isinstance(command := assistant.get("run"), list) else []
    program = " ".join(_without_folder(str(word)) for word in words)
    scored_by = {r.task: rules[r.trial] for r in group.results if r.trial in rules and scored(r)}
    return Setup(
        assistant=first.assistant,
        model=_without_folder(first.model),
        context=first.context,
        assistant_version=_without_folder(run.meta.assistants.get(first.assistant, "")),
        assistant_options=_plain_options({key: value for key, value in assistant.items() if key != "model"}),
        context_options=_plain_options(context),
        context_digest=digest("".join(made.digest for made in attachments if made))[:16],
        docs_digest=docs and digest(docs)[:16],
        category="manual" if "manual" in group.category else STAND_IN if first.model == STAND_IN else "",
        planned=tally.planned,
        ranked=group.ranked,
        among_the_best=group.name in best,
        pass_rate=tally.pass_rate,
        interval=group.interval,
        cost_per_trial=per_trial.billed,
        cost_per_pass=per_pass.billed,
        cold_cost_per_trial=per_trial.cold,
        cold_cost_per_pass=per_pass.cold,
        level=group.level,
        command_digest=program and digest(program)[:16],
        endpoint_digest=_endpoints(run).get(first.pair, ""),
        scoring_rules=min(
            (each.rules or SCORING_RULES for each in scored_by.values()), default=SCORING_RULES
        ),
        task_digests={
            task: digest(f"{run.meta.tasks.get(task)} {each}")[:16] for task, each in scored_by.items()
        },
        trials=tuple(
            PublishedTrial(
                task=r.task, rep=r.rep, state=state(r), cost_usd=r.cost_usd, cold_cost_usd=r.cold_cost_usd
            )
            for r in group.results
        ),
    )


def _plain_options(options: Mapping[str, JsonValue]) -> dict[str, str]:
    """Numbers, switches and single words. Anything else may be a path, an address or a secret."""
    return {
        name: _shown(value) if re.fullmatch(r"[\w.\[\]-]{1,40}", str(value)) else "set"
        for name, value in options.items()
        if value not in (None, [], {}, "")
    }


def _without_folder(name: str) -> str:
    """A local model may be named by its file's path."""
    return re.sub(r"(?<![\w.-])[~.]*/.*/", "", name)


def _shown(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
