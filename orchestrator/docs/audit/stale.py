"""Find the examples that use missing or deprecated API, and those that could not be checked."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from typing import Literal

from contexts.corpus.changelog import is_about_old_versions
from contexts.corpus.examples.blocks import Example
from contexts.corpus.pages import Corpus, Page
from orchestrator.docs.audit.checked_page import CheckedPage
from orchestrator.docs.audit.stale_python import PythonExamples
from orchestrator.docs.audit.stale_typescript import TypeScriptExamples
from orchestrator.ecosystems.api import ApiChecker, Symbol
from orchestrator.report.console import progress

Language = PythonExamples | TypeScriptExamples
LANGUAGES: dict[str, type[Language]] = {"pypi": PythonExamples, "npm": TypeScriptExamples}
Reason = Literal["unresolved", "not_valid", "excused"]

_BLOCK_MEANT_TO_FAIL = re.compile(r"^\s*// @(errors:|noErrors)", re.M)
_LINE_MEANT_TO_FAIL = re.compile(r"@ts-expect-error|@ts-ignore")


@dataclass(frozen=True)
class Place:
    page: str
    line: int
    """The line to edit in `file`. For a page converted from HTML, the line in the page."""
    file: str


@dataclass(frozen=True)
class Stale(Place):
    symbol: str
    nearest: str | None
    language: str
    """Of the block."""

    @property
    def holder(self) -> str:
        """`a.B` of `a.B.c`, and `a.b` of `a.b(c=)`."""
        return self.symbol.removesuffix("=)").removesuffix(self.name)[:-1]

    @property
    def name(self) -> str:
        return re.split(r"[.(]", self.symbol.removesuffix("=)"))[-1]


@dataclass(frozen=True)
class Sighting:
    """How the check came upon a stale use."""

    example: Example
    line: int
    """In the page."""
    kind: str
    """That of the `Misuse`."""


@dataclass(frozen=True)
class Deprecated(Place):
    symbol: str
    message: str


@dataclass(frozen=True)
class StaleOverride(Place):
    symbol: str
    """The library's method that the example overrides."""
    expected: str
    shown: str
    """The parameters of that method, and of the example's."""


@dataclass(frozen=True)
class NotChecked(Place):
    reason: Reason
    names: tuple[str, ...]
    """Those that may be the library's, and could not be resolved."""


@dataclass
class StaticCheck:
    checked: int = 0
    stale: dict[Stale, Sighting] = field(default_factory=dict)
    deprecated: list[Deprecated] = field(default_factory=list)
    overrides: list[StaleOverride] = field(default_factory=list)
    not_checked: list[NotChecked] = field(default_factory=list)


def place_of(page: Page, line: int) -> tuple[str, int, str]:
    """Return the fields of a `Place` for a line of the page's text."""
    file, number = page.origin(line)
    return page.path, number or line, file


def check_examples(
    corpus: Corpus,
    checker: ApiChecker,
    language: Language,
    api: Sequence[Symbol],
    setup_of: Callable[[Page], str] = lambda page: page.setup,
) -> StaticCheck:
    pages = [page for page in corpus.pages if language.examples_in(page.text)]
    checked = []
    with progress("Checking the examples of pages", len(pages)) as advance:
        for page in pages:
            checked.append(language.check(page, setup_of(page), checker))
            advance(1)
    judge = _Judge(api, {_last(name) for one in checked for name in one.findings.used})
    for page, one in zip(pages, checked, strict=True):
        for example in one.examples:
            judge.add(page, one, example)
    return judge.result


class _Judge:
    """Decides what the checker's results say about each example."""

    def __init__(self, api: Sequence[Symbol], used: set[str]) -> None:
        self.result, self._used = StaticCheck(), used
        self._classes = defaultdict[str, set[str]](set)
        for one in (one for one in api if one.kind in ("method", "property")):
            self._classes[_last(one.name)].add(_last(one.name.rpartition(".")[0]))
        names = used | {_last(name) for one in api for name in (one.name, *one.aliases)}
        # At this cutoff, two swapped letters in a name of four are still alike.
        self._alike = cache(lambda name: [name] if name in names else get_close_matches(name, names, 3, 0.75))

    def add(self, page: Page, checked: CheckedPage, example: Example) -> None:
        lines, found = ["", *example.code.split("\n")], checked.findings
        own = {
            example.line + index
            for index in range(example.code.count("\n"))
            if not _LINE_MEANT_TO_FAIL.search(lines[index])
        }
        unresolved = {
            name for _, at, name in found.unresolved if at in own and self._may_be_api(name, example)
        }
        stale = {}
        for misuse in (misuse for misuse in found.misuses if misuse.line in own):
            name = _last(misuse.symbol)
            if misuse.kind == "attribute" and self._is_loose(checked, example, misuse.symbol):
                unresolved.add(name)
            else:
                unresolved = {one for one in unresolved if _last(one) != name}
                use = Stale(*place_of(page, misuse.line), misuse.symbol, misuse.nearest, example.language)
                stale[use] = Sighting(example, misuse.line, misuse.kind)
        overrides = [
            StaleOverride(*place_of(page, at), *rest) for at, *rest in checked.overrides if at in own
        ]
        deprecated = [
            Deprecated(*place_of(page, use.line), use.symbol or "this", use.message)
            for use in found.deprecations
            if use.line in own and not _says_deprecated(page, _last(str(use.symbol)))
        ]
        reason: Reason | None = (
            "not_valid" if example in checked.invalid else "unresolved" if unresolved else None
        )
        is_wrong = stale or overrides or deprecated
        if is_wrong and (
            _BLOCK_MEANT_TO_FAIL.search(example.code) or is_about_old_versions(page, example.line)
        ):
            reason = "excused"
        else:
            self.result.stale |= stale
            self.result.overrides += overrides
            self.result.deprecated += deprecated
        if reason:
            self.result.not_checked.append(
                NotChecked(*place_of(page, example.line), reason, tuple(sorted(unresolved)))
            )
        else:
            self.result.checked += 1

    def _is_loose(self, checked: CheckedPage, example: Example, symbol: str) -> bool:
        """Whether another class of the library has the member, and its holder may be of that class.

        `graph` may be a builder in one block and what it builds in the next, and an attribute such as
        `db.storage` may hold a wrapper that forwards to the declared class. Likewise, a class that an
        earlier block defines stands for the reader's own, which may have other fields.
        """
        owner, _, member = symbol.rpartition(".")
        earlier = "\n".join(one.code for one in checked.examples if one.line < example.line)
        for holder in re.findall(rf"(\w+)\.{re.escape(member)}\b(?!\()", example.code):
            if f"class {holder}(" in earlier and f"class {holder}(" not in example.code:
                return True
        if member not in self._used and not self._classes[member] - {_last(owner)}:
            return False
        for dot, holder in re.findall(rf"(\.?)([a-z_]\w*)\.{re.escape(member)}\b", example.code):
            assignment = re.compile(rf"^\s*(?:(?:const|let|var) )?{holder}\s*=", re.M)
            if dot or (assignment.search(earlier) and not assignment.search(example.code)):
                return True
        return False

    def _may_be_api(self, name: str, example: Example) -> bool:
        """Whether an unresolved name is spelt like one of the library's, or has a method called on it."""
        word = re.escape(name)
        is_used = name[0].isupper() or re.search(rf"[.@]{word}(?![\w$])|{word}[(<.]", example.code)
        is_receiver = re.search(rf"(?<![\w$.]){word}\s*\.[\w$.]+[(<]|@{word}\.", example.code)
        is_alike = is_used and any(one[0].isupper() == name[0].isupper() for one in self._alike(name))
        return "." in name or name.endswith("=") or bool(is_receiver or is_alike)


def _last(symbol: str) -> str:
    return symbol.rpartition(".")[2]


def _says_deprecated(page: Page, name: str) -> bool:
    """Whether the page calls the name deprecated: in one paragraph, or under a heading that has the name."""
    return any(re.search(rf"(?<![\w$]){re.escape(name)}(?![\w$])", one) for one in _deprecation_notices(page))


def _deprecation_notices(page: Page) -> Iterator[str]:
    heading = page.title
    for paragraph in page.text.split("\n\n"):
        heading = (re.findall(r"^#+ .*", paragraph, re.M) or [heading])[-1]
        if re.search("deprecat", paragraph, re.I):
            yield f"{heading}\n{paragraph}"
