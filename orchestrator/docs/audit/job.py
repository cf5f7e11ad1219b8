"""Find what is wrong with docs without asking a model: stale examples, gaps, a poor index, and size."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from contexts.corpus.addresses import is_url, without_login
from contexts.corpus.examples.page_examples import page_examples
from contexts.corpus.fetching.llms_txt import Link, parse_links
from contexts.corpus.links import page_for
from contexts.corpus.pages import Corpus
from contexts.corpus.sources import load_corpus, read_document
from orchestrator.docs.audit.examples import (
    Blocks,
    ExampleResult,
    count_blocks,
    known_packages,
    not_installed,
    run_examples,
)
from orchestrator.docs.audit.repairs import Repairer
from orchestrator.docs.audit.runner import ExampleRunner
from orchestrator.docs.audit.stale import (
    Deprecated,
    Stale,
    StaleOverride,
    check_examples,
    imported_modules,
    stale_overrides,
)
from orchestrator.ecosystems.api import Symbol
from orchestrator.ecosystems.packages import install, with_registry
from orchestrator.ecosystems.registry import ECOSYSTEMS, api_checker
from orchestrator.errors import BadInput, ScoringError
from orchestrator.gateway.models import DEFAULT_MODELS, window
from orchestrator.gateway.standin.counting import count_tokens
from orchestrator.planning.consent import agree_to_sandbox
from orchestrator.report.console import progress, warn
from orchestrator.sandbox.confinement import Sandbox

_NOT_A_PAGE = re.compile(r"\.(txt|xml|json|ya?ml|py|pdf|png|jpe?g|svg|gif|zip)$")
# Reasons for leaving a link out of a corpus that are no fault of the link.
_ALIVE = ("not a docs page", "not a web address", "a web page without code", "over the limit")


@dataclass(frozen=True)
class IndexProblem:
    line: int
    url: str
    problem: str


@dataclass(frozen=True)
class Fit:
    model: str
    window: int
    fits: bool


@dataclass(frozen=True)
class Audit:
    package: str
    version: str
    pages: int
    stale: list[Stale]
    deprecated: list[Deprecated]
    not_installed: list[str]
    """What examples import and could not be checked against, the most used first."""
    public_symbols: int
    unmentioned: list[str]
    index: str | None
    """The llms.txt that was read, if there is one."""
    dead_links: list[IndexProblem]
    descriptions: list[IndexProblem]
    tokens: int
    """An estimate, for all pages together."""
    windows: list[Fit]
    blocks: Blocks
    overrides: list[StaleOverride]
    installable: list[str]
    """Those of `not_installed` that are known to be packages."""
    examples: list[ExampleResult] | None
    """None unless they were run."""


def audit(
    source: str,
    package: str,
    as_of: date | None = None,
    beside: Sequence[str] = (),
    *,
    run: bool = False,
    sandbox_choice: Literal["auto", "none"] = "auto",
) -> Audit:
    """`beside` are other packages that the examples use, which are then checked too."""
    environment, library = install(with_registry(package), as_of, beside)
    is_python = library.ecosystem == "pypi"
    if run and not ECOSYSTEMS[library.ecosystem].run_example:
        raise BadInput("--run runs Python examples only. Leave it out, and the examples are type-checked.")
    corpus = load_corpus(
        source,
        progress=progress,
        package=lambda name: (
            library if name in (package, library.name) else install(with_registry(name), as_of)[1]
        ),
        library=library,
    )
    sandbox = Sandbox.detect(sandbox_choice)
    for warning in filter(None, (*corpus.warnings, sandbox.problem)):
        warn(warning)
    if run:
        agree_to_sandbox(sandbox, trusted=False)
    examples = None
    try:
        with api_checker(environment, sandbox, imported_modules(corpus, library.modules)) as checker:
            api = checker.public_api(library.modules)
            stale, deprecated = check_examples(corpus, checker, library.modules, library.ecosystem)
            overrides = stale_overrides(corpus, checker, library.modules) if is_python else []
            if run:
                shown = [example for page in corpus.pages for example in page_examples(page.text)]
                with ExampleRunner(environment, sandbox, library.modules) as runner:
                    repairer = Repairer(runner, checker, library.modules, api, shown)
                    examples = run_examples(corpus, runner, repairer)
    except ScoringError as error:
        fix = f'If it needs an extra, name that too: --package "{library.name}[EXTRA]"'
        raise BadInput(str(error) if library.ecosystem == "npm" else f"{error}\n{fix}") from error
    if library.ecosystem == "npm" and not api:
        warn(f"{library.name} declares no types, so little is checked. Add them by --with @types/NAME.")
    index, links = _index(source)
    tokens = sum(count_tokens(page.text) for page in corpus.pages)
    absent = not_installed(corpus, library)
    return Audit(
        package=library.name,
        version=library.version,
        pages=len(corpus.pages),
        stale=stale,
        deprecated=deprecated,
        not_installed=absent,
        public_symbols=len(api),
        unmentioned=unmentioned(corpus, api),
        index=index,
        dead_links=dead_links(corpus, links),
        descriptions=poor_descriptions(links),
        tokens=tokens,
        windows=[Fit(model, window(model), tokens <= window(model)) for model in DEFAULT_MODELS.values()],
        blocks=count_blocks(corpus, library),
        overrides=overrides,
        installable=known_packages(absent, corpus, library),
        examples=examples,
    )


def unmentioned(corpus: Corpus, api: Sequence[Symbol]) -> list[str]:
    """By the last part of a name, as a whole word. A class that is left out stands for its members."""
    words = {word for page in corpus.pages for word in re.findall(r"\w+", page.text)}
    words |= {word for page in corpus.pages for word in re.findall(r"\$\w+", page.text)}
    absent = {
        symbol.name
        for symbol in api
        if not any(name.rpartition(".")[2] in words for name in (symbol.name, *symbol.aliases))
    }
    return sorted(name for name in absent if name.rpartition(".")[0] not in absent)


def _index(source: str) -> tuple[str | None, list[Link]]:
    location = source
    if not is_url(source) and Path(source).expanduser().is_dir():
        location = str(Path(source).expanduser() / "llms.txt")
        if not Path(location).is_file():
            return None, []
    name = urlsplit(location).path if is_url(location) else location
    if not name.endswith(".txt") or name.endswith("full.txt"):
        return None, []
    text, address = read_document(location)
    return without_login(location), parse_links(text, address if is_url(address) else None)


def dead_links(corpus: Corpus, links: Sequence[Link]) -> list[IndexProblem]:
    """Links that lead to no page. One to another site is judged only if it was followed."""
    reasons = {skip.source: skip.reason for skip in corpus.skipped}
    ours = {"", *(urlsplit(link.url).netloc for link in links if page_for(corpus, link.url))}
    found = []
    for link in (link for link in links if not page_for(corpus, link.url)):
        address = urlsplit(link.url)
        reason = reasons.get(without_login(link.url)) or reasons.get(link.url.partition("#")[0])
        is_page = address.scheme != "mailto" and address.path and not _NOT_A_PAGE.search(address.path)
        if reason is None and address.netloc in ours and is_page:
            reason = "there is no such page"
        if reason and not reason.startswith(_ALIVE):
            found.append(IndexProblem(link.line, without_login(link.url), reason))
    return found


def poor_descriptions(links: Sequence[Link]) -> list[IndexProblem]:
    """An assistant picks pages by these, so one that is empty or shared by several pages tells it nothing."""
    pairs = {(_plain(link.description), link.url) for link in links}
    pages = Counter(description for description, _ in pairs)
    return [
        IndexProblem(link.line, without_login(link.url), "repeated" if _plain(link.description) else "empty")
        for link in links
        if not _plain(link.description) or pages[_plain(link.description)] > 1
    ]


def _plain(description: str) -> str:
    return " ".join(re.findall(r"\w+", description.casefold()))
