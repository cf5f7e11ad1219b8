"""`init`: from a package to a study, its topics, and tasks that an assistant writes or else drills."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path

from contexts.corpus.pages import Corpus
from contexts.library import Library
from orchestrator.authoring import files
from orchestrator.authoring.author import Author
from orchestrator.authoring.drills.generate import Installed, make_drills
from orchestrator.authoring.finding_docs import find_docs
from orchestrator.authoring.topics import Topic, file_topics, library_topics, recent_releases
from orchestrator.ecosystems.packages import (
    install,
    library_spec,
    project_path,
    registry_of,
    requirement_name,
    requirement_of,
    with_registry,
)
from orchestrator.ecosystems.registry import ECOSYSTEMS, api_checker
from orchestrator.errors import BadInput, Incomplete, ScoringError
from orchestrator.gateway.models import api_of
from orchestrator.gateway.providers import Providers
from orchestrator.planning import consent
from orchestrator.planning.labels import Label
from orchestrator.planning.loading_docs import read_docs
from orchestrator.report.console import say
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.spend import STAND_IN
from orchestrator.study import Study
from orchestrator.workflows.paid_runs import PaidRuns
from orchestrator.workflows.writer import Writer
from prompts.suite import Task

_NEW_FOR = timedelta(days=365)


@dataclass(frozen=True)
class Request:
    package: str
    out: Path
    settings: Study
    """Its docs, model, budget, jobs and sandbox count."""
    assistant: str | None = None
    since: str | None = None
    most: int = 30
    topic_files: Sequence[Path] = ()
    beside: Sequence[str] = ()
    """More packages that tasks may use."""
    screen: bool = True
    yes: bool = False


@dataclass(frozen=True)
class Initialized:
    tasks: Sequence[Task]
    topics: Sequence[Topic]
    undocumented: Sequence[str]
    """New API that no page mentions."""
    has_author: bool
    without_upgrade: Sequence[str] = ()
    """What was removed since the earlier release, and has no upgrade drill."""
    dropped: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, Label] = field(default_factory=dict)
    spent: float = 0.0


def init(request: Request) -> Initialized:
    """With an assistant, a folder that an earlier `init` wrote is continued."""
    settings, out, assistant = request.settings, request.out, _assistant(request)
    continuing = bool(assistant) and (out / files.SUITE / files.TOPICS).exists()
    if not continuing:
        files.check_vacant(out)
    own_topics, package = file_topics(request.topic_files), with_registry(request.package)
    sandbox = Sandbox.detect(settings.sandbox, hidden=[Path.cwd()])
    consent.agree_to_sandbox(sandbox, trusted=False)
    if not (project := project_path(package)):
        say(f"Taking {requirement_of(package)} from {registry_of(package)}")
    now = _installed(package, sandbox, beside=request.beside)
    library = now.library
    spec = (
        files.library_in(out, library.name)
        if continuing
        else library_spec(package, now.library, request.beside)
    )
    writer = assistant and Writer.of(settings, spec, "write-tasks", assistant, None, library_installed=True)
    earlier = _earlier(library, request, sandbox) if request.since or not project else None
    release = None if project else ECOSYSTEMS[library.ecosystem].source_release(library)
    source, corpus = _docs(library, settings.docs or spec.docs, project, release)
    since = earlier.library.version if earlier else None
    folders = [project or release or library.site_packages / library.name]
    notes = recent_releases(corpus, folders, since, None if project else library.version)
    topics, undocumented = library_topics(corpus, earlier.api if earlier else (), now.api, notes)
    topics = [*own_topics, *topics]
    if not continuing:
        files.write_study(out, spec, source, corpus, writer.plan if writer else None)
    files.write_topics(out, library, since, topics)
    if not writer:
        upgrade_from = earlier if request.since else None
        missed = make_drills(
            out / files.SUITE,
            spec,
            now,
            upgrade_from,
            corpus,
            project or release,
            sandbox,
            request.most,
            settings.jobs,
        )
        return Initialized(files.tasks_in(out / files.SUITE), topics, undocumented, False, missed)
    return _written(request, writer, corpus, sandbox, topics, undocumented)


def _written(
    request: Request,
    writer: Writer,
    corpus: Corpus,
    sandbox: Sandbox,
    topics: Sequence[Topic],
    undocumented: Sequence[str],
) -> Initialized:
    settings, suite, plan = request.settings, request.out / files.SUITE, writer.plan
    # The tasks are screened on the author's own model, which is the one that the price is shown for.
    own = {"assistants": plan.study.assistants, "models": plan.study.models, "base_url": settings.base_url}
    study = Study.from_file(request.out / files.STUDY, sandbox=settings.sandbox, jobs=settings.jobs)
    runs = PaidRuns(request.out / "runs" / "authoring", settings.budget, "writing")
    screened_on = study.model_copy(update=own) if request.screen else None
    author = Author(writer, suite, screened_on, corpus, runs, sandbox, settings.jobs)
    kept = f"{request.out / files.STUDY}, the topics and the proved tasks are kept"
    try:
        author.agree(request.most, request.yes)
        author.write(topics, request.most)
    except BadInput as error:
        raise BadInput(f"{error} {kept}; the same command continues.") from None
    except Incomplete as stop:
        raise Incomplete(f"{stop.reason} {kept}", resume="the same command") from None
    tasks, dropped = files.tasks_in(suite), author.progress.dropped
    return Initialized(tasks, topics, undocumented, True, (), dropped, author.labels, runs.spent())


def _assistant(request: Request) -> str | None:
    """Return the assistant that is named, or else the one for the model or the key, if there is one."""
    settings = request.settings
    if request.assistant or STAND_IN in settings.models:
        return request.assistant
    if settings.models:
        return "claude-code" if api_of(settings.models[0]) in ("anthropic", None) else "builtin"
    return "claude-code" if Providers.from_environment(settings.base_url, ()).has("anthropic") else None


def _installed(
    package: str, sandbox: Sandbox, as_of: date | None = None, beside: Sequence[str] = ()
) -> Installed:
    environment, library = install(package, as_of, beside)
    try:
        with api_checker(environment, sandbox) as checker:
            return Installed(environment, library, checker.public_api(library.modules))
    except ScoringError as error:
        raise BadInput(f"{error}\nIf it needs an extra or another package, add that with --with.") from error


def _earlier(library: Library, request: Request, sandbox: Sandbox) -> Installed | None:
    """Install the release `since`, or else the one of a year ago if there was one.

    It gets the same extras and other packages, without which some of its modules would seem to be new.
    """
    extras = "".join(re.findall(r"\[[\w, -]+\]", request.package))
    name = f"{library.ecosystem}:{library.name}{extras}"
    if request.since:
        pinned = ECOSYSTEMS[library.ecosystem].pin(library.name + extras, request.since)
        return _installed(f"{library.ecosystem}:{pinned}", sandbox, beside=request.beside)
    # The first of the month, so that the same environment is found in the cache.
    with suppress(BadInput):
        names = [requirement_name(package) or package for package in request.beside]
        found = _installed(name, sandbox, (date.today() - _NEW_FOR).replace(day=1), names)
        return found if found.library.version != library.version else None
    return None


def _docs(
    library: Library, named: object, project: Path | None, release: Path | None
) -> tuple[str | None, Corpus]:
    """Return the docs and their source. Docs in a source release have none that lasts."""
    source, corpus = (
        (str(named), read_docs(str(named), library)) if named else find_docs(library, project, release)
    )
    if in_release := release is not None and Path(source).is_relative_to(release):
        corpus = corpus.changed(source=f"{Path(source).name}/ in its source release")
    say(f"Docs of {library.name} {library.version}: {len(corpus.pages)} pages from {corpus.source}")
    return None if in_release else source, corpus
