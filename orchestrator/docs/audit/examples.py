"""For `docs audit`: count the code blocks that can be checked, run the examples, and list their imports."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import distributions

from contexts.corpus.examples.blocks import code_blocks
from contexts.corpus.examples.javascript import imports, javascript_examples, package_of
from contexts.corpus.examples.page_examples import PageExample, imported_earlier, page_examples
from contexts.corpus.pages import Corpus, Page
from contexts.library import Library
from orchestrator.docs.audit.repairs import Repairer
from orchestrator.docs.audit.runner import ExampleRunner, State
from orchestrator.ecosystems.packages import requirement_name
from orchestrator.engine.schedule import in_parallel
from orchestrator.report.console import progress

_JOBS = 2


@dataclass(frozen=True)
class Blocks:
    total: int
    checked: int
    not_valid: int
    """Python that does not parse. Only its imports are checked."""
    other: int
    """In another language than the library's, or output, or a signature."""


@dataclass(frozen=True)
class ExampleResult:
    page: str
    file: str
    line: int
    state: State
    error: str
    change: str = ""
    """A repair with which it runs."""
    earlier_imports: tuple[str, ...] = ()
    """Names that only an earlier example imports, and that a reader who copies this one alone would lack."""


def count_blocks(corpus: Corpus, library: Library) -> Blocks:
    total = sum(len(code_blocks(page.text)) for page in corpus.pages)
    if library.ecosystem == "npm":
        checked = sum(len(javascript_examples(page.text)) for page in corpus.pages)
        return Blocks(total, checked, 0, total - checked)
    valid = Counter(bool(one.tree) for page in corpus.pages for one in page_examples(page.text))
    return Blocks(total, valid[True], valid[False], total - valid.total())


def run_examples(corpus: Corpus, runner: ExampleRunner, repairer: Repairer) -> list[ExampleResult]:
    """One for each Python example, in the order of the docs."""
    examples = {page.path: page_examples(page.text) for page in corpus.pages}
    work = [(page, example) for page in corpus.pages for example in examples[page.path]]
    results: dict[int, ExampleResult] = {}
    with progress("Running examples", len(work)) as advance:

        def run(index: int) -> None:
            page, example = work[index]
            results[index] = _result(page, example, examples[page.path], runner, repairer)
            advance(1)

        in_parallel(run, range(len(work)), _JOBS, runner.close)
    return [results[index] for index in range(len(work))]


def _result(
    page: Page, example: PageExample, others: Sequence[PageExample], runner: ExampleRunner, repairer: Repairer
) -> ExampleResult:
    run = runner.run(example, others)
    file, line = page.origin(at := run.line or example.line)
    result = ExampleResult(page.path, file, line or at, run.state, run.error)
    if run.state != "failed":
        return replace(result, earlier_imports=tuple(sorted(imported_earlier(example, others))))
    if (repair := repairer.repair(example, others)) and not repair.guessed:
        return replace(result, change=" ".join(repair.changes))
    lacking = example.undefined - {name for one in others if one.line < example.line for name in one.defined}
    has_placeholder = not all(repairer.importable(name, example, others) for name in lacking)
    return replace(result, state="fragment") if run.undefined_name and has_placeholder else result


def not_installed(corpus: Corpus, library: Library) -> list[str]:
    """What the examples import, the most used first, without the modules that the docs have readers write."""
    if library.ecosystem == "npm":
        return _not_installed_from_npm(corpus, library)
    code = "\n".join(example.code for page in corpus.pages for example in page_examples(page.text))
    imported = Counter(re.findall(r"^(?:from|import) ([a-zA-Z]\w*)", code, re.M))
    present = {path.name.partition(".")[0] for path in library.site_packages.iterdir()}
    files = {name for page in corpus.pages for name in re.findall(r"(?<![\w.])(\w+)\.py\b", page.text)}
    return [
        name for name, _ in imported.most_common() if name not in present | files | sys.stdlib_module_names
    ]


def _not_installed_from_npm(corpus: Corpus, library: Library) -> list[str]:
    imported = Counter(
        package_of(source.module)
        for page in corpus.pages
        for example in javascript_examples(page.text)
        for source in set(imports(example.code).values())
        if re.fullmatch(r"@?\w[\w./-]*", source.module)
    )
    built_in = {path.name.partition(".")[0] for path in library.site_packages.glob("@types/node/*.d.ts")}
    return [
        name
        for name, _ in imported.most_common()
        if name not in built_in and not (library.site_packages / name).exists()
    ]


def known_packages(names: Sequence[str], corpus: Corpus, library: Library) -> list[str]:
    """Those that the library depends on in an extra, or that the docs tell readers to install.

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
