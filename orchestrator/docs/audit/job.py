"""Find what is wrong with docs without asking a model: stale examples, gaps, a poor index, and size."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import distributions
from textwrap import shorten
from typing import Literal, get_args

from contexts.corpus.addresses import is_url
from contexts.corpus.examples.blocks import code_blocks
from contexts.corpus.pages import Corpus
from contexts.corpus.sources import load_corpus
from contexts.library import Library
from contexts.splitting import count_tokens
from orchestrator.docs.audit.doubts import Doubts
from orchestrator.docs.audit.examples import ExampleResult, run_examples
from orchestrator.docs.audit.findings import Finding, Kind, Level
from orchestrator.docs.audit.index import IndexProblem, dead_links, poor_descriptions, read_index
from orchestrator.docs.audit.runner import ExampleRunner
from orchestrator.docs.audit.settings import FILE, Settings
from orchestrator.docs.audit.stale import (
    LANGUAGES,
    Deprecated,
    NotChecked,
    Stale,
    StaleOverride,
    StaticCheck,
    check_examples,
)
from orchestrator.docs.audit.stale_python import PythonExamples
from orchestrator.ecosystems.api import Symbol
from orchestrator.ecosystems.packages import install, requirement_name, with_registry
from orchestrator.ecosystems.registry import api_checker, for_runtime
from orchestrator.errors import BadInput, ScoringError
from orchestrator.gateway.models import DEFAULT_MODELS, window
from orchestrator.planning.consent import agree_to_sandbox
from orchestrator.planning.loading_docs import warn_of
from orchestrator.report.console import progress, warn
from orchestrator.sandbox.confinement import Sandbox

_NO_SETTINGS = Settings()


@dataclass(frozen=True)
class Blocks:
    total: int
    checked: int
    unresolved: int
    """They use a name that may be the library's, on a value of unknown type or without defining it."""
    not_valid: int
    """They do not parse. Only their imports are checked."""
    excused: int
    """They use old or missing API on purpose."""
    other: int
    """In another language than the library's, or output, or a signature."""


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
    gaps: int
    """How many parts of the site the pages lack."""
    shortfalls: list[str]
    """How the pages fall short of the site, in words."""
    findings: list[Finding]
    """Errors first, and the surest first."""
    ignored: int
    not_checked: list[NotChecked]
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
    settings: Settings = _NO_SETTINGS,
) -> Audit:
    """Audit the docs. `beside` are other packages that the examples use, which are then checked too."""
    environment, library = install(with_registry(package), as_of, [*settings.beside, *beside])
    kind = LANGUAGES[library.ecosystem]
    if run and not for_runtime(environment.runtime).run_example:
        raise BadInput("--run runs Python examples only. Leave it out, and the examples are type-checked.")
    corpus = load_corpus(
        source,
        progress=progress,
        package=lambda name: (
            library if name in (package, library.name) else install(with_registry(name), as_of)[1]
        ),
        library=library,
        include=settings.include,
        exclude=settings.exclude,
    )
    warn_of(corpus)
    sandbox = Sandbox.detect(sandbox_choice)
    if sandbox.problem:
        warn(sandbox.problem)
    if run:
        agree_to_sandbox(sandbox, trusted=False)
    imports = Counter(
        name
        for page in corpus.pages
        for one in kind.examples_in(page.text)
        for name in sorted(kind.imported(one.code))
    )
    own = sorted(name for name in imports if imports[name] > 1 and name.partition(".")[0] in library.modules)
    examples = None
    try:
        with api_checker(environment, sandbox, own if kind.inspects_objects else ()) as checker:
            checker.configuration = settings.setup if isinstance(settings.setup, str) else ""
            if not (api := checker.public_api(library.modules)):
                warn(f"{library.name} declares no types, so little is checked. Try --with @types/NAME.")
            language = kind(corpus, library.modules, api)
            static = check_examples(corpus, checker, language, api, settings.setup_of)
            doubts = Doubts(static.stale, corpus, language, library, checker)
            doubted = {use: doubts.about(use) for use in static.stale}
        if run and isinstance(language, PythonExamples):
            with ExampleRunner(environment, sandbox, library.modules) as runner:
                examples = run_examples(corpus, runner, language, settings.setup_of)
    except ScoringError as error:
        fix = (
            f'\nIf it needs an extra, name that too: --package "{library.name}[EXTRA]". '
            f"If it must be configured first, give that code as `setup` in {FILE}. "
            "If a newer dependency broke it, use --as-of."
        )
        raise BadInput(str(error) + fix * kind.inspects_objects) from error
    index, links = read_index(source)
    dead = dead_links(corpus, links)
    refused = [one for one in examples or () if one.is_proved_wrong]
    doubted = {use: why for use, why in doubted.items() if not any(one.fails_on(use) for one in refused)}
    found = [*_static_findings(corpus, static, doubted), *_failures(examples or (), static)]
    # The published site may have pages that its sources lack, because its build makes them.
    for link in (link for link in dead if is_url(source) or not is_url(link.url)):
        file = str(index).rpartition("/")[2]
        found.append(Finding("warning", "link", file, link.line, link.url, f"{link.url}: {link.problem}"))
    found = list(dict.fromkeys(found))  # a file may be included in several pages
    kept = [one for one in found if not settings.ignores(one.file, one.symbol)]
    tokens = sum(count_tokens(page.text) for page in corpus.pages)
    absent = kind.not_installed([name for name, _ in imports.most_common()], corpus, library)
    return Audit(
        package=library.name,
        version=library.version,
        pages=len(corpus.pages),
        gaps=sum(len(page.gaps) for page in corpus.pages),
        shortfalls=corpus.shortfalls,
        findings=sorted(kept, key=lambda one: (one.level, get_args(Kind).index(one.kind))),
        ignored=len(found) - len(kept),
        not_checked=static.not_checked,
        stale=list(static.stale),
        deprecated=static.deprecated,
        not_installed=absent,
        public_symbols=len(api),
        unmentioned=unmentioned(corpus, api, [*library.modules, *imports]),
        index=index,
        dead_links=dead,
        descriptions=poor_descriptions(links),
        tokens=tokens,
        windows=[Fit(model, window(model), tokens <= window(model)) for model in DEFAULT_MODELS.values()],
        blocks=_count_blocks(corpus, static),
        overrides=static.overrides,
        installable=_known_packages(absent, corpus, library),
        examples=examples,
    )


def _static_findings(corpus: Corpus, static: StaticCheck, doubted: Mapping[Stale, str]) -> Iterator[Finding]:
    for skip in (skip for skip in corpus.skipped if skip.unreadable):
        yield Finding("error", "unreadable", skip.source, 1, "", f"the page cannot be read: {skip.reason}")
    # An option is the least sure, because a function may take more than its signature says.
    for one in sorted(static.stale, key=lambda one: one.symbol.endswith("=)")):
        nearest = f" (nearest: {one.nearest})" if one.nearest else ""
        doubt = doubted.get(one)
        verdict = f"was not found{nearest}, but {doubt}" if doubt else f"does not exist{nearest}"
        level: Level = "warning" if doubt else "error"
        yield Finding(level, "stale", one.file, one.line, one.symbol, f"{one.symbol} {verdict}")
    for own in static.overrides:
        message = f"{own.symbol} takes ({own.expected}), and the example's override takes ({own.shown})"
        yield Finding("warning", "override", own.file, own.line, own.symbol, message)
    for use in static.deprecated:
        message = f"{use.symbol} is deprecated: {shorten(use.message, 160)}"
        yield Finding("warning", "deprecated", use.file, use.line, use.symbol, message)


def _failures(examples: Sequence[ExampleResult], static: StaticCheck) -> Iterator[Finding]:
    for one in (one for one in examples if one.state == "failed"):
        if one.change:
            yield Finding(
                "warning", "import", one.file, one.line, one.change, f"an import is missing. {one.change}"
            )
        if not one.error.startswith("NameError") and not any(map(one.fails_on, static.stale)):
            level: Level = "error" if one.is_proved_wrong else "warning"
            yield Finding(level, "fails", one.file, one.line, one.error.partition(":")[0], one.error)


def _count_blocks(corpus: Corpus, static: StaticCheck) -> Blocks:
    total = sum(len(code_blocks(page.text)) for page in corpus.pages)
    apart = Counter(one.reason for one in static.not_checked)
    other = total - static.checked - apart.total()
    return Blocks(total, static.checked, apart["unresolved"], apart["not_valid"], apart["excused"], other)


def unmentioned(corpus: Corpus, api: Sequence[Symbol], modules: Sequence[str]) -> list[str]:
    """Return the classes, functions and members whose last name is on no page.

    Only those of `modules` count: what the docs never import from is internal.
    A class stands for its members.
    """
    words = {word for page in corpus.pages for word in re.findall(r"\$\w+|\w+", page.text)}
    tops = {name for one in api for name in (one.name, *one.aliases) if name.rpartition(".")[0] in modules}
    absent = {
        one.name
        for one in api
        if one.kind != "value" and not one.name.rpartition(".")[2].startswith("_")
        if any(name in tops or name.rpartition(".")[0] in tops for name in (one.name, *one.aliases))
        if not any(name.rpartition(".")[2] in words for name in (one.name, *one.aliases))
    }
    return sorted(name for name in absent if name.rpartition(".")[0] not in absent)


def _known_packages(names: Sequence[str], corpus: Corpus, library: Library) -> list[str]:
    """Return those that the library depends on in an extra, or that the docs tell readers to install.

    Any other name may be a tutorial's own module, and on the registry a stranger's package.
    """
    commands = r"\b(?:pip3?|uv|poetry|conda|npm|pnpm|yarn|bun) +(?:install|add|i) +([^`\n]*)"
    told = [
        word for page in corpus.pages for line in re.findall(commands, page.text) for word in line.split()
    ]
    installed = distributions(name=library.name, path=[str(library.site_packages)])
    declared = [requirement for one in installed for requirement in one.requires or ()]
    known = {requirement_name(word.strip("'\"")).lower().replace("_", "-") for word in (*told, *declared)}
    return [name for name in names if name.lower().replace("_", "-") in known]
