"""Name what a site's build runs: its plug-ins, extensions, hooks and script steps.

Any of them may add content, unless we know that it adds none or do its work ourselves.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from contexts.corpus.examples.names import parse_python
from contexts.corpus.project import Project
from contexts.corpus.sites.settings_files import data_in, text_in, values_in
from contexts.errors import ContextError

if TYPE_CHECKING:
    from tree_sitter import Node

_FILLER = re.compile(
    r"\b(sphinx(ext|contrib)?|ext(ensions?)?|mkdocs|material|markdown( it)?|mdx?|pymdownx|docusaurus"
    r"|vitepress|vuepress|vite|astro(js)?|starlight|rspress|remark|rehype|plugins?|presets?|transformer"
    r"|vercel|js)\b"
)
"""The words of a name that say only what it is a plug-in for."""
_EXPANDED = (
    r"mkdocstrings|mkautodoc|include( include)?|snippets|autodoc( typehints)?|autosummary|napoleon|numpydoc"
    r"|doctest|myst (parser|nb)|recommonmark|m2r2?|nb|jupyter|i python.*|matplotlib plot directive"
    r"|classic|content (docs|pages|blog)|code import|import code|exclude|i18n|static i18n"
)
"""We read what these read, or report each place where they act."""
_SYNTAX = (
    r"admonitions?|attrs?( list)?|abbr|def ?list|footnotes?|tables|toc|extra|meta|nl2br|smarty|fenced code"
    r"|(truly )?sane lists|in html|codehilite|(inline)?hilite|highlight|superfences|details"
    r"|(inline )?tabs( tabs)?|smartypants|wikilinks|progressbar|saneheaders|escapeall|directive"
    r"|tabbed|blocks \w+|emoji|keys|mark|caret|tilde|critic|betterem|smartsymbols|magiclink|task ?lists?|gfm"
    r"|callouts|design|panels|todo|ifconfig|toolbox collapse|arithmatex|math(jax)?|katex|graphviz|frontmatter"
    r"|expressive code|twoslash|notation .*|react|vue|svelte|preact|solid|sass|coverage|duration|spelling"
)
_AROUND_THE_TEXT = (
    r"search|algolia|pagefind|sitemap|(re)?redirects?|rediraffe|analytics|gtag|tag manager|llms(txt)?"
    r"|theme|alabaster|tailwind(css)?|(copy|toggle) ?button|opengraph|social|favicon|icons?|images?|zoom"
    r"|glightbox|mermaid2?|sidebar|nav|awesome pages|section index|\w*links?|autorefs|intersphinx|linkcode"
    r"|viewcode|autosectionlabel|slug|anchor|issues|notfound|githubpages|git|minify|compress|pwa|mike|tags"
    r"|privacy|offline|optimize|typeset|disqus|giscus|jquery|hoverxref|multiversion|rss"
)
"""A name with one of these words is about a site's look, links or navigation."""
_HARMLESS = re.compile(rf"|{_EXPANDED}|{_SYNTAX}|(.* )?({_AROUND_THE_TEXT})( .*)?")
_LISTS_PLUGINS = re.compile(r"(?i)\w*(plugins|transformers)|integrations|presets|themes|modules")
_CHANGES_PAGES = re.compile(r"\.(renderer\.rules\.fence|ruler\.\w+)$|^(preprocessor|extendsPage|onPrepared)$")
_SPHINX_EVENT = re.compile(r"source-read|builder-inited|doctree-re\w+|autodoc-process-docstring")
_BUILDS = re.compile(
    r"\b((vitepress|vuepress|docusaurus|astro|rspress|next|nuxi?t?|vocs|dumi|gatsby|qwik)[ -](build|generate)"
    r"|eleventy)\b"
)
_SITE_SCRIPT = r"(docs?|(web)?site)\W(build|generate)|build\W(docs?|(web)?site)"
_WRITES = re.compile(
    r"\b(?:node|tsx|ts-node|bun|deno|python3?|sh|bash|zx|jiti)\b.* (\S+\.\w+)|^((?:npx )?\S*doc\S*|cp)\b"
)


def unknown(names: Iterable[str]) -> list[str]:
    """Return the names that are not known to be harmless."""

    def telling_words(name: str) -> str:
        words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=I)(?=Py)", " ", name).lower()
        return " ".join(_FILLER.sub("", words.replace("nbsphinx", "nb")).split())

    return [name for name in dict.fromkeys(names) if not _HARMLESS.fullmatch(telling_words(name))]


def in_data(data: object, key: str = "") -> Iterator[str]:
    """From YAML or TOML settings. An entry is a name, or a name with its options."""
    entries = data if isinstance(data, list) else [data]
    if re.fullmatch(
        r"plugins|hooks|(markdown_|extra_|local_)?extensions|(pre|post)-render|preprocessor|filters", key
    ):
        for entry in entries:
            for name, options in entry.items() if isinstance(entry, dict) else [(entry, None)]:
                yield str(options if name == "type" else name)
    elif key in ("quartodoc", "loaders"):  # they write a reference from docstrings
        yield "pydoc-markdown" if key == "loaders" else key
    for entry in entries:
        for name, value in entry.items() if isinstance(entry, dict) else ():
            if name not in ("nav", "extra") and (key, name) != ("options", "filters"):
                yield from in_data(value, str(name))


def in_sphinx(script: str) -> Iterator[str]:
    """From conf.py: its extensions, the events at which it changes pages, and the programs that it starts."""
    for node in ast.walk(parse_python(script) or ast.Module([], [])):
        if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr):
            code = ast.unparse(node)
            if re.match(r"extensions\b|\w+\.setup_extension\(", code):
                yield from (str(one.value) for one in ast.walk(node) if isinstance(one, ast.Constant))
            elif ".connect(" in code and (event := _SPHINX_EVENT.search(code)):
                yield f"{event[0]} in conf.py"
            elif isinstance(node, ast.Expr) and re.search(
                r"^[\w.]*(subprocess|system|apidoc|copy|write)", code
            ):
                yield f"{code.partition('(')[0]} in conf.py"


def in_script(file: Path) -> Iterator[str]:
    """From settings in JavaScript, and the files beside them that they import."""
    from contexts.syntax import parse_javascript, text_of, walk

    imported = re.findall(r"""(?:from |require\()["'](\.\.?/[\w./-]+)["']""", text_in(file))
    beside = (one for name in imported for one in sorted(file.parent.glob(f"{name.removesuffix('.js')}*")))
    for one in (file, *(one for one in beside if one.suffix.endswith(("js", "ts")) and one.is_file())):
        tree = parse_javascript(text_in(one))
        for node in walk(tree, "pair", "call_expression", "member_expression", "method_definition"):
            name = text_of(node.named_children[0]).strip("\"'")
            if node.type == "pair" and _LISTS_PLUGINS.fullmatch(name):
                value = node.named_children[-1]
                yield from map(_name_of, value.named_children if value.type == "array" else [value])
            elif node.type == "call_expression" and name.endswith(".use"):
                yield from map(_name_of, node.named_children[-1].named_children[:1])
            elif _CHANGES_PAGES.search(name := text_of(node) if node.type == "member_expression" else name):
                yield f"{name} in {one.name}"


def _name_of(node: "Node") -> str:
    """Return the name in `"name"`, `[name, options]`, `name(options)` or `require("name")`."""
    from contexts.syntax import text_of

    code = "" if node.type == "comment" else re.sub(r"(?m)^\s*//.*", "", text_of(node))
    names = re.findall(r"[\w$@][\w$@/.-]*", code)
    syntax = ("require", "require.resolve", "function", "async", "await", "import", "new", "name", "default")
    return next((name for name in names if name not in syntax), "")


def in_build_scripts(project: Project, *, is_known: bool) -> Iterator[str]:
    """From package.json: the programs that may write pages, in the scripts that build the site.

    Unless the site's tool `is_known`, that is the whole build.
    """
    files = (folder / "package.json" for folder in (*project.folders, project.root / "website"))
    for file in filter(Path.is_file, files):
        scripts = {}
        with suppress(ContextError):
            scripts = {keys[1]: value for keys, value in values_in(file).found if keys[:-1] == ("scripts",)}
        queue = [name for name, script in scripts.items() if _BUILDS.search(script)]
        if not is_known:
            own = "build|generate|" * (file.parent != project.root) + _SITE_SCRIPT
            yield from (scripts[name] for name in scripts if name in queue or re.fullmatch(own, name))
            continue
        for name in queue:
            for step in re.split(r"\s*(?:&&|;)\s*", f"{scripts.get(f'pre{name}', '')};{scripts[name]}"):
                is_script = re.match(r"npm|pnpm|yarn|bun run|run-[sp]", step)
                called = [word for word in step.split() if word in scripts] if is_script else []
                queue += [word for word in called if word not in queue]
                if called or _BUILDS.search(step) or re.match(r"cd|rm|rimraf|astro|vue-tsc|tsc", step):
                    continue
                if writes := _WRITES.search(step):
                    yield step if writes[2] == "cp" else writes[1] or writes[2]


def in_settings(file: Path) -> Iterator[str]:
    return in_data(data_in(file)) if file.suffix in (".toml", ".yml", ".yaml", ".json") else in_script(file)
