"""Tell missing API that is proved from API that may exist although the check did not find it.

The check is sure of what an example takes straight from an import. Anything else rests on an inferred type,
which a metaclass, a plug-in or incomplete declarations can make wrong. That needs more evidence: the
name is close to a real one and is nowhere in the installed code, and the examples do not define it.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

from contexts.corpus.changelog import may_be_about_old_versions
from contexts.corpus.examples.blocks import fenced_lines
from contexts.corpus.pages import Corpus, Page
from contexts.library import Library
from orchestrator.docs.audit.stale import Language, Sighting, Stale
from orchestrator.ecosystems.api import ApiChecker

_MOST_MISSING = 2
"""If one object lacks more names than this, it is more likely misread than the docs are wrong."""
_ANNOUNCED = re.compile(r"(#|//).*error|^Traceback", re.I | re.M)
_NOTICE = re.compile(
    r"deprecated|(is|was|were|been)\W+removed|no longer|anymore|(older|legacy) version", re.I
)
_MAKES_NAMES = re.compile(r"^def __getattr__|sys\.modules\[__name__\]", re.M)
_IN_CODE = rb"^(?![ \t]*(?://|/?\*|# )).*?(?<![\w$])%b(?![\w$])"
"""Matches a word on a line that is no comment."""


class Doubts:
    def __init__(
        self,
        stale: Mapping[Stale, Sighting],
        corpus: Corpus,
        language: Language,
        library: Library,
        checker: ApiChecker,
    ) -> None:
        self._stale, self._corpus, self._language, self._library = stale, corpus, language, library
        self._missing = defaultdict[str, set[str]](set)
        for one in stale:
            self._missing[one.holder].add(one.name)
        self._exports = cache(lambda module: checker.exports(module, library.modules))

    def about(self, use: Stale) -> str:
        """Return the reason to doubt a finding, or an empty text if it is proved."""
        seen, language = self._stale[use], self._language
        page = self._corpus.by_path[use.page]
        nearby = page.text.split("\n")[max(seen.line - 2, 0) : seen.line + 1]
        if _ANNOUNCED.search("\n".join(nearby)):
            return "the example may show that on purpose"
        if may_be_about_old_versions(page, seen.line) or _has_notice(page, seen.line, use.name):
            return "the page may be about another version"
        if seen.kind != "keyword" and re.search(rf"\b(class|def) {re.escape(use.name)}\b", page.text):
            return "the page defines it itself"
        is_own = any(
            re.match(rf"{re.escape(module)}($|[./(])", use.symbol) for module in self._library.modules
        )
        is_direct = is_own and self._is_direct(use, seen)
        source = self._source_of(use.holder)
        if source and _MAKES_NAMES.search(source) and not use.nearest:
            return f"{use.holder} makes names at run time"
        is_export = seen.kind in ("module", "name") or source is not None
        if is_direct and language.inspects_objects and (is_export or seen.kind == "keyword"):
            return ""
        if not is_export and (plug_in := self._plug_in(use.page)):
            return f"{plug_in} may add it"
        if not is_export and len(self._missing[use.holder]) > _MOST_MISSING:
            return f"{use.holder} lacks so many names that it may be of another type"
        is_refused = language.is_type_checked(seen.example)
        if is_direct and (language.inspects_objects or is_refused):
            return ""
        if is_direct and seen.kind == "name" and (exports := self._exports(use.holder)) is not None:
            return "only the types lack it" if use.name in exports else ""
        # The reader's compiler infers the same types, unless the check supplied a variable.
        is_refused &= self._variables.isdisjoint(language.outside_names(seen.example.code))
        # The last word of `package/part.js` is no name to look for.
        is_path = seen.kind == "module" and not language.inspects_objects
        if not is_refused and not is_path and use.name in self._installed:
            return "the installed code has that name"
        if seen.kind != "module" and self._has_another_role(use.name, seen):
            return "the examples may define it themselves"
        if not (is_refused or is_export or use.nearest):
            return "the type of its holder was only inferred"
        return "" if is_own else "it belongs to another package"

    def _source_of(self, module: str) -> str | None:
        """Return the text of a Python module. None if the dotted name is not that of one."""
        path = self._library.site_packages.joinpath(*module.split("."))
        file = next((one for one in (path / "__init__.py", Path(f"{path}.py")) if one.is_file()), None)
        return file.read_text("utf-8", "replace") if file else None

    def _is_direct(self, use: Stale, seen: Sighting) -> bool:
        """Whether the example reaches it from a name that its page imports, through no call or variable."""
        code, language = seen.example.code, self._language
        line = code.split("\n")[seen.line - seen.example.line]
        if seen.kind == "module" or (seen.kind == "name" and f".{use.name}" not in line):
            return True
        imported = set(self._library.modules if language.inspects_objects else ())
        imported.update(*map(language.imported_names, self._codes[use.page]))
        imported.difference_update(*map(language.assigned_names, self._codes[use.page]))
        last = f"{use.holder.rpartition('.')[2]}(" if seen.kind == "keyword" else use.name
        paths = re.findall(rf"(?<![\w$.])((?:[\w$]+\.)*{re.escape(last)})", code)
        return bool(paths) and imported.issuperset(re.split(r"[.(]", path)[0] for path in paths)

    def _plug_in(self, page: str) -> str:
        """Return a package that the page imports, that is not installed, and is named after the library."""
        modules = sorted(module for code in self._codes[page] for module in self._language.imported(code))
        absent = self._language.not_installed(modules, self._corpus, self._library)
        family = re.findall(r"[^\W_]+", self._library.modules[0].lower())[0]
        return next((one for one in absent if family in one), "")

    def _has_another_role(self, name: str, seen: Sighting) -> bool:
        """Whether any example has a member's name without a dot, or an option's name without a value."""
        word = rf"(?<![\w$]){re.escape(name)}(?![\w$])"
        other = re.compile(rf"{word}(?!\s*[=:])" if seen.kind == "keyword" else rf"(?<![./-]){word}")
        return any(other.search(code) for codes in self._codes.values() for code in codes)

    @cached_property
    def _codes(self) -> dict[str, list[str]]:
        """The code of each page's examples."""
        examples_in = self._language.examples_in
        return {page.path: [one.code for one in examples_in(page.text)] for page in self._corpus.pages}

    @cached_property
    def _variables(self) -> set[str]:
        """The names that any example assigns."""
        codes = (code for page in self._codes.values() for code in page)
        return {name for code in codes for name in self._language.assigned_names(code)}

    @cached_property
    def _installed(self) -> set[str]:
        """The missing names that are a word in the code of any installed package, compiled or not."""
        names = {one.name for one in self._stale}
        left = {name: re.compile(_IN_CODE % re.escape(name.encode()), re.M) for name in names}
        for file in self._library.site_packages.rglob("*"):
            if not left:
                break
            if file.suffix in self._language.code_suffixes and file.is_file():
                content = file.read_bytes()
                found = {name for name in left if name.encode() in content and left[name].search(content)}
                left = {name: word for name, word in left.items() if name not in found}
        return names - left.keys()


def _has_notice(page: Page, line: int, name: str) -> bool:
    """Whether the page says that something is gone: beside the name, at its top, or in the line's section."""
    lines = page.text.split("\n")
    code = fenced_lines(lines)
    headings = [at for at, text in enumerate(lines) if text.startswith("##") and at not in code]
    top = min(headings, default=len(lines))
    section = max((at for at in headings if at < line), default=0)
    notices = ((at, text) for at, text in enumerate(lines) if _NOTICE.search(text))
    return any(at < min(top, line) or section <= at < line or name in text for at, text in notices)
