"""Make drills: find code that uses the library, record what that does, and write the proven tasks."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from contexts.corpus.pages import Corpus, Page
from contexts.errors import ContextError
from contexts.library import Library
from orchestrator.authoring.drills.choosing import Chooser
from orchestrator.authoring.drills.drafts import Source
from orchestrator.authoring.drills.language import DrillLanguage
from orchestrator.authoring.drills.making import Maker
from orchestrator.authoring.drills.python import upgrades
from orchestrator.authoring.drills.python.language import PythonDrills
from orchestrator.authoring.drills.recorder import CaseRecorder
from orchestrator.authoring.drills.sources import page_sources
from orchestrator.authoring.drills.tasks import TaskWriter, summaries
from orchestrator.authoring.drills.typescript import TypeScriptDrills
from orchestrator.authoring.proof import validate
from orchestrator.diagnosis.mentions import last_name
from orchestrator.ecosystems.api import Symbol
from orchestrator.ecosystems.registry import api_checker
from orchestrator.planning.loading_docs import read_docs
from orchestrator.report.console import progress
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from prompts.files import save_files
from prompts.saving import task_files
from prompts.suite import LibrarySpec, Suite, Task

_LANGUAGES: dict[str, DrillLanguage] = {"pypi": PythonDrills(), "npm": TypeScriptDrills()}


@dataclass(frozen=True)
class Installed:
    environment: Environment
    library: Library
    api: Sequence[Symbol]


def make_drills(
    folder: Path,
    spec: LibrarySpec,
    now: Installed,
    earlier: Installed | None,
    corpus: Corpus,
    project: Path | None,
    sandbox: Sandbox,
    most: int,
    jobs: int,
) -> list[str]:
    """Write drills into the suite's folder. Return what was removed since `earlier` and got no drill."""
    environment, library, api = now.environment, now.library, now.api
    own, language = _own_pages(corpus, library), _LANGUAGES[library.ecosystem]
    sources = _sources(corpus, own, language)

    def passing(tasks: Sequence[Task]) -> list[str]:
        suite = Suite(name=library.name, libraries={library.name: spec}, tasks={}, files={})
        results = validate(suite, tasks, sandbox, jobs=jobs, only_references=True)
        return [result.task for result in results if not result.problems]

    with (
        api_checker(environment, sandbox) as checker,
        CaseRecorder(environment, sandbox, library.modules) as recorder,
        CaseRecorder(environment, sandbox, library.modules) as second,
        progress("Making drills from the docs' examples", most) as advance,
    ):
        changed = upgrades.changed_since(earlier.api, api) if earlier else set()
        candidates = list(language.candidates(sources, own, api, library.modules))
        names = {last_name(name) for symbol in api for name in (symbol.name, *symbol.aliases)}
        since = earlier.library.version if earlier else None
        writer = TaskWriter(library, language, summaries(own), names, since)
        maker = Maker(
            library, api, checker, recorder, second, writer, Chooser(candidates, changed), jobs, passing
        )
        missed = list(upgrades.removals(earlier.api, api)) if earlier else []
        if earlier and missed and language.upgrade_candidates:
            every, values = language.upgrade_candidates(sources, project, api, library.modules)
            with CaseRecorder(earlier.environment, sandbox, earlier.library.modules, strict=False) as old:
                missed = maker.add_upgrades(missed, every, values, old, most)
            advance(len(maker.made))
        maker.add_tasks(most, advance)
    for name, proven in maker.made.items():
        save_files(folder, task_files(writer.task(name, proven)))
    return list(map(str, missed))


def _own_pages(corpus: Corpus, library: Library) -> Sequence[Page]:
    """The installed package's README and docstrings."""
    if corpus.source.startswith("package:"):
        return corpus.pages
    with suppress(ContextError):
        return read_docs(f"package:{library.name}", library).pages
    return ()


def _sources(corpus: Corpus, own: Sequence[Page], language: DrillLanguage) -> list[Source]:
    readme = [page for page in own if page.path.startswith("README")]
    guides = [*(() if corpus.pages is own else corpus.pages), *readme]
    found = [
        *page_sources(guides, "docs", language),
        *page_sources([page for page in own if page not in readme], "docstring", language),
    ]
    distinct: dict[str, Source] = {}
    for source in found:
        distinct.setdefault(" ".join(source.code.split()), source)
    return list(distinct.values())
