"""`PublishedRun`: all that a site says about a run. Nothing private can get in, since no field holds it."""

import re
from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from statistics import fmean
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from orchestrator.analysis.comparison import Comparison, Group, compare
from orchestrator.analysis.dataset import dataset_of
from orchestrator.analysis.tally import grouped, state
from orchestrator.spend import STAND_IN
from orchestrator.store.conditions import digest
from orchestrator.store.records import Record
from orchestrator.store.run_folder import RunFolder

Share = Annotated[float, Field(ge=0, le=1)]


class PublishedTrial(Record):
    task: str
    rep: int
    state: str
    """`passed`, `failed`, `errored` or `not scored`."""
    cost_usd: float | None = Field(ge=0)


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
    task_digests: dict[str, str]
    """Of each scored task, with the rules that it was scored by."""
    trials: tuple[PublishedTrial, ...]

    @cached_property
    def scored(self) -> dict[str, list[PublishedTrial]]:
        """By task."""
        decided = (trial for trial in self.trials if trial.state in ("passed", "failed"))
        return grouped(decided, lambda trial: trial.task)

    def passes(self, task: str) -> list[float]:
        return [float(trial.state == "passed") for trial in self.scored[task]]

    def rate(self, task: str) -> float:
        return fmean(self.passes(task))


class PublishedRun(Record):
    id: str = Field(pattern=r"^[0-9a-f]+$")
    name: str
    date: datetime
    orchestrate: str
    stand_in: bool
    disguised: bool
    notices: tuple[str, ...]
    libraries: dict[str, str]
    """Each one's version."""
    library_digests: dict[str, str]
    task_digests: dict[str, str]
    """Of every planned task."""
    metrics: tuple[str, ...]
    settings: dict[str, str]
    not_run: int
    not_needed: int
    """Trials that the run left out because its answer was settled."""
    setups: tuple[Setup, ...]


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
        "model endpoint": "the user's own" if study.base_url else "the provider's",
    }
    return PublishedRun(
        id=run.id,
        name=run.meta.name,
        date=run.meta.created,
        orchestrate=run.meta.version,
        stand_in=run.meta.stand_in,
        disguised=study.disguise,
        notices=data.notices,
        libraries={name: library.version for name, library in libraries.items()},
        library_digests={name: library.packages_digest[:16] for name, library in libraries.items()},
        task_digests={name: value[:16] for name, value in run.meta.tasks.items()},
        metrics=tuple((data.conditions.metrics or "").split()),
        settings={name: _shown(value) for name, value in settings.items()},
        not_run=len(data.plan) - len(data.results),
        not_needed=len(data.not_needed),
        setups=tuple(_setup(run, comparison, group) for group in comparison.groups),
    )


def _setup(run: RunFolder, comparison: Comparison, group: Group) -> Setup:
    first, tally, rules = group.plan[0], group.tally, comparison.data.scored_under
    attachments = [run.attachment(first.context, library) for library in sorted(run.meta.libraries)]
    docs = "".join(made.corpus or "" for made in attachments if made)
    assistant = next((e.options for e in run.study.assistants if e.name == first.assistant), {})
    context = next((e.options for e in run.study.contexts if e.name == first.context), {})
    best = comparison.recommendation.best if comparison.recommendation else [group.name]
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
        cost_per_trial=None if "cost" in tally.partial else tally.cost,
        cost_per_pass=None if "cost" in tally.partial else tally.per_pass(tally.cost),
        task_digests={
            result.task: digest(f"{run.meta.tasks.get(result.task)} {rules[result.trial]}")[:16]
            for result in group.results
            if result.trial in rules and state(result) in ("passed", "failed")
        },
        trials=tuple(
            PublishedTrial(task=r.task, rep=r.rep, state=state(r), cost_usd=r.cost_usd) for r in group.results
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
