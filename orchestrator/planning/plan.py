"""Turn a study into its trials, refusing whatever cannot work before anything is built or spent."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from packaging.utils import canonicalize_name
from pydantic import BaseModel, ValidationError

from assistants import registry as assistant_registry
from assistants.assistant import OWN_DEFAULT, Assistant, Profile
from contexts import registry as context_registry
from contexts.attachment import Attachment
from contexts.context import Context
from contexts.corpus.pages import Corpus
from contexts.library import Library
from orchestrator.ecosystems.packages import requirement_name, without_registry
from orchestrator.errors import BadInput
from orchestrator.gateway.models import DEFAULT_MODELS
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import KEY_VARIABLES, Providers
from orchestrator.planning.endpoints import ask_endpoints
from orchestrator.planning.loading_suite import load_suite
from orchestrator.planning.model_checks import api_for, check_script_model, scoring_choices, scoring_models
from orchestrator.spend import STAND_IN
from orchestrator.store.records import ScreenedOut, Trial
from orchestrator.study import Declaration, Study
from prompts.suite import Suite, Task
from prompts.yaml_file import first_problem, unknown

MAX_TRIALS = 100_000
_DEFAULT_ASSISTANT = Declaration(name="claude-code", kind="claude-code")

Built = TypeVar("Built")


@dataclass(frozen=True)
class ConfiguredAssistant:
    """An assistant with one model."""

    declared: Declaration
    assistant: Assistant
    profile: Profile
    model: str
    suffix: str = ""

    def pair(self, context: str) -> str:
        return f"{self.declared.name}_{context}{self.suffix}"


@dataclass(frozen=True)
class Disguise:
    """A library that is given to the assistants under other names."""

    real: Library
    corpus: Callable[[Corpus], Corpus]
    attachment: Callable[[str, Attachment], Attachment]
    """These two return their argument with the new names. The string is the context's name."""


@dataclass(frozen=True)
class Plan:
    study: Study
    """With every default filled in."""
    suite: Suite
    tasks: Sequence[Task]
    assistants: Sequence[ConfiguredAssistant]
    contexts: Mapping[str, Context]
    trials: Sequence[Trial]
    providers: Providers
    live_scripts: bool
    without_tools: frozenset[str] = frozenset()
    """Models that their server says cannot call tools."""
    disguises: Mapping[str, Disguise] = field(default_factory=dict)
    """By library. `suite` and `tasks` then have the new names."""
    screened_out: ScreenedOut | None = None

    @property
    def libraries(self) -> list[str]:
        return sorted({task.library for task in self.tasks})

    @property
    def models(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(configured.model for configured in self.assistants))

    @property
    def prices(self) -> Prices:
        return Prices(self.study.prices)

    @property
    def gateway_models(self) -> list[str]:
        """The real models that assistants reach through the gateway."""
        return list({e.model: None for e in self.assistants if e.profile.apis and e.model != STAND_IN})

    @property
    def scoring_models(self) -> list[str]:
        metrics = {metric for task in self.tasks for metric in task.metrics}
        return scoring_models(self.study, self.suite, metrics, self.live_scripts)


def plan_study(study: Study) -> Plan:
    study = study if study.assistants else study.model_copy(update={"assistants": (_DEFAULT_ASSISTANT,)})
    providers = Providers.from_environment(study.base_url, study.named_models)
    contexts = _contexts(study)
    assistants = _assistants(study, providers)
    suite = _with_packages(study, load_suite(study.suite, study.parameters))
    tasks = chosen_tasks(study, suite)
    _check_docs(study, suite, tasks)
    study = _unscored_if_trigger_tests(study, tasks)
    _check_can_decide(study, assistants)
    count = len(assistants) * len(contexts) * len(tasks) * study.reps
    if count > MAX_TRIALS:
        raise BadInput(
            f"{count:,} trials is over the limit of {MAX_TRIALS:,}. Lower --reps, or split the study."
        )
    trials = _interleaved(study, suite, tasks, assistants, list(contexts))
    if study.hypotheses:
        from orchestrator.analysis.hypotheses import sides

        for hypothesis in study.hypotheses:
            sides(hypothesis, trials)
    models = tuple({configured.model: None for configured in assistants})
    judge, live = scoring_choices(study, providers, models)
    check_script_model(study, suite, providers, live)
    filled = {
        "assistants": tuple(_distinct(configured.declared for configured in assistants)),
        "contexts": tuple(_frozen(entry, contexts[entry.name]) for entry in _distinct(study.contexts)),
        "tasks": tuple(task.id for task in tasks),
        "models": study.models or models,
        "parameters": suite.parameters,
        "judge": judge,
        "until_decided": study.until_decided and study.score,
    }
    plan = Plan(study.model_copy(update=filled), suite, tasks, assistants, contexts, trials, providers, live)
    found = ask_endpoints(plan.study, providers, [*plan.gateway_models, *plan.scoring_models])
    return replace(plan, study=found.study, without_tools=found.without_tools)


def chosen_tasks(study: Study, suite: Suite) -> list[Task]:
    for index, name in enumerate(study.tasks):
        if name not in suite.tasks:
            raise study.error(["tasks", index], unknown("task", name, suite.tasks))
    tasks = [suite.tasks[name] for name in dict.fromkeys(study.tasks or suite.tasks)]
    for task in tasks:
        if study.pass_on and not set(study.pass_on) & set(task.metrics):
            message = (
                f'pass_on names no metric of the task "{task.id}". Add one of: {", ".join(task.metrics)}.'
            )
            raise study.error(["pass_on"], message)
    return tasks


def _unscored_if_trigger_tests(study: Study, tasks: Sequence[Task]) -> Study:
    tests = [task.id for task in tasks if task.is_trigger_test]
    if tests and len(tests) < len(tasks):
        raise BadInput(
            f"the task {tests[0]} only tests whether a skill is loaded, so it cannot be in a pass rate "
            "with the others. Keep such tasks in a suite of their own, or give it a `file` or checks."
        )
    return study.model_copy(update={"score": False, "until_decided": False}) if tests else study


def _with_packages(study: Study, suite: Suite) -> Suite:
    libraries = dict(suite.libraries)
    for name, requirement in study.packages.items():
        if name not in libraries:
            raise study.error(["packages", name], unknown("library", name, libraries))
        named = [entry for entry in libraries[name].requirements if _installs(entry, name)]
        own = named or [entry for entry in libraries[name].requirements if entry.startswith("/")][:1]
        others = [entry for entry in libraries[name].requirements if entry not in own]
        libraries[name] = libraries[name].model_copy(
            update={"requirements": (without_registry(requirement), *others)}
        )
    return suite.model_copy(update={"libraries": libraries})


def _installs(requirement: str, name: str) -> bool:
    return canonicalize_name(requirement_name(requirement)) == canonicalize_name(name)


def _check_docs(study: Study, suite: Suite, tasks: Sequence[Task]) -> None:
    libraries = sorted({task.library for task in tasks})
    if isinstance(study.docs, dict):
        for name in study.docs.keys() - suite.libraries.keys():
            raise study.error(["docs", name], unknown("library", name, suite.libraries))
    elif study.docs is not None and len(libraries) > 1:
        fix = f"In a study file, give each its own: docs: {{{libraries[0]}: SOURCE}}."
        raise study.error(["docs"], f"one docs source cannot serve {len(libraries)} libraries. {fix}")


def _check_can_decide(study: Study, assistants: Sequence[ConfiguredAssistant]) -> None:
    kinds = {(configured.profile.manual, configured.model == STAND_IN) for configured in assistants}
    if study.until_decided and study.score and len(kinds) > 1:
        problem = (
            "manual and stand-in trials are ranked apart from others, so until_decided cannot compare them"
        )
        raise study.error(["until_decided"], f"{problem}. Add --no-until-decided, or split the study.")


def _distinct(entries: Iterable[Declaration]) -> list[Declaration]:
    return list({entry.model_dump_json(): entry for entry in entries}.values())


def _contexts(study: Study) -> dict[str, Context]:
    if not study.contexts:
        raise BadInput(
            "no context was named. Add one, as in --context vectorstore; see: orchestrate list contexts"
        )
    for name, count in Counter(entry.name for entry in _distinct(study.contexts)).items():
        if count > 1:
            raise study.error(["contexts"], f'two contexts are named "{name}". Give each its own name.')
    declared = {entry.name: (entry.kind, entry.options) for entry in (*study.unchosen, *study.contexts)}
    return {
        entry.name: _built(
            study,
            "context",
            index,
            context_registry.context_kinds(),
            context_registry.option_names,
            lambda entry: context_registry.build_context(entry.kind, entry.options, study.folder, declared),
        )
        for index, entry in enumerate(study.contexts)
    }


def _built(
    study: Study,
    what: str,
    index: int,
    kinds: Iterable[str],
    option_names: Callable[[str], Iterable[str]],
    build: Callable[[Declaration], Built],
) -> Built:
    entry: Declaration = getattr(study, f"{what}s")[index]
    if entry.kind not in kinds:
        hint = ' To declare your own, give it a "kind".' if entry.options and entry.kind == entry.name else ""
        raise study.error([f"{what}s", index, "kind"], unknown(what, entry.kind, kinds) + hint)
    try:
        return build(entry)
    except ValidationError as error:
        location, message = first_problem(error, option_names(entry.kind))
        raise study.error([f"{what}s", index, *location], f'{what} "{entry.name}": {message}') from None


def _frozen(entry: Declaration, built: BaseModel, **more: str) -> Declaration:
    options = built.model_dump(mode="json", exclude_none=True)
    return Declaration.model_validate({**options, **more, "name": entry.name, "kind": entry.kind})


def _assistants(study: Study, providers: Providers) -> list[ConfiguredAssistant]:
    assistants: dict[tuple[str, str], ConfiguredAssistant] = {}
    for index, entry in enumerate(study.assistants):
        assistant = _built(
            study,
            "assistant",
            index,
            assistant_registry.assistant_kinds(),
            assistant_registry.option_names,
            lambda entry: assistant_registry.build_assistant(entry.kind, entry.options, study.folder),
        )
        profile = assistant.profile()
        if profile.version is None:
            raise BadInput(f'the assistant "{entry.name}" is not installed. Install it: {profile.install}')
        if study.budget is not None and not profile.apis and not profile.manual:
            raise BadInput(
                f'"{entry.name}" reaches its provider directly, so no budget can hold it. Drop the budget.'
            )
        shared = study.models if not assistant.model else ()
        for model in shared or [assistant.model or _default_model(profile, providers)]:
            _check_model(entry.name, profile, model, providers)
            declared = _frozen(
                entry, assistant, **({} if shared or model == OWN_DEFAULT else {"model": model})
            )
            configured = ConfiguredAssistant(declared, assistant, profile, model)
            if assistants.setdefault((entry.name, model), configured).declared != declared:
                message = (
                    f'two assistants are named "{entry.name}". Give each its own name, or its own model.'
                )
                raise study.error(["assistants", index], message)
    _check_not_mixed(study, list(assistants.values()))
    return _with_suffixes(list(assistants.values()))


def _default_model(profile: Profile, providers: Providers) -> str:
    if not profile.apis:
        return OWN_DEFAULT
    return next((DEFAULT_MODELS[api] for api in profile.apis if providers.has(api)), STAND_IN)


def _check_model(name: str, profile: Profile, model: str, providers: Providers) -> None:
    if not profile.apis and model == STAND_IN and not profile.manual:
        raise BadInput(
            f'"{name}" reaches its provider directly, so the stand-in cannot serve it. Name a real model.'
        )
    if model in profile.swaps:
        raise BadInput(
            f'"{name}" cannot call {model}: it would call {profile.swaps[model]}. Name that model.'
        )
    if profile.apis and model != STAND_IN:
        api_for(model, profile.apis, providers, f'"{name}"')


def _check_not_mixed(study: Study, assistants: Sequence[ConfiguredAssistant]) -> None:
    """A missing key must not quietly put the stand-in up against a real model."""
    asked = STAND_IN in (*study.models, *(entry.options.get("model") for entry in study.assistants))
    if not asked and any(e.model != STAND_IN and not e.profile.manual for e in assistants):
        for configured in (configured for configured in assistants if configured.model == STAND_IN):
            variable, name = KEY_VARIABLES[configured.profile.apis[0]], configured.declared.name
            raise BadInput(
                f'"{name}" has no key while the others use a real model. Set {variable}, or drop it.'
            )


def _with_suffixes(assistants: list[ConfiguredAssistant]) -> list[ConfiguredAssistant]:
    if len({configured.declared.name for configured in assistants}) == len(assistants):
        return assistants
    slugs = {e.model: re.sub(r"[^a-z0-9]+", "-", e.model.lower()).strip("-")[:80] for e in assistants}
    for slug, count in Counter(slugs.values()).items():
        if count > 1:
            raise BadInput(
                f'two models would share the name "{slug}". Run them as two differently named assistants.'
            )
    return [replace(e, suffix=f"_{slugs[e.model]}") for e in assistants]


def _interleaved(
    study: Study,
    suite: Suite,
    tasks: Sequence[Task],
    assistants: Sequence[ConfiguredAssistant],
    contexts: Sequence[str],
) -> list[Trial]:
    """Every task runs once before any runs twice, and every pair does a task before any does the next.

    Tasks and pairs are shuffled each time, so a run that stops anywhere has seen a fair sample.
    """
    draw, pairs = random.Random(study.seed), [(e, context) for e in assistants for context in contexts]
    task_order = random.Random(study.seed)
    return [
        Trial(
            trial=f"{configured.pair(context)}/{task.id}/{rep}",
            pair=configured.pair(context),
            assistant=configured.declared.name,
            context=context,
            model=configured.model,
            task=task.id,
            rep=rep,
            library=task.library,
            library_class=suite.libraries[task.library].library_class,
        )
        for rep in range(1, study.reps + 1)
        for task in _shuffled(tasks, task_order)
        for configured, context in draw.sample(pairs, len(pairs))
    ]


def _shuffled(tasks: Sequence[Task], draw: random.Random) -> list[Task]:
    order = list(tasks)
    draw.shuffle(order)
    return order
