"""Expand the include and API directives of Sphinx, MkDocs and MDX in a docs page."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import yaml

from contexts.corpus import limits
from contexts.corpus.examples.blocks import fenced_lines, fences
from contexts.corpus.lines import Line, block_end, dedented, fenced, indent_of, indented, text_of
from contexts.corpus.markup.markdown import front_matter
from contexts.corpus.markup.rst import Directive, Rst, directive_from, is_standard, myst_inline
from contexts.corpus.project import Project
from contexts.corpus.sites.excerpts import line_ranges, snippet_excerpt, sphinx_excerpt, vitepress_excerpt
from contexts.errors import ContextError
from contexts.library import Library

if TYPE_CHECKING:
    from contexts.corpus.reference.api import Api

_SNIPPET = re.compile(r"""\s*-+8<-+(?:\s+(["'])(.+)\1)?\s*$""")
_INCLUDE = re.compile(
    r"""\s*(?:\{!>?\s*(\S+?)\s*!\}|\{%-?\s*include(?:-markdown)?\s+["']([^"']+)["'](.*)%\})\s*$"""
)
_CODE_INCLUDE = re.compile(r"\s*(?:\{\*\s+(\S+)(.*)\*\}|<<<\s+(@?[\w./-]+\.\w+)(.*))\s*$")
_VITEPRESS_INCLUDE = re.compile(r"\s*<!--\s*@include:\s*(.+?)(?:#([\w-]+))?(?:\{(\d*,\d*)\})?\s*-->\s*$")
_MYST_TARGET = re.compile(r"\([\w.:-]+\)=\s*$")
_MKDOCSTRINGS = re.compile(r"\s*(?:#{1,6} *)?::: +([A-Za-z_][\w.]*)\s*$")
_CONTAINERS = {"tip", "info", "note", "warning", "danger", "details", "caution", "important", "raw", "tabs"}
_MDX_IMPORT = re.compile(r"""import\s+(\w+)\s+from\s+["'](?:!!raw-loader!(.+?)|(.+?\.mdx?))["']""")
_MDX_USE = re.compile(
    r"\s*(?:<CodeBlock[^>]*>\s*\{(\w+)\}\s*</CodeBlock>|<(\w+)(?:\s[^<>]*)?(?:/>|>\s*</\2>)|\{(\w+)\})\s*"
)
_AUTODOC = re.compile(
    r"auto(module|class|function|method|attribute|data|exception|decorator|property|summary)"
)
_LANGUAGES = {".py": "python", ".pyi": "python", ".md": "markdown", ".yml": "yaml", ".txt": "text"}
_MOST_INCLUDED_LINES = 200_000


class Directives:
    """For the pages of one folder. What cannot be resolved stays as written, and is named in `warnings`."""

    def __init__(self, project: Project, library: Library | None, *, myst: bool = False) -> None:
        """With `myst`, every fence that has a name in braces is a directive. Quarto's are code."""
        self.warnings: list[str] = []
        self._is_myst = myst
        self._unknown: dict[str, list[Line]] = {}
        self._project = project
        self._library = library
        self._open: list[Line] = []
        self._included = 0
        self._module = ""

    def page(self, lines: list[Line], suffix: str) -> list[Line]:
        self._included, self._module = 0, ""
        return Rst(self._sphinx).convert(lines) if suffix == ".rst" else self._markdown(lines)

    def unknown(self) -> list[str]:
        """A warning for each directive of a Sphinx extension."""
        return [
            f'{uses[0].file}:{uses[0].number}: "{name}" ({len(uses)} in all) is read as it is written, '
            "without what its Sphinx extension makes of it"
            for name, uses in self._unknown.items()
        ]

    def _attempt(self, at: Line, target: str, resolve: Callable[[], list[Line]]) -> list[Line] | None:
        try:
            if at in self._open or len(self._open) >= limits.INCLUDE_DEPTH:
                raise ContextError(f"includes go in a circle, or deeper than {limits.INCLUDE_DEPTH}")
            if self._included > _MOST_INCLUDED_LINES:
                raise ContextError(f"the page already includes {_MOST_INCLUDED_LINES:,} lines")
            self._open.append(at)
            try:
                lines = resolve()
            finally:
                self._open.pop()
        except ContextError as error:
            place = f"{at.file}:{at.number}" if at.number else at.file
            self.warnings.append(f'{place}: "{target}" is not included: {error}')
            self._included += 100
            return None
        self._included += len(lines) + 1
        return lines

    def _markdown(self, lines: list[Line]) -> list[Line]:
        texts = [line.text for line in lines]
        code = fenced_lines(texts)
        myst = {
            fence.opening: fence for fence in fences(texts, admonitions=True) if fence.info.startswith("{")
        }
        imports = {
            m[1]: m for i, text in enumerate(texts) if i not in code and (m := _MDX_IMPORT.match(text))
        }
        made: list[Line] = []
        index = 0
        while index < len(lines):
            line, end = lines[index], index + 1
            if fence := myst.get(index):
                resolved = self._myst(fence.info, lines[end : fence.closing], line)
                end = end if resolved is None else fence.closing + 1
            elif snippet := _SNIPPET.match(line.text):
                if not snippet[2]:
                    end = next((i + 1 for i in range(end, len(lines)) if _SNIPPET.match(texts[i])), end)
                resolved = self._snippets(
                    [line.with_text(snippet[2])] if snippet[2] else lines[index + 1 : end - 1]
                )
            elif (
                index not in code
                and (found := _MKDOCSTRINGS.match(line.text))
                and found[1] not in _CONTAINERS
            ):
                end = block_end(lines, end, indent_of(line.text))
                resolved = self._mkdocstrings(found[1], lines[index + 1 : end], line)
            else:
                resolved = self._one_line(line, imports, in_code=index in code)
            if resolved is None and self._is_myst and index not in code and end == index + 1:
                made += [] if _MYST_TARGET.match(line.text) else [line.with_text(myst_inline(line.text))]
            else:
                made += (
                    lines[index:end] if resolved is None else indented(resolved, " " * indent_of(line.text))
                )
            index = end
        return made

    def _snippets(self, entries: Sequence[Line]) -> list[Line] | None:
        def snippet(entry: Line) -> list[Line] | None:
            target, _, selection = entry.text.strip().partition(":")
            return self._attempt(
                entry,
                entry.text.strip(),
                lambda: self._markdown(snippet_excerpt(self._project.included(target, entry), selection)),
            )

        parts = [snippet(entry) for entry in entries if entry.text.strip()[:1] not in ("", ";")]
        return [line for part in parts for line in part or ()] if any(parts) else None

    def _one_line(self, line: Line, imports: dict[str, re.Match[str]], *, in_code: bool) -> list[Line] | None:
        if (found := _INCLUDE.match(line.text)) and not (in_code and found[2] and found[2].endswith(".html")):
            marks = dict(re.findall(r"""(start|end)=["'](.*?)["']""", found[3] or ""))
            options = {
                {"start": "start-after", "end": "end-before"}[key]: mark for key, mark in marks.items()
            }
            return self._sphinx(
                Directive("include", found[1] or found[2], options, [], line), as_markdown=True
            )
        if found := _VITEPRESS_INCLUDE.match(line.text):
            return self._attempt(line, found[1], partial(self._vitepress, found, line, in_code=in_code))
        if in_code:
            return None
        if found := _CODE_INCLUDE.match(line.text):
            target, ranges = found[1] or found[3], re.search(r"ln\[([\d:,]+)\]", found[2] or "")
            region = re.match(r"#([\w-]+)", found[4] or "")
            chosen = region and region[1], ranges[1] if ranges else "1:"
            return self._attempt(line, target, lambda: self._code(target, *chosen, line))
        used = _MDX_USE.fullmatch(line.text)
        if used and (source := imports.get(used[1] or used[2] or used[3])):
            name = "literalinclude" if source[2] else "include"
            return self._sphinx(Directive(name, source[2] or source[3], {}, [], line), as_markdown=True)
        for name in sorted(imports.keys() & re.findall(r"[<{](\w+)", line.text)):
            self.warnings.append(
                f'{line.file}:{line.number}: "{name}" is not included: it is not alone on its line'
            )
        return None

    def _code(self, target: str, region: str | None, ranges: str, at: Line) -> list[Line]:
        lines = vitepress_excerpt(self._project.included(target, at), region)
        return fenced(line_ranges(lines, ranges, ":"), _language(target))

    def _vitepress(self, include: re.Match[str], at: Line, *, in_code: bool) -> list[Line]:
        lines = vitepress_excerpt(self._project.included(include[1], at), include[2], include[3])
        body = front_matter(text_of(lines))[1].count("\n") + 1
        return lines if in_code else self._markdown(lines[-body:])

    def _myst(self, info: str, body: list[Line], at: Line) -> list[Line] | None:
        name, _, argument = info[1:].partition("}")
        if name == "eval-rst":
            return Rst(self._sphinx, top_level=2).convert(dedented(body))
        marks = [index for index, line in enumerate(body) if line.text.strip() == "---"]
        if marks[:1] == [0] and len(marks) > 1:
            options = [line.with_text(f":{line.text}") for line in dedented(body[1 : marks[1]])]
            body = [*options, *dedented(body[marks[1] + 1 :])]
        directive = directive_from(name.removeprefix("py:"), argument, body, at)
        if not self._is_myst and not is_standard(directive.name):
            return self._sphinx(directive, as_markdown=True, note_unknown=False)
        return Rst(partial(self._sphinx, as_markdown=True)).directive(directive, self._markdown)

    def _sphinx(
        self, directive: Directive, *, as_markdown: bool = False, note_unknown: bool = True
    ) -> list[Line] | None:
        name, target, at = directive.name, directive.argument, directive.at
        if name in ("module", "currentmodule", "automodule"):
            self._module = target
        if name in ("include", "literalinclude", "mdinclude") and not target.startswith("<"):
            return self._attempt(at, target, lambda: self._include(directive, as_markdown))
        if name == "autosummary":
            names = [line for line in directive.body if line.text.strip()]
            # With `toctree` each name gets a page of its own, and with `recursive` each module below it too.
            own_pages, recursive = "toctree" in directive.options, "recursive" in directive.options

            def summarised(entry: Line) -> list[Line]:
                path = entry.text.strip(" ~")
                found = self._attempt(
                    entry, path, lambda: self._object(path, own_pages, submodules=recursive)
                )
                return found or [entry]

            parts = map(summarised, names)
            return [line for part in parts for line in part]
        if _AUTODOC.fullmatch(name):
            listed, inherited = directive.options.get("members"), "inherited-members" in directive.options
            members = re.findall(r"\w+", listed) if listed else listed is not None or inherited
            excluded = re.findall(r"\w+", directive.options.get("exclude-members", ""))
            path = target.partition("(")[0]
            found = self._attempt(
                at, target, lambda: self._object(path, members, excluded, inherited=inherited)
            )
            return found and [*found, *Rst(self._sphinx, top_level=3).convert(directive.body)]
        if re.fullmatch(r"auto\w+|doxygen\w+|click|argparse|program-output|command-output", name):
            self.warnings.append(f'{at.file}:{at.number}: "{name}" is not resolved: it needs a Sphinx build')
        elif note_unknown and not is_standard(name) and name != "include":
            self._unknown.setdefault(name, []).append(at)
        return None

    def _include(self, directive: Directive, as_markdown: bool) -> list[Line]:
        target, options = directive.argument, directive.options
        lines = sphinx_excerpt(self._project.included(target, directive.at), options)
        if directive.name == "literalinclude" or {"literal", "code"} & options.keys():
            return fenced(lines, options.get("language") or options.get("code") or _language(target))
        if target.endswith((".md", ".mdx")) or (as_markdown and not target.endswith(".rst")):
            return self._markdown(lines)
        return Rst(self._sphinx).convert(lines)

    def _mkdocstrings(self, target: str, body: list[Line], at: Line) -> list[Line] | None:
        submodules = bool(re.search(r"show_submodules: *true", text_of(body), re.I))
        listed = re.search(r"^( *):?members:(.*(?:\n\1(?: +|-).*)*)", text_of(body), re.M)
        try:
            chosen = yaml.safe_load(listed[2]) if listed else None
        except yaml.YAMLError:
            chosen = None
        members = chosen.split() if isinstance(chosen, str) else chosen
        wanted = members if isinstance(members, list) else members is not False
        inherited = bool(re.search(r"inherited_members: *true", text_of(body), re.I))
        return self._attempt(
            at, target, lambda: self._object(target, wanted, inherited=inherited, submodules=submodules)
        )

    def _object(
        self,
        target: str,
        members: list[str] | bool,
        excluded: Sequence[str] = (),
        *,
        inherited: bool = False,
        submodules: bool = False,
    ) -> list[Line]:
        from contexts.corpus.reference.package import public_modules

        def wanted(name: str) -> bool:
            return name not in excluded and (members is True or name in (members or ()))

        for path in [f"{self._module}.{target}", target] if self._module else [target]:
            if item := self._api.find(path):
                if inherited:
                    self._api.load_bases(item)
                chosen = self._api.members(item, path, 3, wanted, inherited=inherited or members is not True)
                below = list(public_modules(item))[1:] if submodules and item.is_module else []
                parts = [self._api.section(item, path, 2), *chosen]
                parts += [self._object(module.path, True, inherited=inherited) for module in below]
                return [line for part in parts for line in part]
        where = f" or in {self._library.name}" if self._library else "; name its package with --package"
        raise ContextError(f"it is not in the project's source{where}")

    @cached_property
    def _api(self) -> "Api":
        from contexts.corpus.reference.api import Api

        # The installed library comes first: it is the version that the scripts run against.
        installed: list[Path] = [self._library.site_packages] if self._library else []
        return Api([*installed, self._project.root / "src", self._project.root], self._project)


def _language(target: str) -> str:
    suffix = PurePosixPath(target).suffix
    return _LANGUAGES.get(suffix, suffix[1:])
