"""From a package to a study: find code that uses it, record what that does, and write the proven tasks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from packaging.requirements import Requirement

from contexts.corpus.pages import Corpus, Page
from contexts.errors import ContextError
from contexts.library import Library
from orchestrator.analysis.mentions import last_name
from orchestrator.authoring import files
from orchestrator.authoring.drills.choosing import Chooser
from orchestrator.authoring.drills.drafts import Candidate, Proven, Source
from orchestrator.authoring.drills.making import Maker
from orchestrator.authoring.drills.python import upgrades
from orchestrator.authoring.drills.python.definitions import definition_candidates, program_candidates
from orchestrator.authoring.drills.python.functions import function_candidates
from orchestrator.authoring.drills.python.statements import Example, Vocabulary
from orchestrator.authoring.drills.recorder import Recorder
from orchestrator.authoring.drills.sources import page_sources, project_sources
from orchestrator.authoring.drills.tasks import TaskWriter, gives_away, shared_checks, summaries
from orchestrator.authoring.drills.typescript import typescript_candidates
from orchestrator.authoring.drills.wording import Goals, author_for
from orchestrator.authoring.finding_docs import find_docs
from orchestrator.authoring.proof import validate
from orchestrator.authoring.release import source_release
from orchestrator.ecosystems.api import Symbol
from orchestrator.ecosystems.packages import (
    ecosystem_of,
    install,
    project_path,
    requirement_of,
    with_registry,
)
from orchestrator.ecosystems.registry import api_checker
from orchestrator.errors import BadInput, ScoringError
from orchestrator.planning import consent
from orchestrator.planning.loading_docs import read_docs
from orchestrator.report.console import progress, say, warn
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.study import Study
from prompts.suite import LibrarySpec, Suite, Task


@dataclass
class Generated:
    made: Mapping[str, Proven]
    """By task."""
    api: Sequence[Symbol]
    dropped: Counter[str]
    """How many candidates made no task, by the reason."""
    changed: set[str] = field(default_factory=set)
    """The last names of the API that has changed since the earlier release."""
    without_upgrade: Sequence[str] = ()
    """What was removed since then, and has no task."""
    worded: int = 0


def init(package: str, out: Path, settings: Study, *, since: str | None, most: int, yes: bool) -> Generated:
    """Of `settings`, the docs, the model or assistant, the budget, the jobs and the sandbox count."""
    files.check_vacant(out)
    package, author = with_registry(package), author_for(settings, yes)
    sandbox = Sandbox.detect(settings.sandbox, hidden=[Path.cwd()])
    consent.agree_to_sandbox(sandbox, trusted=False)
    if not (project := project_path(package)):
        registry = "npm" if ecosystem_of(package) == "npm" else "PyPI (for npm, write npm:NAME)"
        say(f"Taking {requirement_of(package)} from {registry}")
    environment, library = install(package)
    npm, spec = library.ecosystem == "npm", _spec(package, project, library)
    earlier = since and install(f"npm:{library.name}@{since}" if npm else f"pypi:{library.name}=={since}")
    release = None if project or npm else source_release(library)
    named = str(settings.docs) if settings.docs else None
    source, corpus = (named, read_docs(named, library)) if named else find_docs(library, project, release)
    in_release = release is not None and Path(source).is_relative_to(release)
    origin = f"{Path(source).name}/ in its source release" if in_release else source
    say(f"Docs of {library.name} {library.version}: {len(corpus.pages)} pages from {origin}")
    own = _own_pages(corpus, library)
    sources = _sources(corpus, own, library, None if npm else project or release)
    try:
        generated, writer = _generate(
            environment, library, spec, sandbox, sources, own, earlier or None, most, settings.jobs
        )
    except ScoringError as error:
        fix = f'\nIf it needs an extra, name that too: "{library.name}[EXTRA]"'
        raise BadInput(f"{error}{'' if npm else fix}") from error
    if not generated.made:
        why = "".join(
            f" Candidates that {reason}: {count}." for reason, count in generated.dropped.most_common()
        )
        fix = "Name docs with examples that run offline with --docs, or write tasks as docs/suites.md shows."
        raise BadInput(f"no example in {origin} makes a task about {library.name}.{why} {fix}")
    tasks = {name: writer.task(name, proven) for name, proven in generated.made.items()}
    if author and (
        plain := {name: tasks[name] for name, one in generated.made.items() if not one.draft.change}
    ):
        worded = _worded(author.word(plain), generated.made, writer)
        tasks, generated.worded = tasks | worded, len(worded)
    docs = corpus.model_copy(update={"source": origin}) if in_release else source
    files.write_files(out, spec, docs, list(tasks.values()), shared_checks(library))
    return generated


def _generate(
    environment: Environment,
    library: Library,
    spec: LibrarySpec,
    sandbox: Sandbox,
    sources: Sequence[Source],
    own: Sequence[Page],
    earlier: tuple[Environment, Library] | None,
    most: int,
    jobs: int,
) -> tuple[Generated, TaskWriter]:
    def passing(tasks: Sequence[Task]) -> list[str]:
        suite = Suite(name=library.name, libraries={library.name: spec}, tasks={}, files={})
        if library.ecosystem == "npm":
            # Its API check is static and has been made. A second compiler would parse the library again.
            tasks = [task.model_copy(update={"metrics": ("behaviour",)}) for task in tasks]
        results = validate(suite, tasks, sandbox, jobs=jobs, only_references=True)
        return [result.task for result in results if not result.problems]

    old_api: list[Symbol] = []
    if earlier:
        with api_checker(earlier[0], sandbox) as checker:
            old_api = checker.public_api(earlier[1].modules)
    with (
        api_checker(environment, sandbox) as checker,
        Recorder(environment, sandbox, library.modules) as recorder,
        Recorder(environment, sandbox, library.modules) as second,
        progress("Recording and proving tasks", most) as advance,
    ):
        api = checker.public_api(library.modules)
        changed = upgrades.changed_since(old_api, api) if earlier else set()
        if library.ecosystem == "npm":
            candidates = list(typescript_candidates(sources, own, api, library.modules))
        else:
            candidates = _python_candidates(sources, api, library)
        names = {last_name(name) for symbol in api for name in (symbol.name, *symbol.aliases)}
        writer = TaskWriter(library, summaries(own), names, earlier[1].version if earlier else None)
        maker = Maker(
            library, api, checker, recorder, second, writer, Chooser(candidates, changed), jobs, passing
        )
        missed = list(upgrades.removals(old_api, api))
        if earlier and missed and library.ecosystem != "npm":
            every = _python_candidates(sources, api, library, echoes=True)
            with Recorder(earlier[0], sandbox, earlier[1].modules, strict=False) as old:
                missed = maker.add_upgrades(missed, every, upgrades.keyword_values(sources), old, most)
            advance(len(maker.made))
        maker.add_tasks(most, advance)
    return Generated(maker.made, api, maker.dropped, changed, list(map(str, missed))), writer


def _python_candidates(
    sources: Sequence[Source], api: Sequence[Symbol], library: Library, *, echoes: bool = False
) -> list[Candidate]:
    vocabulary, found = Vocabulary(api, library.modules, sources), []
    for source in sources:
        example = Example(source, vocabulary)
        found += [*program_candidates(source, example)] or [
            *definition_candidates(source, example),
            *function_candidates(source, example, echoes=echoes),
        ]
    return found


def _own_pages(corpus: Corpus, library: Library) -> Sequence[Page]:
    """The installed package's README and docstrings."""
    if corpus.source.startswith("package:"):
        return corpus.pages
    with suppress(ContextError):
        return read_docs(f"package:{library.name}", library).pages
    return ()


def _sources(corpus: Corpus, own: Sequence[Page], library: Library, project: Path | None) -> list[Source]:
    npm = library.ecosystem == "npm"
    readme = [page for page in own if page.path.startswith("README")]
    guides = [*(() if corpus.pages is own else corpus.pages), *readme]
    found = [
        *page_sources(guides, "docs", npm),
        *(project_sources(project) if project else ()),
        *page_sources([page for page in own if page not in readme], "docstring", npm),
    ]
    distinct: dict[str, Source] = {}
    for source in found:
        distinct.setdefault(" ".join(source.code.split()), source)
    return list(distinct.values())


def _worded(found: Goals, made: Mapping[str, Proven], writer: TaskWriter) -> dict[str, Task]:
    tasks, failures = {}, dict(found.failures)
    for name, goal in found.goals.items():
        if named := gives_away(goal, made[name]):
            failures[name] = f"the goal gives away `{named}`"
        else:
            tasks[name] = writer.task(name, made[name], goal, found.author)
    for reason in dict.fromkeys(failures.values()):
        names = sorted(name for name in failures if failures[name] == reason)
        warn(f"not worded: {', '.join(names)}: {reason}")
    return tasks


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
