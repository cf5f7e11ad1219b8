"""Convert the main content of an HTML docs page to Markdown, leaving its code unchanged."""

import re
import secrets
from dataclasses import dataclass

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from contexts.corpus.addresses import is_url, resolve
from contexts.corpus.lines import fence_for
from contexts.corpus.markup.markdown import title_of
from contexts.errors import ContextError

_ARTICLES = (
    ".theme-doc-markdown",
    ".md-content__inner",
    "[itemprop=articleBody]",
    ".vp-doc",
    "main article",
    "[role=main]",
    "main",
    "article",
    "#content",
    "body",
)
_NOISE_TAGS = {"script", "style", "noscript", "template", "nav", "svg", "iframe", "head", "title", "input"}
_NOISE_ROLES = {"navigation", "search", "banner", "contentinfo"}
_NOISE_CLASS = re.compile(
    r"headerlink|hash-link|header-anchor|viewcode-link|sphinxsidebar|related|toc|breadcrumbs?|navbar|footer"
    r"|md-(sidebar|header|footer|source-file|feedback|content__button|clipboard)|theme-doc-(toc.*|footer)"
    r"|prev-next-area|pagination-nav|copybtn|sr-only|mkdocstrings-source|lineno?s?|linenodiv|gutter"
    r"|line-numbers?-(rows|wrapper)|line-number|hljs-ln-numbers"
)
_LANGUAGE = re.compile(r"(?:language|lang|highlight-source|highlight)-([\w+#-]+)")
_TABS = (
    (
        ".tabbed-set",
        ":scope > label, :scope > .tabbed-labels > label",
        ".tabbed-block, :scope > label + .tabbed-content",
    ),
    (".sd-tab-set, .tab-set", ":scope > label", ":scope > .sd-tab-content, :scope > .tab-content"),
    (".vp-code-group", ":scope > .tabs > label", ":scope > .blocks > div"),
    (
        ":has(> [role=tablist]), :has(> [role=tabpanel])",
        "[role=tab]",
        "[role=tabpanel]",
    ),
)
"""Selectors of a group of tabs, its labels and its panels, for MkDocs, Sphinx, VitePress and ARIA."""
_OVERLAY = re.compile(
    r"(?<!has-)pop-?(up|over)|popper__|tooltip-?(text|content)|twoslash-(\w+-line|completion-list|error-box)"
    r"|error-behind|language-id|select-none|(display|user-select): ?none"
)
_LINE_CLASSES = {"line", "token-line", "ec-line", "cm-line", "code-line"}


@dataclass(frozen=True)
class WebPage:
    title: str
    text: str
    moved_to: str | None
    """The target, if the page is only a redirect."""


def read_html(html: str, url: str | None = None) -> WebPage:
    try:
        soup = BeautifulSoup(html, "html.parser")
        refresh = soup.select_one('meta[http-equiv="refresh" i]')
        target = refresh and re.search(r"url\s*=\s*['\"]?([^'\"]+)", str(refresh.get("content")), re.I)
        name = " ".join(soup.title.get_text().split()) if soup.title else ""
        text = _markdown(_article(soup), url)
    except RecursionError as error:
        raise ContextError("its HTML is nested too deeply") from error
    return WebPage(title_of(text) or name, text, target[1].strip() if target and len(text) < 500 else None)


def _article(soup: BeautifulSoup) -> Tag:
    only = (found[0] for selector in _ARTICLES if len(found := soup.select(selector, limit=2)) == 1)
    article = next(only, soup)
    if article.find("label") or article.find(role="tab"):
        _label_tabs(article)
    for tag in article.find_all(True):
        if not tag.decomposed and _is_noise(tag, article):
            tag.decompose()
    return article


def link_targets(html: str) -> list[str]:
    """The paths that a page links to on its own site, in their order."""
    links = BeautifulSoup(html, "html.parser").find_all("a")
    targets = (str(link.get("href", "")).partition("#")[0] for link in links)
    return [target for target in targets if target and ":" not in target]


def _label_tabs(article: Tag) -> None:
    """Put each tab's label above its own content."""
    for groups, labels, panels in _TABS:
        for group in reversed(article.select(groups)):  # the innermost first
            for label, panel in zip(group.select(labels), group.select(panels), strict=False):
                heading = Tag(name="p")
                heading.string = f"**{label.get_text().strip()}**"
                panel.insert_before(heading)
                panel.attrs = {"class": " ".join(filter(_LANGUAGE.match, panel.get_attribute_list("class")))}
                label.decompose()


def _is_noise(tag: Tag, article: Tag) -> bool:
    if tag.name in _NOISE_TAGS or tag.get("role") in _NOISE_ROLES:
        return True
    if tag.name == "button":
        return tag.get("role") != "tab"
    if tag.name in ("header", "footer", "aside") and article.name in ("body", "[document]"):
        return not tag.find(["h1", "pre"])
    if not any(_NOISE_CLASS.fullmatch(name) for name in tag.get_attribute_list("class") if name):
        return False
    # Some themes put a class such as `linenos` on the whole block, to say that it has line numbers.
    code = tag if tag.name in ("pre", "code") else tag.find("pre")
    return not code or not re.search(r"[^\d\s]", code.get_text()) or tag.name == "details"


def _markdown(article: Tag, url: str | None) -> str:
    # Code is set aside while the rest is converted, because the converter reflows text.
    mark = secrets.token_hex(8)
    blocks: list[str] = []
    for pre in [pre for pre in article.find_all("pre") if not pre.find_parent("pre")]:
        blocks.append(_code_block(pre))
        pre.clear()
        pre.name, pre.string = "p", f"{mark}x{len(blocks) - 1}x"
    for table in article.find_all("table"):
        if mark in table.get_text():
            for part in [table, *table.find_all(["thead", "tbody", "tr", "td", "th"])]:
                part.name = "div"
    _simplify(article, url)
    converter = MarkdownConverter(
        heading_style="ATX", bullets="-", escape_underscores=False, escape_asterisks=False
    )
    text = re.sub(r"\n{3,}", "\n\n", converter.convert_soup(article)).strip()  # type: ignore[arg-type,unused-ignore]
    text = re.sub(rf"( *)(?:([-:>]|\d+\.) +)?{mark}x(\d+)x", lambda found: _placed(found, blocks), text)
    return text + "\n" if text else ""


def _placed(found: re.Match[str], blocks: list[str]) -> str:
    starts_line = found.start() == 0 or found.string[found.start() - 1] == "\n"
    ends_line = found.string[found.end() : found.end() + 1] in ("", "\n")
    return ("" if starts_line else "\n") + blocks[int(found[3])] + ("" if ends_line else "\n")


def _simplify(article: Tag, url: str | None) -> None:
    for signature in article.select("dt.sig"):
        signature.string = f"`{' '.join(signature.get_text().split())}`"
    for image in article.find_all("img"):
        if str(image.get("src", "")).startswith("data:"):
            image.decompose()
    for link in article.find_all("a"):
        target = str(link.get("href", "#"))
        if target.startswith(("#", "javascript:")):
            link.unwrap()
        else:
            link.attrs = {"href": resolve(target, url) if url and is_url(url) else target}


def _code_block(pre: Tag) -> str:
    language = _language(pre)
    for extra in [tag for tag in pre.find_all(True) if _is_overlay(tag, pre)]:
        extra.extract()
    for line in pre.find_all(lambda tag: bool(_LINE_CLASSES.intersection(tag.get_attribute_list("class")))):
        following = line.next_sibling
        if not (
            line.find("br")
            or getattr(following, "name", "") == "br"
            or line.get_text().endswith("\n")
            or str(following).startswith("\n")
        ):
            line.append("\n")
    for line_break in pre.find_all("br"):
        line_break.replace_with("\n")
    code = pre.get_text().replace("\xa0", " ").strip("\n")
    fence = fence_for(code)
    return f"{fence}{language}\n{code}\n{fence}" if code.strip() else ""


def _is_overlay(tag: Tag, pre: Tag) -> bool:
    """Whether a part of a code block is not its code: a pop-up, a note, or what a reader cannot select."""
    outer = tag.find_parent(["code", "pre"])
    is_nested = tag.name == "pre" or (tag.name == "code" and outer is not pre)
    is_hidden = tag.has_attr("hidden") or tag.get("aria-hidden") == "true" or tag.get("role") == "tooltip"
    said = " ".join([*filter(None, tag.get_attribute_list("class")), str(tag.get("style", ""))])
    return bool(is_nested or is_hidden or _OVERLAY.search(said)) and tag.get_text() != pre.get_text()


def _language(pre: Tag) -> str:
    for tag in [*pre.find_all("code", limit=1), pre, *pre.find_parents(limit=7)]:
        names = [
            found[1] for name in tag.get_attribute_list("class") if (found := _LANGUAGE.match(name or ""))
        ]
        if names := names or re.findall(r"[\w+#-]+", str(tag.get("data-language", ""))):
            return {"default": "", "python3": "python", "none": "text"}.get(names[0], names[0])
    return ""
