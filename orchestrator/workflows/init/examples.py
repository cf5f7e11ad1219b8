"""The docs' examples as whole programs, each with the one piece of API that it is there to show."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from contexts.corpus import javascript
from contexts.corpus.examples import code_blocks, python_examples
from contexts.corpus.names import global_names, with_definitions
from contexts.corpus.pages import Page
from contexts.library import Library
from orchestrator.analysis.mentions import last_name
from orchestrator.scoring.api.checker import ApiChecker, Symbol
from orchestrator.scoring.api.stale_typescript import implied_imports

_LONGEST_PROGRAM = 80
_TRIES_A_SYMBOL = 2
_HEADING = re.compile(r"^#{1,6} +(.*)$", re.M)
_ALIAS = re.compile(r"^import [\w.]+ as (\w+)$", re.M)
_STANDARD = {
    **dict.fromkeys(("date", "timedelta", "timezone"), "datetime"),
    **dict.fromkeys(("Counter", "OrderedDict", "defaultdict", "deque", "namedtuple"), "collections"),
    **dict.fromkeys(("chain", "count", "cycle", "islice", "repeat"), "itertools"),
    **{"Decimal": "decimal", "Fraction": "fractions", "Path": "pathlib", "dataclass": "dataclasses"},
    **{"partial": "functools", "reduce": "functools", "pprint": "pprint", "StringIO": "io"},
}

Completer = Callable[[Sequence[str]], str | None]
"""Makes a program of the last of a page's examples so far."""


@dataclass(frozen=True)
class Snippet:
    """An example with what it needs before it."""

    page: Page
    line: int
    heading: str
    prose: str
    """All text between the heading, or the previous example, and this one."""
    own_code: str
    program: str


@dataclass(frozen=True)
class Candidate:
    snippet: Snippet
    symbol: Symbol
    others: tuple[str, ...] = ()
    """What else the example uses, if its text does not say which of them it is about."""

    @property
    def location(self) -> str:
        file, line = self.snippet.page.origin(self.snippet.line)
        return f"{file}:{line}" if line else file


def snippets(pages: Sequence[Page], api: Sequence[Symbol], library: Library) -> Iterator[Snippet]:
    npm = library.ecosystem == "npm"
    complete = (_typescript_completer if npm else _python_completer)(pages, api, library.modules)
    for page in pages:
        examples = javascript.javascript_examples(page.text) if npm else python_examples(page.text)
        codes = {one.line: one.code for one in examples if one.language not in javascript.COMPONENTS}
        earlier: list[str] = []
        heading, prose = page.title, ""
        for block in code_blocks(page.text):
            *before, last = _HEADING.split(block.prose)
            heading, prose = (before[-1], last) if before else (heading, f"{prose}\n\n{last}")
            code = re.sub(r"\n\s*\n(\s*\n)+", "\n\n", codes.get(block.line, "")).strip("\n")
            if not code or (not npm and global_names(code) is None):
                continue
            earlier.append(code)
            program = complete(earlier)
            if program and program.count("\n") <= _LONGEST_PROGRAM:
                yield Snippet(page, block.line, heading, prose.strip(), code, program)
            prose = ""


def _python_completer(pages: Sequence[Page], api: Sequence[Symbol], modules: Sequence[str]) -> Completer:
    imports = _known_imports(pages, api, modules)

    def complete(blocks: Sequence[str]) -> str | None:
        # Docstrings stand alone, though their names recur all over a page.
        ways = [f"{blocks[-1]}\n", with_definitions(blocks)]
        return next(filter(None, (_with_imports(way, imports) for way in ways)), None)

    return complete


def _typescript_completer(pages: Sequence[Page], api: Sequence[Symbol], modules: Sequence[str]) -> Completer:
    exports = [symbol.name.rpartition(".") for symbol in api if symbol.kind in ("class", "function")]
    exports.sort(key=lambda parts: -len(parts[0]))
    known = {
        name: javascript.Import(module, name)
        for module, _, name in exports
        if name != "default" and javascript.package_of(module) in modules
    }
    known |= implied_imports(pages, modules)
    return lambda blocks: javascript.whole_program(blocks, known)


def _known_imports(pages: Sequence[Page], api: Sequence[Symbol], modules: Sequence[str]) -> dict[str, str]:
    """The statement that most likely defines each name which an example may leave undefined."""
    imports = {name: f"import {name}" for name in sys.stdlib_module_names}
    imports |= {name: f"from {module} import {name}" for name, module in _STANDARD.items()}
    tops = [symbol.name for symbol in api if symbol.kind not in ("method", "property")]
    for name in sorted(tops, key=lambda name: -name.count(".")):
        imports[last_name(name)] = f"from {name.rpartition('.')[0]} import {last_name(name)}"
    code = "\n".join(example.code for page in pages for example in python_examples(page.text))
    imports |= {found[1]: found[0] for found in _ALIAS.finditer(code)}
    return {module: f"import {module}" for module in modules} | imports


def _with_imports(program: str, imports: dict[str, str]) -> str | None:
    names = global_names(program)
    missing = sorted(name for name in names[1] if not name.startswith("__")) if names else None
    if missing is None or not imports.keys() >= set(missing):
        return None
    return "".join(f"{imports[name]}\n" for name in missing) + "\n" * bool(missing) + program


def candidates(
    found: Sequence[Snippet],
    api: Sequence[Symbol],
    checker: ApiChecker,
    modules: Sequence[str],
    first: Collection[str],
) -> Iterator[Candidate]:
    """Those on `first` before the others, and within each a turn for every page, so that they are spread."""
    by_name = {name: symbol for symbol in api for name in (*symbol.aliases, symbol.name)}
    commonness = Counter(word for snippet in found for word in set(_words(snippet.own_code)))
    tries = Counter[str]()

    def among(these: Sequence[Snippet]) -> Iterator[Candidate]:
        for snippet in _spread(these):
            findings, words = checker.check(snippet.program, modules=modules), _words(snippet.own_code)
            used = [by_name[name] for name in findings.used if name in by_name and last_name(name) in words]
            if used and not findings.misuses:
                symbol = max(used, key=lambda symbol: _fit(symbol, snippet, first, commonness))
                tries[symbol.name] += 1
                if tries[symbol.name] <= _TRIES_A_SYMBOL:
                    named = last_name(symbol.name) in _words(f"{snippet.heading} {snippet.prose}")
                    others = {other.name for other in used if other != symbol and not named}
                    yield Candidate(snippet, symbol, tuple(sorted(others)))

    fresh = {last_name(name) for name in first}
    likely = list(among([snippet for snippet in found if not fresh.isdisjoint(_words(snippet.own_code))]))
    yield from sorted(likely, key=lambda candidate: candidate.symbol.name not in first)
    yield from among([snippet for snippet in found if fresh.isdisjoint(_words(snippet.own_code))])


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def _fit(
    symbol: Symbol, snippet: Snippet, first: Collection[str], commonness: Counter[str]
) -> tuple[int, ...]:
    """An example is about what its heading or its prose names, or else about what is rare in it."""
    name = last_name(symbol.name)
    heading, prose = (_words(text) for text in (snippet.heading, snippet.prose))
    return heading[-1:] == [name], symbol.name in first, name in heading, name in prose, -commonness[name]


def _spread(found: Sequence[Snippet]) -> list[Snippet]:
    groups = defaultdict(list)
    for snippet in found:
        owner = snippet.heading.rpartition(".")[0] if snippet.heading.startswith("`") else ""
        groups[snippet.page.path, owner].append(snippet)
    return [snippet for turn in zip_longest(*map(_strided, groups.values())) for snippet in turn if snippet]


def _strided(found: Sequence[Snippet]) -> list[Snippet]:
    """In an order whose every beginning covers the whole page."""
    return [found[index] for index in sorted(range(len(found)), key=lambda index: f"{index:016b}"[::-1])]


def changed_since(old: Sequence[Symbol], new: Sequence[Symbol]) -> set[str]:
    """What was added, moved or given another signature."""
    signatures = {name: symbol.signature for symbol in old for name in (symbol.name, *symbol.aliases)}
    return {symbol.name for symbol in new if signatures.get(symbol.name) != symbol.signature}
