"""From a package to a study: find its docs, draw tasks from their examples, and keep those that are valid."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from packaging.requirements import Requirement

from assistants.transcript import Tokens
from contexts.corpus.pages import Corpus, Page
from contexts.errors import ContextError
from contexts.library import Library
from orchestrator.engine.budget import Budget
from orchestrator.engine.schedule import in_parallel
from orchestrator.errors import BadInput
from orchestrator.gateway.client import ModelClient, ModelError
from orchestrator.gateway.models import DEFAULT_MODELS
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import Providers
from orchestrator.gateway.server import Gateway
from orchestrator.planning import consent
from orchestrator.planning.endpoints import ask_endpoints
from orchestrator.planning.installing import ecosystem_of, install, project_path, requirement_of
from orchestrator.planning.loading_docs import read_docs
from orchestrator.planning.model_checks import check_priced, client_api, client_name
from orchestrator.planning.registry import with_registry
from orchestrator.report import figures
from orchestrator.report.console import progress, say, warn
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.scoring.api.checker import ApiCheckError, Symbol
from orchestrator.scoring.npm.checker import api_checker
from orchestrator.spend import STAND_IN
from orchestrator.study import Study
from orchestrator.workflows.init import files, wording
from orchestrator.workflows.init.examples import Candidate, candidates, changed_since, snippets
from orchestrator.workflows.init.finding_docs import find_docs, readme
from orchestrator.workflows.validate import validate
from prompts.suite import LibrarySpec, Suite, Task

_MOST_TRIED = 200
_ENOUGH = 8
"""With fewer tasks than this from the docs, the docstrings and the README are drawn on too."""
_WORDING_TOKENS = Tokens(input=1500, output=1200)

Valid = Callable[[Sequence[Task]], list[Task]]


@dataclass(frozen=True)
class Generated:
    docs: str
    tasks: Sequence[Task]
    on_changed_api: int


def init(package: str, out: Path, settings: Study, *, since: str | None, most: int, yes: bool) -> Generated:
    """Of `settings`, the docs, the model, the budget, the endpoint, the jobs and the sandbox count."""
    files.check_vacant(out)
    package = with_registry(package)
    providers = Providers.from_environment(settings.base_url, settings.models)
    settings = ask_endpoints(settings, providers, settings.models).study
    model = _author(settings, providers)
    sandbox = Sandbox.detect(settings.sandbox, hidden=[Path.cwd()])
    consent.agree_to_sandbox(sandbox, trusted=False)
    if not (project := project_path(package)):
        registry = "npm" if ecosystem_of(package) == "npm" else "PyPI (for npm, write npm:NAME)"
        say(f"Taking {requirement_of(package)} from {registry}")
    environment, library = install(package)
    spec = _spec(package, project, library)
    named = str(settings.docs) if settings.docs else None
    source, corpus = (named, read_docs(named, library)) if named else find_docs(library, project)
    say(f"Docs of {library.name} {library.version}: {len(corpus.pages)} pages from {source}")

    def valid(tasks: Sequence[Task]) -> list[Task]:
        suite = Suite(name=library.name, libraries={library.name: spec}, tasks={}, files={})
        with progress("Validating tasks", len(tasks)) as advance:
            results = validate(suite, tasks, sandbox, jobs=settings.jobs, show=lambda _: advance(1))
        return [task for task, result in zip(tasks, results, strict=True) if not result.problems]

    chosen: dict[str, tuple[Candidate, Task]] = {}
    try:
        with api_checker(environment, sandbox) as checker:
            api = checker.public_api(library.modules)
            changed = changed_since(_earlier_api(library, since, sandbox), api) if since else set()
            for pages in _example_sources(corpus, library):
                found = list(snippets(pages, api, library))
                _choose(
                    candidates(found, api, checker, library.modules, changed), library, valid, most, chosen
                )
                if len(chosen) >= min(most, _ENOUGH):
                    break
    except ApiCheckError as error:
        fix = f'\nIf it needs an extra, name that too: "{library.name}[EXTRA]"'
        raise BadInput(f"{error}{'' if library.ecosystem == 'npm' else fix}") from error
    if not chosen:
        fix = "Name docs that have such examples with --docs, or write tasks as docs/suites.md shows."
        raise BadInput(f"no example in {source} both runs offline and uses {library.name}. {fix}")
    tasks = [task for _, task in chosen.values()]
    if model:
        worded = _worded(list(chosen.values()), library, model, settings, providers, yes)
        better = {task.id: task for task in (valid(worded) if worded else [])}
        tasks = [better.get(task.id, task) for task in tasks]
    files.write_files(out, spec, source, tasks)
    return Generated(source, tasks, sum(symbol in changed for symbol in chosen))


def _author(settings: Study, providers: Providers) -> str | None:
    default = DEFAULT_MODELS["anthropic"] if providers.has("anthropic") else STAND_IN
    model = client_name(settings.models[0]) if settings.models else default
    if model == STAND_IN:
        return None
    client_api(model, providers, "init's model")
    check_priced(settings, [model])
    return model


def _spec(package: str, project: Path | None, library: Library) -> LibrarySpec:
    if project:
        requirement = str(project)
    elif library.ecosystem == "npm":
        requirement = f"{library.name}@{library.version}"
    else:
        asked = Requirement(requirement_of(package))
        extras = f"[{','.join(sorted(asked.extras))}]" if asked.extras else ""
        requirement = requirement_of(package) if asked.url else f"{library.name}{extras}=={library.version}"
    return LibrarySpec(
        name=library.name,
        ecosystem=library.ecosystem,
        requirements=(requirement,),
        modules=library.modules,
        preload=library.modules,
    )


def _earlier_api(library: Library, version: str, sandbox: Sandbox) -> list[Symbol]:
    npm = library.ecosystem == "npm"
    environment, earlier = install(
        f"npm:{library.name}@{version}" if npm else f"pypi:{library.name}=={version}"
    )
    with api_checker(environment, sandbox) as checker:
        return checker.public_api(earlier.modules)


def _example_sources(corpus: Corpus, library: Library) -> Iterator[Sequence[Page]]:
    yield corpus.pages
    if not corpus.source.startswith("package:"):
        with suppress(ContextError):
            yield read_docs(f"package:{library.name}", library).pages
    yield readme(library)


def _choose(
    offered: Iterator[Candidate],
    library: Library,
    valid: Valid,
    most: int,
    chosen: dict[str, tuple[Candidate, Task]],
) -> None:
    """Add to `chosen`, which holds one task for each symbol."""
    worded = ((candidate, wording.from_prose(candidate, library)) for candidate in offered)
    waiting: Iterator[tuple[Candidate, Task]] = islice(((c, task) for c, task in worded if task), _MOST_TRIED)
    while len(chosen) < most:
        taken = {task.id for _, task in chosen.values()}
        batch: dict[str, tuple[Candidate, Task]] = {}
        spare = []
        for candidate, task in waiting:
            if task.id in batch:
                spare.append((candidate, task))
            elif task.id not in taken:
                batch[task.id] = candidate, task
            if len(batch) >= max(most - len(chosen), 6):
                break
        if not batch:
            return
        for task in valid([task for _, task in batch.values()])[: most - len(chosen)]:
            chosen[batch[task.id][0].symbol.name] = batch[task.id]
        waiting = chain(spare, waiting)


def _worded(
    chosen: Sequence[tuple[Candidate, Task]],
    library: Library,
    model: str,
    settings: Study,
    providers: Providers,
    yes: bool,
) -> list[Task]:
    prices, budget, tasks = Prices(settings.prices), Budget(settings.budget), []
    say(f"{model} will word {figures.counted(len(chosen), 'task')} and write their checks.")
    if consent.show_cost(settings, [(model, _WORDING_TOKENS)] * len(chosen), consent.payer(providers, model)):
        consent.agree_to_pay(yes)
    with Gateway(providers, budget, prices) as gateway, progress(f"Asking {model}", len(chosen)) as advance:
        client = ModelClient(gateway, model, "authoring")
        client.check()

        def word(candidate: Candidate) -> None:
            tasks.append(wording.from_model(candidate, library, client, model))
            advance(1)

        try:
            in_parallel(word, [candidate for candidate, _ in chosen], settings.jobs, lambda: None)
        except ModelError as error:
            warn(f"the model stopped: {error}. The remaining tasks keep the docs' own words.")
    say(f"Spent: {figures.dollars(budget.spent) if prices.known(model) else 'unknown'}")
    return [task for task in tasks if task]
