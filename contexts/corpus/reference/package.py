"""Build a corpus from an installed package's README, public signatures and docstrings."""

import re
import textwrap
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from itertools import pairwise
from pathlib import Path

import griffe

from contexts.corpus.addresses import page_path
from contexts.corpus.examples.blocks import fenced_lines
from contexts.corpus.examples.javascript import Import, package_of
from contexts.corpus.lines import Line, source_lines
from contexts.corpus.markup.markdown import page_of
from contexts.corpus.markup.rst import Rst
from contexts.corpus.pages import Corpus, Page
from contexts.corpus.reference.api import Api
from contexts.corpus.reference.declarations import declaration_files, declaration_sections, exported_names
from contexts.library import Library

_PAGE_CHARACTERS = 24_000
_SHORTEST_PAGE = 200
_NOT_API = re.compile(r"_.*|tests?|test_.*|conftest|vendor(ed)?|setup|docs|examples")


def read_package(library: Library, source: str) -> Corpus:
    if library.ecosystem == "npm":
        return _read_npm_package(library, source)
    installed = next(iter(distributions(name=library.name, path=[str(library.site_packages)])), None)
    api = Api([library.site_packages])
    found = [module for name in library.modules if (module := api.find(name))]
    found = found or [module for name in _import_names(installed) if (module := api.find(name))]
    modules = [module for top in found for module in public_modules(top)]
    taken: set[str] = set()
    pages = list(_readme(installed, library, taken))
    homes = _documenting_modules(api, modules)
    for module in modules:
        pages += _module_pages(api, module, homes, taken)
    warnings = () if modules else (f"{library.name} has no Python source or stubs to take signatures from",)
    return Corpus(title=library.name, source=source, pages=tuple(pages), warnings=warnings)


def _read_npm_package(library: Library, source: str) -> Corpus:
    root, taken = library.site_packages.resolve(), set[str]()
    pages: list[Page] = []
    for readme in sorted((root / library.name).glob("[Rr][Ee][Aa][Dd][Mm][Ee].[Mm][Dd]")):
        lines = source_lines(readme.read_text("utf-8-sig", errors="replace"), readme.name)
        pages += _readme_pages(lines, library, taken)
    packages = dict.fromkeys(map(package_of, (library.name, *library.modules)))
    modules = {module: files for name in packages for module, files in declaration_files(root, name).items()}
    major = re.match(r"\d*", library.version)
    for module, files in modules.items():
        # A path such as `zod/v3` is an earlier version's API, which the package ships for old programs.
        if (own := re.search(r"/v(\d+)(/|$)", module)) and major and int(own[1]) < int(major[0] or 0):
            continue
        imports = {name: Import(module, name) for file in files[:1] for name in exported_names(file)}
        paths = {file: file.relative_to(root).as_posix() for file in files}
        parts = [part for file in files for part in declaration_sections(file, paths[file], imports)]
        for page in _titled_pages(module, tuple(module.split("/")), parts, taken):
            names = dict.fromkeys(re.findall(r"^## `(.+)`$", page.text, re.M))
            about = textwrap.shorten(", ".join(names), 300, placeholder=" ...")
            pages.append(page.model_copy(update={"section": module, "description": about}))
    lack = f"{library.name} has no .d.ts files. If @types has them, add that package to the requirements"
    return Corpus(title=library.name, source=source, pages=tuple(pages), warnings=() if modules else (lack,))


def _import_names(installed: Distribution | None) -> list[str]:
    files = [file for file in (installed and installed.files) or () if file.suffix in (".py", ".pyi")]
    names = {Path(file.parts[0]).stem for file in files}
    return sorted(name for name in names if name.isidentifier() and not _NOT_API.fullmatch(name))


def _readme(installed: Distribution | None, library: Library, taken: set[str]) -> Iterator[Page]:
    about = installed.metadata.json if installed else {}
    text = str(about.get("description", "")).strip()
    if text and text != "UNKNOWN":
        lines = source_lines(text + "\n", "README", None)
        if "markdown" not in str(about.get("description_content_type")):
            lines = Rst().convert(lines)
        yield from _readme_pages(lines, library, taken)


def _readme_pages(lines: list[Line], library: Library, taken: set[str]) -> Iterator[Page]:
    """Split at headings, because some READMEs carry the whole changelog."""
    code = fenced_lines([line.text for line in lines])
    starts = [index for index, line in enumerate(lines) if line.text.startswith("#") and index not in code]
    for part in _packed([lines[start:end] for start, end in pairwise([0, *starts, len(lines)])]):
        yield page_of(part, page_path(("README",), taken), lines[0].file, f"{library.name} README")


def public_modules(module: griffe.Object) -> Iterator[griffe.Object]:
    yield module
    for name, member in sorted(module.members.items()):
        if isinstance(member, griffe.Module) and not _NOT_API.fullmatch(name):
            yield from public_modules(member)


def _documenting_modules(api: Api, modules: list[griffe.Object]) -> dict[tuple[str, str], str]:
    """The module to document each object in: the shortest import, and among those where it is defined."""
    best: dict[tuple[str, str], tuple[int, bool, str]] = {}
    for module in modules:
        for name, item in api.exported(module):
            rank = module.path.count("."), not item.path.startswith(f"{module.path}."), module.path
            best[item.path, name] = min(best.get((item.path, name), rank), rank)
    return {key: rank[2] for key, rank in best.items()}


def _module_pages(
    api: Api, module: griffe.Object, homes: dict[tuple[str, str], str], taken: set[str]
) -> Iterator[Page]:
    """One page for a module. A class that would crowd it gets its own."""
    sections = [introduction] if (introduction := api.docstring(module, 1)) else []
    large = {}
    for name, item in api.exported(module):
        if homes[item.path, name] == module.path:
            path = f"{module.path}.{name}"
            members = api.members(item, path, 3) if item.is_class else ()
            parts = [api.section(item, path, 2), *members]
            if sum(map(_size, parts)) > _PAGE_CHARACTERS // 3:
                large[path] = parts
            else:
                sections.append([line for part in parts for line in part])
    if sections == [introduction] and _size(introduction) < _SHORTEST_PAGE:
        sections = []
    for path, parts in {module.path: sections, **large}.items():
        for page in _titled_pages(path, tuple(path.split(".")), parts, taken):
            yield page.model_copy(update={"section": ".".join(module.path.split(".")[:2])})


def _titled_pages(
    name: str, path: tuple[str, ...], parts: list[list[Line]], taken: set[str]
) -> Iterator[Page]:
    for number, lines in enumerate(_packed(parts), 1):
        title = name if number == 1 else f"{name} (part {number})"
        heading = [lines[0].with_text(f"# {title}"), lines[0].with_text("")]
        yield page_of([*heading, *lines], page_path(path, taken), lines[0].file, title)


def _size(lines: list[Line]) -> int:
    return sum(len(line.text) + 1 for line in lines)


def _packed(sections: list[list[Line]]) -> Iterator[list[Line]]:
    page: list[Line] = []
    for section in sections:
        if page and _size(page) + _size(section) > _PAGE_CHARACTERS:
            yield page
            page = []
        page += section
    if page:
        yield page
