"""What a docs tool's settings say about its site: its name, its navigation, and what it does not publish."""

import ast
import json
import os
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple

import yaml

from contexts.corpus.addresses import path_key, without_numbers
from contexts.corpus.examples.names import parse_python
from contexts.corpus.markup.markdown import front_matter
from contexts.corpus.project import Project
from contexts.corpus.selection import patterns
from contexts.corpus.sites import plugins
from contexts.corpus.sites.navigation import Item, Key, menu_items, mkdocs_items, script_items, sphinx_items
from contexts.corpus.sites.settings_files import Values, data_in, text_in, values_in
from contexts.errors import ContextError

_MENUS = ("SUMMARY.md", "_sidebar.md", "menu.md")


@dataclass(frozen=True)
class Site:
    tool: str = ""
    title: str = ""
    summary: str = ""
    items: Sequence[Item] = ()
    unpublished: Sequence[str] = ()
    """Patterns as in .gitignore."""
    plugins: Sequence[str] = ()
    """Those that may add or change text, and that we do not run."""
    command: str = ""
    """What builds it."""
    defaults: Sequence[str] = ()
    """The language and the version that it shows first."""
    included_from: Sequence[Path] = ()
    api_options: Mapping[str, str] = field(default_factory=dict)
    """The defaults of its API directives."""
    setup: str = ""
    """Code that it runs before every example."""
    home: Path | None = None
    """The folder of its settings."""


class _Tool(NamedTuple):
    name: str
    settings: str
    """The name of its settings file, as a pattern."""
    command: str
    excluding: Sequence[str] = ()
    """The keys whose patterns leave pages out."""
    choosing: Sequence[str] = ()
    """The keys whose patterns choose the pages. One that starts with `!` leaves pages out."""
    unpublished: Sequence[str] = ()


_TOOLS = (
    _Tool("VitePress", ".vitepress/config.*", "npx vitepress build", ["srcExclude"], (), ["/public/"]),
    _Tool("VitePress", ".vitepress/config/index.*", "npx vitepress build", ["srcExclude"], (), ["/public/"]),
    _Tool("Docusaurus", "docusaurus.config.*", "npx docusaurus build", ["docs.exclude"], (), ["_*"]),
    _Tool("Docusaurus", "siteConfig.js", "npx docusaurus-build", (), (), ["_*"]),
    _Tool("VuePress", ".vuepress/config.*", "npx vuepress build", (), ["pagePatterns", "patterns"]),
    _Tool("Astro", "astro.config.*", "npx astro build", (), (), ["_*"]),
    _Tool("Rspress", "rspress.config.*", "npx rspress build", ["route.exclude"], (), ["_*"]),
    _Tool("Quarto", "_quarto.y*ml", "quarto render", (), ["project.render"], ["_*", "README.*"]),
    _Tool("Pydoc-Markdown", "pydoc-markdown.y*ml", "pydoc-markdown --build", (), ["source"]),
    _Tool("mdBook", "book.toml", "mdbook build"),
    _Tool(
        "MyST", "myst.yml", "myst build --html", ["project.exclude"], ["toc.file", "children.file", "pattern"]
    ),
    _Tool("Fumadocs", "source.config.*", "npx next build"),
    _Tool("Next.js", "next.config.*", "npx next build"),
    _Tool("Hugo", "hugo.*", "hugo", ["excludeFiles"]),
    _Tool("Jupyter Book", "_toc.yml", "jupyter-book build .", ["exclude_patterns"]),
    _Tool(
        "Jekyll or Hexo",
        "_config.y*ml",
        "",
        ["exclude", "ignore", "skip_render"],
        (),
        ["_drafts/", "_includes/", "_layouts/"],
    ),
)
"""Tools that need no reader of their own. MkDocs and Sphinx have one below."""


def read_site(project: Project, files: Sequence[Path]) -> Site:
    """Raises ContextError if the settings cannot be read."""
    site = _mkdocs(project) or _sphinx(project, files) or _other_tool(project, files) or Site()
    menus = [file for file in files if file.name in _MENUS]
    if menus and not site.items:
        keys = [path_key(project.name_of(file)) for file in files]
        items = [item for menu in menus for item in menu_items(text_in(menu), keys)]
        unpublished = [*site.unpublished, *_MENUS]
        if site.tool == "mdBook":
            listed = {item.key for item in items}
            unpublished += [
                f"/{name}" for name in map(project.name_of, files) if path_key(name) not in listed
            ]
        site = replace(site, items=items, unpublished=unpublished) if items else site
    run = plugins.unknown([*site.plugins, *plugins.in_build_scripts(project, is_known=bool(site.tool))])
    return replace(site, summary=site.summary or _package_summary(project), plugins=run)


def _package_summary(project: Project) -> str:
    with suppress(ValueError, ContextError, KeyError, TypeError):
        if (file := project.root / "pyproject.toml").is_file():
            return str(tomllib.loads(text_in(file))["project"]["description"])
        return str(json.loads(text_in(project.root / "package.json"))["description"])
    return ""


def _settings(project: Project, *names: str) -> Path | None:
    """Return the nearest file of one of these names, from the docs up to the project's root."""
    folders = (*project.folders, project.root / "website")
    return next((file for folder in folders for name in names for file in sorted(folder.glob(name))), None)


def _mkdocs(project: Project) -> Site | None:
    if not (file := _settings(project, "mkdocs.y*ml", "zensical.toml")):
        return None
    said = data_in(file)
    said = said.get("project", said) if isinstance(said, dict) else None
    if (
        not isinstance(said, dict)
        or (file.parent / str(said.get("docs_dir", "docs"))).resolve() != project.docs
    ):
        return None
    inherited = file.parent / str(said.get("INHERIT", ""))
    values = values_in(file)
    excluded = "\n".join(values.under("exclude_docs", "draft_docs", "exclude.glob")).splitlines()
    # A README stands in for a missing index.md.
    excluded += [f"/{project.name_of(one.with_name('README.md'))}" for one in project.docs.rglob("index.md")]
    return Site(
        "MkDocs",
        str(said.get("site_name", "")),
        str(said.get("site_description", "")),
        list(mkdocs_items(said.get("nav"))),
        [
            "*.rst",
            "*.txt",
            *excluded,
            "/templates/",
            *(() if re.search("jupyter|notebook", text_in(file)) else ["*.ipynb"]),
        ],
        [*plugins.in_data(said), *(plugins.in_settings(inherited) if inherited.is_file() else ())],
        "zensical build" if file.suffix == ".toml" else "mkdocs build",
        values.under("theme.language", "default_language"),
        [file.parent / one for one in values.under("base_path")],
        {key: values.first(f"options.{key}") for key in ("inherited_members", "show_submodules", "filters")},
        home=file.parent,
    )


def _sphinx(project: Project, files: Sequence[Path]) -> Site | None:
    if not (file := project.docs / "conf.py").is_file():
        return None
    said: dict[str, Any] = {}
    unpublished = ["*.html"]
    tree = parse_python(script := text_in(file))
    script = ast.unparse(tree) if tree else script  # without the settings that are commented out
    for statement in tree.body if tree else ():
        if isinstance(statement, ast.Assign) and isinstance(name := statement.targets[0], ast.Name):
            with suppress(ValueError, TypeError):
                said[name.id] = ast.literal_eval(statement.value)
        if re.match(r"(exclude_patterns|templates_path|html_(static|extra)_path)\b", ast.unparse(statement)):
            unpublished += [f"/{one.value!s}" for one in ast.walk(statement) if isinstance(one, ast.Constant)]
    if not re.search(r"myst|recommonmark|m2r|\.md\b|import \*|exec\(", script) and any(
        f.suffix == ".rst" for f in files
    ):
        unpublished.append("*.md")
    needs = {"*.ipynb": r"nbsphinx|myst_nb|ipynb", "*.txt": r"""["']\.txt"""}
    unpublished += [
        name for name, sign in needs.items() if not re.search(rf"{sign}|import \*|exec\(", script)
    ]
    sources: dict[str, Callable[[], str]] = {
        project.name_of(page.with_suffix("")): partial(text_in, page) for page in files
    }
    given = said.get("autodoc_default_options")
    chosen = given.items() if isinstance(given, dict) else ()
    options = {key: value if isinstance(value, str) else "" for key, value in chosen if value is not False}
    options["class-doc-from"] = str(said.get("autoclass_content", "class"))
    items = sphinx_items(str(said.get("root_doc") or said.get("master_doc") or "index"), sources)
    command, setup = (
        f"sphinx-build {project.docs} {project.docs}/_build/html",
        str(said.get("doctest_global_setup", "")),
    )
    return Site(
        "Sphinx",
        str(said.get("project", "")),
        "",
        items,
        unpublished,
        list(plugins.in_sphinx(script)),
        command,
        api_options=options,
        setup=f"{dedent(setup)}\n" if setup else "",
    )


def _other_tool(project: Project, files: Sequence[Path]) -> Site | None:
    found = ((tool, file) for tool in _TOOLS if (file := _settings(project, tool.settings)))
    if not (nearest := max(found, key=lambda pair: len(pair[1].parts), default=None)):
        return None
    tool, file = nearest
    settings = sorted({file, *(one for other in _TOOLS for one in file.parent.glob(other.settings))})
    values = Values([row for one in settings for row in values_in(one).found])
    inside = f"{os.path.relpath(project.docs, file.parent)}/"

    def from_docs(pattern: str) -> str:
        """A pattern may start at the settings' folder, or at the docs."""
        return pattern.removeprefix("./").removeprefix(inside)

    chosen = [from_docs(one) for one in values.under(*tool.choosing) if one[:1] != "!"]
    refused = [one[1:] for one in values.under(*tool.choosing) if one[:1] == "!"]
    spec = patterns(chosen or ["*"])
    unpublished = [
        *(f"/{name}" for name in map(project.name_of, files) if not spec.match_file(name)),
        *tool.unpublished,
        *(["*.rst", "*.txt", "*.ipynb"] if tool.command.startswith("npx") else ()),
        *map(from_docs, [*values.under(*tool.excluding), *refused]),
    ]
    defaults = values.under("defaultLocale", "defaultContentLanguage", "book.language", "root.lang")
    items: Sequence[Item] = ()
    if tool.name == "Docusaurus":
        items = _docusaurus_items(project, files, file.parent)
        defaults += _docusaurus_version(values, file.parent)
    elif tool.name == "VitePress":
        own = next(folder for folder in file.parents if folder.name == ".vitepress")
        beside = (one for one in sorted(own.rglob("*sidebar*.*s")) if not {"dist", "cache"} & set(one.parts))
        items = list(script_items("\n".join(map(text_in, [file, *beside]))))
    summary = values.first("tagline") or values.first("description")
    run = [name for one in settings for name in plugins.in_settings(one)]
    home = next(
        (one.parent for one in file.parents[:2] if one.name.endswith("press") and one.name[0] == "."),
        file.parent,
    )
    return Site(
        tool.name, values.first("title"), summary, items, unpublished, run, tool.command, defaults, home=home
    )


def _docusaurus_version(values: Values, folder: Path) -> list[str]:
    released = Values([]) if not (folder / "versions.json").is_file() else values_in(folder / "versions.json")
    last = values.first("lastVersion") or next((version for _, version in released.found), "current")
    return [] if last == "current" else [f"version-{last}"]


def _docusaurus_items(project: Project, files: Sequence[Path], home: Path) -> list[Item]:
    sidebars = next(iter(sorted(home.glob("sidebars.*"))), None)
    values = {page: front_matter(text_in(page))[0] for page in files}
    in_order = sorted(files, key=lambda page: _position(page, values[page], project))
    keys = {page: path_key(project.name_of(page)) for page in in_order}
    # A sidebar names a page by its id, which has no number prefixes and which the page may set itself.
    ids: dict[Key, Key] = {}
    for page, key in keys.items():
        *folders, name = without_numbers(project.name_of(page.with_suffix("")).split("/"))
        ids[path_key("/".join([*folders, values[page].get("id", name)]))] = key

    def expand(folder: str) -> list[Key]:
        return [key for key in keys.values() if key[: len(path_key(folder))] == path_key(folder)]

    found = script_items(text_in(sidebars), expand) if sidebars else map(Item, expand("."))
    items = [replace(item, key=ids.get(item.key, item.key)) for item in found]
    return [
        item
        if item.section or len(item.key) < 2
        else replace(item, section=_label(project.docs / item.key[0]))
        for item in items
    ]


def _position(page: Path, values: dict[str, str], project: Project) -> list[tuple[float, str]]:
    folders = reversed([folder for folder in page.parents if project.docs in folder.parents])
    places = [(_category(folder).get("position"), folder.name) for folder in folders]
    places.append((values.get("sidebar_position"), page.name))
    return [(float(str(n)) if re.fullmatch(r"-?\d+(\.\d+)?", str(n)) else inf, name) for n, name in places]


def _label(folder: Path) -> str:
    return str(_category(folder).get("label", folder.name))


def _category(folder: Path) -> dict[str, Any]:
    for file in folder.glob("_category_.*"):
        with suppress(ValueError, yaml.YAMLError):
            said = json.loads(text_in(file)) if file.suffix == ".json" else yaml.safe_load(text_in(file))
            return said if isinstance(said, dict) else {}
    return {}
