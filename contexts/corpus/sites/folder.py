"""Build a corpus from a local folder of docs sources or of built HTML."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from contexts.corpus import limits
from contexts.corpus.addresses import page_path, path_key, without_groups
from contexts.corpus.documents import Document
from contexts.corpus.examples.blocks import code_blocks
from contexts.corpus.lines import Line, source_lines, text_of
from contexts.corpus.markup.formats import PAGE_SUFFIXES, markdown_lines
from contexts.corpus.markup.markdown import front_matter, page_of, with_indented_code_fenced
from contexts.corpus.pages import Corpus, Difference, Page, Skipped
from contexts.corpus.project import Project
from contexts.corpus.selection import patterns
from contexts.corpus.sites import plugins
from contexts.corpus.sites.built import BuiltSite, built_folder
from contexts.corpus.sites.directives import Directives, Gap, messages
from contexts.corpus.sites.navigation import Item
from contexts.corpus.sites.site import Site, read_site
from contexts.corpus.sites.unbuilt import RUN_BY_THE_BUILD, foreseen
from contexts.errors import ContextError, NotAPage
from contexts.library import Library
from contexts.progress import Progress

_NEVER_DOCS = {"node_modules", "__pycache__", "site-packages", "_build", "_static", "_templates"}
_SITE_PARTS = {"_sources", "_modules", "_downloads"}
_BUILD_NAMES = {"site", "_site", "build", "dist", "public", "html", "out", "htmlcov", "_book"}
_NOT_A_PAGE = re.compile(
    r"(404|search|genindex.*|py-modindex)\.html|llms.*\.txt|(.*[-_])?(requirements|constraints).*\.txt"
    r"|(robots|license|cmakelists|.*wordlist)\.txt",
    re.I,
)
_OTHER_MARKUP = (".mdoc", ".svx", ".rmd", ".adoc", ".myst")
_HTML = (".html", ".htm")
_DRAFT = re.compile(
    r"""(---|\+\+\+)[ \t]*\n(?:(?!\1).*\n)*?"""
    r"""(draft *[:=] *["']?(true|yes)|published *[:=] *["']?(false|no))\b""",
    re.I,
)
"""In front matter of YAML or TOML."""


def read_folder(folder: Path, library: Library | None, progress: Progress) -> Corpus:
    skipped: list[Skipped] = []
    project, problems = Project.around(folder), []
    files = _without_built_copies(list(_page_files(folder, skipped, built_folder(project))), folder, skipped)
    try:
        site = read_site(project, files) if any(file.suffix not in _HTML for file in files) else Site()
        spec = patterns(site.unpublished)
        unpublished = {file for file in files if spec.match_file(project.name_of(file))}
    except ContextError as error:
        site, unpublished, problems = Site(), set(), [f"the site's navigation is not used: {error}"]
    reason = f"{site.tool or 'the site'} does not publish it"
    skipped += [Skipped(source=project.name_of(file), reason=reason) for file in sorted(unpublished)]
    if not site.items and (folder / "index.html") in files:
        site = replace(site, items=_linked_pages(project, folder / "index.html"))
    corpus = read_files([f for f in files if f not in unpublished], project, library, progress, skipped, site)
    return corpus.changed(warnings=(*problems, *corpus.warnings))


def _linked_pages(project: Project, home: Path) -> list[Item]:
    """A built site's first page links to the others in the order of its navigation."""
    from contexts.corpus.markup.html import link_targets

    try:
        targets = link_targets(project.read(home))
    except ContextError:
        return []
    return [Item(()), *(Item(path_key(target)) for target in targets)]


def read_files(
    files: list[Path],
    project: Project,
    library: Library | None,
    progress: Progress,
    skipped: list[Skipped],
    site: Site | None = None,
) -> Corpus:
    """With no `site`, the files are read alone, and are not compared with one."""
    alone, site = site is None, site or Site()
    project = replace(project, named_folders=tuple(site.included_from))
    directives = Directives(project, library, site)
    unfilled: dict[str, tuple[list[Line], list[Gap]]] = {}
    run_by_the_build = []
    pages: list[Page] = []
    taken: set[str] = set()
    size = 0
    with progress("Reading docs", len(files)) as advance:
        for file in files:
            name = project.name_of(file).encode(errors="replace").decode()
            directives.start_page()
            try:
                lines, title = _read(file, name, project, directives)
            except ContextError as error:
                skipped.append(
                    Skipped(source=name, reason=str(error), unreadable=not isinstance(error, NotAPage))
                )
            else:
                path = page_path(without_groups(Path(name).with_suffix("").parts), taken)
                page = page_of(lines, path, name, title)
                pages.append(page.model_copy(update={"setup": site.setup + directives.setup}))
                if directives.gaps:
                    unfilled[path] = lines, directives.gaps
                if count := directives.executed + (file.suffix == ".ipynb") * len(code_blocks(page.text)):
                    run_by_the_build.append(Difference(what=RUN_BY_THE_BUILD, source=name, count=count))
                size += len(pages[-1].text)
            limits.check_size(str(project.docs), size=size)
            advance(1)
    pages = _without_fragments(pages, site, skipped)
    built = BuiltSite(project, _written(pages))
    pages, differences = _with_gaps(pages, unfilled, built)
    if not alone and (sources := _written(pages)):
        differences += built.differences(sources, generates=bool(site.plugins)) if built.folder else ()
        if not built.folder or any(map(built.is_older_than, sources)):
            differences += [*foreseen(project, site, pages, skipped), *run_by_the_build]
    pages = _in_site_order(pages, site)
    command = f" with `{site.command}`" if site.command else ""
    build = f"Build the site{command} to fill gaps and see what differs, or name the built site as the docs"
    if built.folder:
        build = f"If the build is old, build again{command}. Or name {built.folder} as the docs"
    return Corpus(
        title=site.title or _title(project, pages),
        summary=site.summary,
        source=str(project.docs),
        pages=tuple(pages),
        skipped=tuple(skipped),
        warnings=tuple(dict.fromkeys(gap for one in pages for gap in one.gaps)),
        differences=tuple(differences),
        editions=tuple(site.defaults),
        build=build if differences or any(page.gaps for page in pages) else "",
    )


def _written(pages: list[Page]) -> list[Page]:
    return [page for page in pages if not page.source.endswith(_HTML)]


def _with_gaps(
    pages: list[Page], unfilled: dict[str, tuple[list[Line], list[Gap]]], built: BuiltSite
) -> tuple[list[Page], list[Difference]]:
    """Fill the pages' gaps from the build, and note on each page those that are left.

    A tag that most pages have in the same words, such as one for comments, is named once and is no gap.
    """
    counts = Counter(tag for _, gaps in unfilled.values() for tag in {at.text.strip() for at, _ in gaps})
    # A tag with an expression may show something else on each page.
    repeated = {
        tag for tag, n in counts.items() if n > max(4, len(pages) / 2) and not re.search(r"[ =]\{", tag)
    }
    made, raw = [], set[str]()
    for page in pages:
        lines, gaps = unfilled.get(page.path, ([], []))
        if not gaps:
            made.append(page)
            continue
        # What an include no longer finds was deleted, and the build would bring it back.
        gone = {at[1:] for at, why in gaps if re.search(r"not included: (no such file|it has no)", why)}
        lines, left = built.filled(page, lines, {at[1:] for at, _ in gaps} - gone)
        gaps = [(at, why) for at, why in gaps if at[1:] in left or at[1:] in gone]
        raw |= repeated & {at.text.strip() for at, _ in gaps}
        whole, said = (
            page_of(lines, page.path, page.source),
            messages([one for one in gaps if one[0].text.strip() not in repeated]),
        )
        made.append(page.model_copy(update={"text": whole.text, "origins": whole.origins, "gaps": said}))
    unknown = (tag for tag in sorted(raw) if plugins.unknown(re.findall(r"\w+", tag)[:1]))
    return made, [Difference(what="what a tag on most pages shows", source=tag, count=0) for tag in unknown]


def _without_fragments(pages: list[Page], site: Site, skipped: list[Skipped]) -> list[Page]:
    """A file that another page includes whole, and that the navigation does not list, is read only there."""
    listed, by_source = {item.key for item in site.items}, {page.source: page for page in pages}
    fragments = {}
    for page in pages:
        for part in (
            by_source[file] for _, file, _ in page.origins if file in by_source and file != page.source
        ):
            lines = filter(None, map(str.strip, front_matter(part.text)[1].split("\n")))
            unlisted = path_key(part.source) not in listed and page.source not in fragments
            if unlisted and all(line in page.text for line in lines):
                fragments[part.source] = page.source
    skipped += [Skipped(source=part, reason=f"it is part of {whole}") for part, whole in fragments.items()]
    return [page for page in pages if page.source not in fragments]


def _in_site_order(pages: list[Page], site: Site) -> list[Page]:
    by_key = {path_key(page.source): page for page in reversed(pages)}
    listed: dict[str, Page] = {}
    for item in site.items:
        if (page := by_key.get(item.key)) and page.path not in listed:
            listed[page.path] = page.model_copy(
                update={"title": item.title or page.title, "section": item.section}
            )
    if not listed:
        return pages
    home = [page for page in pages if not path_key(page.path) and page.path not in listed][:1]
    # llms.txt has this name for the section that a reader may skip.
    section = {"section": "Optional"} if site.tool else {}
    others = (page for page in pages if page.path not in listed and page not in home)
    return [*home, *listed.values(), *(page.model_copy(update=section) for page in others)]


def _title(project: Project, pages: list[Page]) -> str:
    home = next((page.title for page in pages if not path_key(page.path)), "")
    return home if home.lower() not in ("", "index", "readme", "home") else project.root.name


def _read(file: Path, name: str, project: Project, directives: Directives) -> tuple[list[Line], str]:
    text, suffix, title = project.read(file), file.suffix.lower(), ""
    if _DRAFT.match(text):
        raise NotAPage("a draft")
    if suffix == ".txt" and re.search(r"^\.\. [\w:-]+::", text, re.M):
        suffix = ".rst"
    if suffix in _HTML:
        from contexts.corpus.markup.html import read_html

        if not Document(name, text).is_html and re.search(r"\{%|\{\{", text):
            raise NotAPage("a template")
        page = read_html(text)
        if page.moved_to:
            raise NotAPage(f"it redirects to {page.moved_to}")
        lines, title = source_lines(page.text, name, None), page.title
    else:
        lines = markdown_lines(text, name, suffix, directives.page)
        if suffix in (".md", ".markdown", ".qmd"):
            lines = with_indented_code_fenced(lines)
    damaged = next((line for line in lines if "\ufffd" in line.text and line.file == name), None)
    if damaged and "\ufffd".encode() not in file.read_bytes():
        directives.gaps.append((damaged, "it has bytes that are not UTF-8. Save the file as UTF-8"))
    if not text_of(lines).strip():
        raise NotAPage("empty")
    return lines, title


def _page_files(folder: Path, skipped: list[Skipped], built: Path | None) -> Iterator[Path]:
    def skip(path: Path | str, reason: str) -> None:
        skipped.append(Skipped(source=os.path.relpath(path, folder), reason=reason))

    count = size = 0
    for parent, folders, names in os.walk(
        folder, onerror=lambda error: skip(error.filename, str(error.strerror))
    ):
        children = [
            Path(parent, name) for name in sorted(folders) if name[0] != "." and name not in _NEVER_DOCS
        ]
        folders.clear()
        for child in children:
            if child.is_symlink():
                skip(child, "a link to a folder")
            elif not os.access(child, os.R_OK | os.X_OK):
                skip(child, "Permission denied")
            elif (child == built or (child.name in _BUILD_NAMES and _is_built(child))) and _has_sources(
                Path(parent), child
            ):
                skip(child, "build output")
            elif child.name not in _SITE_PARTS and not (child / "pyvenv.cfg").exists():
                folders.append(child.name)
        for file in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            if file.suffix.lower() in PAGE_SUFFIXES and not _NOT_A_PAGE.fullmatch(file.name):
                count, size = count + 1, size + min(file.lstat().st_size, limits.FILE_BYTES)
                limits.check_size(str(folder), pages=count, size=size)
                yield file
            elif file.suffix.lower() in _OTHER_MARKUP:
                reason = "its format is not read"
                skipped.append(Skipped(source=os.path.relpath(file, folder), reason=reason, unreadable=True))


def _is_built(folder: Path) -> bool:
    return (folder / "index.html").exists() or (folder / "html" / "index.html").exists()


def _has_sources(folder: Path, built: Path) -> bool:
    if (folder / "index.html").exists():
        return False
    files = (file for pattern in ("*", "*/*", "*/*/*") for file in folder.glob(pattern))
    return any(file.suffix in (".md", ".mdx", ".rst") and not file.is_relative_to(built) for file in files)


def _without_built_copies(files: list[Path], folder: Path, skipped: list[Skipped]) -> list[Path]:
    """An HTML file that was built from a source beside it would double the page."""
    keys = {file: path_key(file.relative_to(folder).as_posix()) for file in files}
    written = {key for file, key in keys.items() if file.suffix not in _HTML and file.stem != "README"}
    copies = {file for file in files if file.suffix in _HTML and keys[file] in written}
    reason = "built from a page that is there as well"
    skipped += [Skipped(source=file.relative_to(folder).as_posix(), reason=reason) for file in sorted(copies)]
    return [file for file in files if file not in copies]
