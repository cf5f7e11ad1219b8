"""Read the components and template tags of a Markdown page, in any docs tool's syntax.

A tag that names a file of the project shows that file. Any other that stands for content is a gap.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

_QUOTED = r"""(?:"[^"]*"|'[^']*'|`[^`]*`)"""
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_ATTRIBUTES = rf"""(?:\s(?:[^<>{{}}"'`]|{_QUOTED}|{_BRACES})*?)?"""
_EMBED = re.compile(
    rf"<(?P<tag>[A-Za-z][\w.-]*)(?P<attributes>{_ATTRIBUTES})(?:/>|>\s*(?P<child>\{{[^{{}}]+\}})?\s*</(?P=tag)>)"
    rf"|<(?P<opened>[A-Z][\w.]*)(?P<properties>{_ATTRIBUTES})>"
    r"|(?:\{\{[<%#]|\{%-?)\s*(?P<shortcode>[\w.-]+)(?P<arguments>.*?)(?:[>%]?\}\}|%\})"
    r"|^[ \t]*\{\{-?\s*(?P<macro>[\w.]+)(?P<call>.*?)\}\}[ \t]*$"
    r"|^[ \t]*(?P<link>@\[\w+[^\]]*\]\((?P<linked>[^()\s]+)\)"
    r"|\[[^\]]*\]\((?P<docsify>\S+) ':include.*\))"
    r"|(?P<unread><[A-Z][\w.]*(?=\s+[\w:-]+=)|\{%-? *\w+|\{![> ]*[\w./]|^[ \t]*<<< *[\w./@])"
    r"|^[ \t]*(?P<value>\{\w+\})[ \t]*$|\{props\.\w+\}",
    re.M,
)
_PATH = r"(?:@\w*|~|<rootDir>)?[\w./@()\[\]-]*\.[A-Za-z]\w*"
_ARGUMENT = re.compile(
    rf"""(?:^|[\s(,])(?:([\w-]+)[=:] ?\{{?)?["'`]?({_PATH})([:#][\w:#-]+)?(?=["'`\s,)]|$)"""
)
_FILE_KEY = re.compile(
    r"|(code|source|file|example)?[-_]?(src|file|path|source|code|include|from|snippet)", re.I
)
_IMPORT = re.compile(r"""^import\s+(\w+)\s+from\s+["']([^"']+)["'](.*)""", re.M)
_AS_TEXT = re.compile(r"""^!*raw-loader!|\?(raw|inline)$|\btype: *["']text""")
_REQUIRED_AS_TEXT = re.compile(r"""["']!*raw-loader!([^"']+)["']""")
_NO_CONTENT = re.compile(
    r"end\w*|else|elif|(rel)?ref|\w*(link|url)|set|assign|raw|toc|.*(icon|logo)|im(g|age)|figure"
    r"|giscus|disqus|comments",
    re.I,
)
_OWN_WORDS = re.compile(
    rf"""(?s).*\s(alt|href|to|link)=.*|(\s+(text|title|label|description|type|variant|icon|size|class\w*|style)=({_QUOTED}|{_BRACES}))+\s*"""
)
"""The attributes of a link or a badge, which are all that it shows."""
_DATA = re.compile(r"""\s(?:(?:code|files?|src|source|examples?|data|template)=\{|\{\.\.\.)""")
"""An attribute by which a component shows more than the text within it."""
_MEDIA = re.compile(r"\.(png|jpe?g|gif|svg|webp|avif|mp4|webm|pdf|zip)$", re.I)


@dataclass(frozen=True)
class Embed:
    name: str
    start: int
    end: int
    """Positions in the page's text."""
    file: str = ""
    """The file that it shows. Empty if we cannot tell what it shows."""
    selection: str = ""
    """Lines, as `4:6`, or the name of a region."""
    as_code: bool = False
    """Even a Markdown file is shown as its source."""


def embeds(prose: str) -> list[Embed]:
    """Find the tags that stand for content. `prose` is a page with spaces in place of its code."""
    texts, pages = {}, {}
    for name, module, rest in _IMPORT.findall(prose):
        if _AS_TEXT.search(module) or _AS_TEXT.search(rest):
            texts[name] = _AS_TEXT.sub("", module)
        elif module.endswith((".md", ".mdx")):
            pages[name] = module
    found = (_embed(match, texts, pages) for match in _EMBED.finditer(prose))
    return [embed for embed in found if embed]


def _embed(found: re.Match[str], texts: Mapping[str, str], pages: Mapping[str, str]) -> Embed | None:
    name = found["tag"] or found["shortcode"] or found["macro"] or found[0].strip()
    if target := found["linked"] or found["docsify"]:
        lines = re.search(r"\{(\d*)-(\d*)\}", found["link"])
        return Embed(
            name, *found.span(), target, ":".join(lines.groups()) if lines else "", bool(found["linked"])
        )
    if found["unread"]:
        return Embed(name, *found.span())
    if found["opened"]:
        named = "/" in found["properties"] and file_in(found["properties"])
        shows_more = _DATA.search(found["properties"]) or (named and not _MEDIA.search(named[0]))
        return Embed(found["opened"], *found.span()) if shows_more else None
    if name in pages:
        return Embed(name, *found.span(), pages[name])
    imported = [texts[word] for word in re.findall(r"\{\s*(\w+)", found[0]) if word in texts]
    if shown := imported or _REQUIRED_AS_TEXT.findall(found[0]):
        return Embed(name, *found.span(), shown[0], as_code=True)
    is_html = (
        bool(found["tag"])
        and name.islower()
        and "-" not in name
        and name not in ("code", "include", "demo", "preview")
    )
    is_paired = found["shortcode"] and re.search(rf"[{{<%]-?\s*(end_?|/){re.escape(name)}\b", found.string)
    if is_html or is_paired or found["value"] or _NO_CONTENT.fullmatch(name):
        return None
    arguments = found["attributes"] or found["arguments"] or found["call"] or ""
    if named := file_in(arguments):
        return None if _MEDIA.search(named[0]) else Embed(name, *found.span(), *named)
    return None if _OWN_WORDS.fullmatch(arguments) or name == "code" else Embed(name, *found.span())


def file_in(arguments: str) -> tuple[str, str] | None:
    """Return the file that a tag's or a fence's arguments name, and which part of it they choose."""
    for key, path, part in _ARGUMENT.findall(arguments):
        if _FILE_KEY.fullmatch(key):
            lines = re.search(r"#L(\d+)(?:-L?(\d*))?", part) or re.search(
                r"""\blines=["'](\d+)-(\d*)""", arguments
            )
            region = re.search(r"""\b(?:region|anchor|section)=["']([\w-]+)""", arguments)
            if lines:
                return path, f"{lines[1]}:{lines[1] if lines[2] is None else lines[2]}"
            return path, region[1] if region else part[1:]
    return None
