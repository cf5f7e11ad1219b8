"""Tell from a site's sources alone where its build will differ from them."""

import re
from collections.abc import Iterator, Sequence

from contexts.corpus.addresses import path_key, without_numbers
from contexts.corpus.examples.blocks import code_blocks
from contexts.corpus.pages import Difference, Page, Skipped
from contexts.corpus.project import Project
from contexts.corpus.sites.settings_files import text_in
from contexts.corpus.sites.site import Site

RUN_BY_THE_BUILD = "code blocks whose output or other forms only a build shows"
_REWRITTEN = re.compile(
    r"^\{(python|r|julia|ojs|bash)\b|^(npm|package-install|mdx-code-block)$"
    r"|\s(npm2yarn|ts2js|auto2js|exec=|session=)"
)
"""On a fence, it has the build run the code, or show it in several forms."""
_PAGE_LINK = re.compile(r"\]\(([\w./-]*/[\w-]+|[\w./-]+\.(?:q?mdx?|html))/?[#)]")
_FEWEST_GENERATED = 3
"""Fewer links to absent pages are more likely mistakes than a generated reference."""
_SITE_FOLDERS = (
    *("pages", "app", "blog", "content", "components", "static", "public", "overrides", "docs/overrides"),
    *("src/pages", "src/app", "src/content", "src/components", "src/routes", ".vitepress/theme"),
)
_PAGES = (".md", ".mdx", ".html")
_TEMPLATES = (".js", ".jsx", ".tsx", ".vue", ".astro", ".svelte", ".njk")
_SHOWS_CODE = re.compile(
    r"""<(pre|Code|\w*CodeBlock|\w*Highlight(er)?)[\s>]|```\w|codeToHtml|\blanguage=["']"""
)


def foreseen(
    project: Project, site: Site, pages: Sequence[Page], skipped: Sequence[Skipped]
) -> Iterator[Difference]:
    """Yield each sign that the build shows more than the pages hold."""
    for name in () if site.tool else ("*/conf.py", "mkdocs.y*ml", "*/.vitepress", "*/docusaurus.config.*"):
        for file in sorted(project.docs.glob(name)):
            yield Difference(
                what="settings that are for a folder within", source=project.name_of(file), count=0
            )
    for name in site.plugins:
        yield Difference(what="plug-ins and build steps that may add content", source=name, count=0)
    for page in pages:
        blocks = (block for block in code_blocks(page.text) if "#| eval: false" not in block.code)
        if count := sum(bool(_REWRITTEN.search(block.info)) for block in blocks):
            yield Difference(what=RUN_BY_THE_BUILD, source=page.source, count=count)
    read = {one.source for one in pages} | {one.source for one in skipped if one.reason != "a template"}
    for name in _absent_pages(site, pages, read):
        yield Difference(what="linked pages that have no source", source=name)
    for name in sorted(set(_files_with_code(project, site)) - read):
        yield Difference(what="files of the site that show code and are not read", source=name)


def _absent_pages(site: Site, pages: Sequence[Page], read: set[str]) -> list[str]:
    # Tools differ in where a link starts from, so only a page's own name is compared.
    names = [*read, *(page.title for page in pages)]
    names += [slug for page in pages for slug in re.findall(r"(?m)^(?:slug|id): *[\"']?([\w/-]+)", page.text)]
    known = {part.lower() for name in names for part in without_numbers(path_key(name))}

    def absent(links: list[str]) -> list[str]:
        by_name = {without_numbers(path_key(link.lower())[-1:]): link for link in links}
        return [link for name, link in by_name.items() if not known.issuperset(name)]

    listed = absent(["/".join(item.key) for item in site.items]) if site.tool in ("MkDocs", "Sphinx") else []
    linked = absent([link for page in pages for link in _PAGE_LINK.findall(page.text)]) if site.tool else []
    return listed + (linked if len(linked) >= _FEWEST_GENERATED else [])


def _files_with_code(project: Project, site: Site) -> Iterator[str]:
    """Yield the site's landing pages, posts and default version, if they have code."""
    names = [*_SITE_FOLDERS, *(f"versioned_docs/{version}" for version in site.defaults)]
    for name in names:
        suffixes = _PAGES if name in ("static", "public") else _PAGES + _TEMPLATES
        for file in (site.home / name).rglob("*") if site.home else ():
            if file.suffix in suffixes and file.is_file() and _SHOWS_CODE.search(text_in(file)):
                yield project.name_of(file)
