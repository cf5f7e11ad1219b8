"""Expand the include and API directives of Sphinx, MkDocs and MDX in a docs page."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import yaml

from contexts.corpus import limits
from contexts.corpus.examples.blocks import fenced_lines, fences, python_examples
from contexts.corpus.lines import Line, block_end, dedented, fenced, indent_of, indented, text_of
from contexts.corpus.markup.markdown import front_matter
from contexts.corpus.markup.rst import Directive, Rst, directive_from, is_standard, myst_inline
from contexts.corpus.pages import AS_WRITTEN
from contexts.corpus.project import Project
from contexts.corpus.sites.embeds import Embed, embeds, file_in
from contexts.corpus.sites.excerpts import (
    line_ranges,
    marked_excerpt,
    snippet_excerpt,
    sphinx_excerpt,
    vitepress_excerpt,
)
from contexts.corpus.sites.site import Site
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
_MKDOCSTRINGS = re.compile(r"\s*(?:#{1,6} *)?:::(?: +|(?=\w+\.))([A-Za-z_][\w.]*)\s*$")
_COLON_DIRECTIVE = re.compile(r"\s*(?:::+ ?\{?|:(?=[\w-]+\{)|/// |\[\[(?=auto))([A-Za-z][\w-]*)")
_CONTAINERS = re.compile(
    r"(?i)info|details|raw|success|example|question|quote|callout.*|steps|code-group|v-pre|caption|html"
)
_VARIABLE = re.compile(r"[^\s=] *(?<![=\\])\{\{ *([A-Za-z$][\w.]*)[^{}:]*\}\}")
"""A template's variable within a line of text."""
_AUTODOC = re.compile(
    r"auto(module|class|function|method|attribute|data|exception|decorator|property|summary)"
)
_LANGUAGES = {".py": "python", ".pyi": "python", ".md": "markdown", ".yml": "yaml", ".txt": "text"}
_TAG_IN_CODE = re.compile(r"\s*\{\{ ?[#<%] ?(\w*include\w*|readfile) .*\}\}\s*")
_IS_FILE = re.compile(r"[\w./-]+\.(py|ts|js|json|ya?ml|toml|sh|txt)")
_TEMPLATE_TOOLS = ("VitePress", "VuePress", "Jekyll or Hexo")
_DOCSTRINGS = "docstrings of"
_LONGEST_TAG = 200
_MOST_INCLUDED_LINES = 200_000
Gap = tuple[Line, str]
"""Where a page lacks something, and why."""


def messages(gaps: Sequence[Gap]) -> tuple[str, ...]:
    """Return a message for each gap. The docstrings that one directive lacks are one gap."""
    said: dict[str, str] = {}
    for at, why in gaps:
        message = f"{at.file}:{at.number}: {why}" if at.number else f"{at.file}: {why}"
        said.setdefault(why if why.startswith(_DOCSTRINGS) else message, message)
    return tuple(said.values())


class Directives:
    """For the pages of one folder. What cannot be expanded stays as written, and is listed in `gaps`."""

    def __init__(self, project: Project, library: Library | None, site: Site) -> None:
        # In MyST, every fence that has a name in braces is a directive. Quarto's are code.
        self._is_myst = site.tool in ("Sphinx", "Jupyter Book", "MyST")
        self._has_colon_directives = site.tool != "Quarto"  # there, colons only give text a style
        self._has_templates = self._is_myst or bool(site.plugins) or site.tool in _TEMPLATE_TOOLS
        self._defaults = site.api_options
        self._project = project
        self._library = library
        self._open: list[Line] = []
        self.start_page()

    def start_page(self) -> None:
        self.gaps: list[Gap] = []
        self.executed = 0
        """How many of its directives the build runs, to show their output."""
        self.setup = ""
        """The code that the page runs before its examples, and does not show."""
        self._included, self._module, self._class = 0, "", ""

    def page(self, lines: list[Line], suffix: str) -> list[Line]:
        return Rst(self._sphinx).convert(lines) if suffix == ".rst" else self._markdown(lines)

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
            self.gaps.append((at, f'"{target}" is not included: {error}'))
            self._included += 100
            return None
        self._included += len(lines) + 1
        return lines

    def _markdown(self, lines: list[Line]) -> list[Line]:
        if self._is_myst:  # it also writes a directive between colons
            lines = _with_backticks(lines)
        texts = [line.text for line in lines]
        code = fenced_lines(texts)
        myst = {
            fence.opening: fence for fence in fences(texts, admonitions=True) if fence.info.startswith("{")
        }
        filled = {
            fence.opening: (fence, named)
            for fence in fences(texts)
            if (named := file_in(fence.info.partition(" ")[2])) and "=" in fence.info
            if not "".join(texts[fence.opening + 1 : fence.closing]).strip()
        }
        tags = _tags_by_line(texts, code)
        made: list[Line] = []
        index = 0
        while index < len(lines):
            line, end = lines[index], index + 1
            if fence := myst.get(index):
                resolved = self._myst(fence.info, lines[end : fence.closing], line)
                end = end if resolved is None else fence.closing + 1
            elif index in filled:
                fence, named = filled[index]
                resolved = self._embedded(Embed(fence.info, 0, 0, *named, as_code=True), line)
                end = end if resolved is None else fence.closing + 1
            elif snippet := _SNIPPET.match(line.text):
                if not snippet[2]:
                    end = next((i + 1 for i in range(end, len(lines)) if _SNIPPET.match(texts[i])), end)
                resolved = self._snippets(
                    [line.with_text(snippet[2])] if snippet[2] else lines[index + 1 : end - 1]
                )
            elif (
                index not in code
                and self._has_colon_directives
                and (found := _MKDOCSTRINGS.match(line.text))
                and not _is_container(found[1])
            ):
                end = block_end(lines, end, indent_of(line.text))
                resolved = self._mkdocstrings(found[1], lines[index + 1 : end], line)
            elif (resolved := self._one_line(line, in_code=index in code)) is None and index in tags:
                resolved, end = self._with_tags(tags[index], lines, index, in_code=index in code)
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

    def _one_line(self, line: Line, *, in_code: bool) -> list[Line] | None:
        if (found := _INCLUDE.match(line.text)) and not (
            in_code and found[2] and self._is_shown(found[2], line)
        ):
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
            if re.fullmatch(r"\s*\{!.*\.\w.*\}\s*", line.text):
                self.gaps.append((line, f'"{line.text.strip()}" is not expanded: it needs a build'))
            return None
        if self._has_colon_directives and (found := _COLON_DIRECTIVE.match(line.text)):
            if not _is_container(found[1]):
                self.gaps.append((line, f'"{found[1]}" {AS_WRITTEN}, without what its plug-in makes of it'))
        elif self._has_templates and (found := _VARIABLE.search(re.sub(r"(`+).+?\1", "", line.text))):
            self.gaps.append((line, f'"{found[1]}" is not expanded: it needs a build'))
        if found := _CODE_INCLUDE.match(line.text):
            target, ranges = found[1] or found[3], re.search(r"ln\[([\d:,]+)\]", found[2] or "")
            region = re.match(r"#([\w-]+)", found[4] or "")
            chosen = region and region[1], ranges[1] if ranges else "1:"
            return self._attempt(line, target, lambda: self._code(target, *chosen, line))
        return None

    def _is_shown(self, target: str, at: Line) -> bool:
        """Whether an include within a code block is itself the example, as in a template engine's docs."""
        try:
            return target.endswith(".html") or not self._project.included(target, at)
        except ContextError:
            return True

    def _with_tags(
        self, tags: Sequence[Embed], lines: list[Line], index: int, *, in_code: bool
    ) -> tuple[list[Line] | None, int]:
        """Expand the tags that start on a line. Return what takes its place, and the index after them."""
        line, known = lines[index], {at for at, _ in self.gaps}
        if line in known:
            return None, index + 1
        shown = [self._embedded(tag, line, in_code=in_code) for tag in tags]
        if not all(shown):
            return None, index + 1
        text = text_of(lines[index : index + _LONGEST_TAG])
        end = index + text.count("\n", 0, tags[-1].end) + 1
        rest = text[: tags[0].start] + text[tags[-1].end :].partition("\n")[0]
        around = [line.with_text(rest.strip()), line.with_text("")] if rest.strip() else []
        return [*around, *(one for part in shown for one in part or ())], end

    def _embedded(self, embed: Embed, at: Line, *, in_code: bool = False) -> list[Line] | None:
        def resolve() -> list[Line]:
            lines = marked_excerpt(self._project.included(embed.file, at), embed.selection)
            if in_code:
                return lines
            if embed.as_code or not embed.file.endswith((".md", ".mdx", ".qmd")):
                return fenced(lines, _language(embed.file))
            return self._markdown(lines[-front_matter(text_of(lines))[1].count("\n") - 1 :])

        if embed.file:
            return self._attempt(at, embed.file, resolve)
        self.gaps.append((at, f'"{embed.name}" is not expanded: it needs a build'))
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
        self.executed += name in ("code-cell", "ipython", "jupyter-execute")
        if name in ("include", "literalinclude", "mdinclude") and not target.startswith("<"):
            return self._attempt(at, target, lambda: self._include(directive, as_markdown))
        if name == "testsetup" or (name in ("testcode", "doctest") and "hide" in directive.options):
            self.setup += "".join(
                one.code for one in python_examples(text_of(fenced(directive.body, "python")))
            )
            return []
        if name == "testoutput" and "hide" in directive.options:
            return []
        is_file = _IS_FILE.fullmatch(target) and not _AUTODOC.fullmatch(name)
        if (name == "plot" or not is_standard(name)) and not directive.body and note_unknown and is_file:
            return self._embedded(Embed(name, 0, 0, target), at)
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
            options = {
                key: one for key, one in self._defaults.items() if f"no-{key}" not in directive.options
            }
            options |= directive.options
            listed, inherited = options.get("members"), "inherited-members" in options
            members = re.findall(r"\w+", listed) if listed else listed is not None or inherited
            if (
                name == "autoclass"
                and options.get("class-doc-from") in ("both", "init")
                and members is not True
            ):
                members = ["__init__", *(members or ())]
            excluded = re.findall(r"\w+", options.get("exclude-members", ""))
            path = target.partition("(")[0]
            hidden = "|".join(
                "|".join(re.findall(r"\w+", options[key])) or names
                for key, names in (("special-members", "__.*"), ("private-members", "_[^_].*"))
                if key in options
            )
            found = self._attempt(
                at, target, lambda: self._object(path, members, excluded, inherited=inherited, hidden=hidden)
            )
            # A directive in its body names a member without the class.
            outer, self._class = self._class, path
            body = Rst(self._sphinx, top_level=3).convert(directive.body) if found else []
            self._class = outer
            return found and [*found, *body]
        if re.fullmatch(r"auto\w+|doxygen\w+|click|argparse|program-output|command-output", name):
            self.gaps.append((at, f'"{name}" is not resolved: it needs a Sphinx build'))
        elif note_unknown and not is_standard(name) and name != "include":
            framed = f"{AS_WRITTEN}, without what its Sphinx extension makes of it"
            self.gaps.append((at, f'"{name}" {framed if directive.body else "needs a Sphinx build"}'))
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
        submodules = self._is_on("show_submodules", body)
        listed = re.search(r"^( *):?members:(.*(?:\n\1(?: +|-).*)*)", text_of(body), re.M)
        try:
            chosen = yaml.safe_load(listed[2]) if listed else None
        except yaml.YAMLError:
            chosen = None
        members = chosen.split() if isinstance(chosen, str) else chosen
        wanted = members if isinstance(members, list) else members is not False
        inherited = self._is_on("inherited_members", body)
        hidden = "" if self._defaults.get("filters") or "filters:" in text_of(body) else "__.*"

        def resolve() -> list[Line]:
            lines = self._object(target, wanted, inherited=inherited, submodules=submodules, hidden=hidden)
            return self._markdown(lines) if "-8<-" in text_of(lines) else lines

        return self._attempt(at, target, resolve)

    def _is_on(self, option: str, body: list[Line]) -> bool:
        own = re.search(rf"{option}: *(\w+)", text_of(body))
        return (own[1] if own else self._defaults.get(option, "")).lower() == "true"

    def _object(
        self,
        target: str,
        members: list[str] | bool,
        excluded: Sequence[str] = (),
        *,
        inherited: bool = False,
        submodules: bool = False,
        hidden: str = "",
    ) -> list[Line]:
        from contexts.corpus.reference.package import public_modules

        def wanted(name: str) -> bool:
            return name not in excluded and (members is True or name in (members or ()))

        scopes = ((self._module, self._class), (self._class,), (self._module,), ())
        for path in (".".join((*scope, target)) for scope in scopes if all(scope)):
            if item := self._api.find(path):
                if inherited:
                    self._api.load_bases(item)
                chosen = self._api.members(
                    item, path, 3, wanted, inherited=inherited or members is not True, hidden=hidden
                )
                below = list(public_modules(item))[1:] if submodules and item.is_module else []
                parts = [self._api.section(item, path, 2), *chosen]
                if item.is_module and isinstance(members, list):  # a list may name what the module imports
                    others = sorted(set(map(str, members)) - dict(self._api.exported(item)).keys())
                    found = (f"{path}.{name}" for name in others if self._api.find(f"{path}.{name}"))
                    parts += [self._object(one, True, hidden=hidden) for one in found]
                why = f'{_DOCSTRINGS} "{target}" are compiled or made at run time'
                self.gaps += [(at, why) for at in self._api.take_unreadable()]
                parts += [
                    self._object(module.path, True, inherited=inherited, hidden=hidden) for module in below
                ]
                return [line for part in parts for line in part]
        where = f" or in {self._library.name}" if self._library else "; name its package with --package"
        raise ContextError(f"it is not in the project's source{where}")

    @cached_property
    def _api(self) -> "Api":
        from contexts.corpus.reference.api import Api

        # The installed library comes first: it is the version that the scripts run against.
        installed: list[Path] = [self._library.site_packages] if self._library else []
        return Api([*installed, self._project.root / "src", self._project.root], self._project, self._sphinx)


def _with_backticks(lines: list[Line]) -> list[Line]:
    """Turn each fence of colons into one of backticks, longer than those of the code within it."""
    code = fenced_lines([line.text for line in lines])
    return [
        line
        if index in code
        else line.with_text(re.sub(r"^( *)(:{3,})(?=\{|\s*$)", lambda m: m[1] + "``" * len(m[2]), line.text))
        for index, line in enumerate(lines)
    ]


def _tags_by_line(texts: Sequence[str], code: set[int]) -> dict[int, list[Embed]]:
    """Return the tags by the index of their first line, with positions from the start of that line."""
    # Some tools fill a code block from a tag that stands alone in it.
    visible = (
        "." * len(text) if i in code and not _TAG_IN_CODE.fullmatch(text) else text
        for i, text in enumerate(texts)
    )
    prose = re.sub(
        r"(?s)<!--.*?-->|\{% raw %\}.*?\{% endraw %\}|(?<![={`])(`+)[^`\n]+\1",
        lambda found: re.sub(".", " ", found[0]),
        "\n".join(visible),
    )
    tags: dict[int, list[Embed]] = {}
    for tag in embeds(prose):
        index, margin = prose.count("\n", 0, tag.start), prose.rfind("\n", 0, tag.start) + 1
        if tag.file or index not in code:
            tags.setdefault(index, []).append(replace(tag, start=tag.start - margin, end=tag.end - margin))
    return tags


def _is_container(name: str) -> bool:
    """Whether a directive only frames the text within it."""
    return bool(_CONTAINERS.fullmatch(name)) or is_standard(name.lower())


def _language(target: str) -> str:
    suffix = PurePosixPath(target).suffix
    return _LANGUAGES.get(suffix, suffix[1:])
