"""What a docs tool's settings say about its site: its name, its navigation, and what it does not publish."""

import ast
import json
import re
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

import yaml

from contexts.corpus.addresses import path_key
from contexts.corpus.examples.names import parse_python
from contexts.corpus.markup.markdown import front_matter
from contexts.corpus.project import Project
from contexts.corpus.sites.navigation import Item, Key, mkdocs_items, script_items, sphinx_items
from contexts.errors import ContextError

# Plug-ins that we resolve ourselves, or that add no text to a page.
_HARMLESS = re.compile(
    r"(material/)?(search|mkdocstrings|autorefs|include-markdown|redirects|minify|social|tags|privacy|offline"
    r"|optimize|typeset|glightbox|section-index|mike|llmstxt|git-.*)"
)
_BUILT = ("site", "_build/html", "build/html", ".vitepress/dist", "build")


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
    folder: Path | None = None
    """Of its settings."""

    @property
    def how_to_read_the_build(self) -> str:
        folders = [self.folder / name for name in _BUILT] if self.folder else []
        built = next((folder for folder in folders if (folder / "index.html").is_file()), None)
        if built:
            return f"To read the site as it was last built, name {built} as the docs"
        return "To read the site as its visitors see it, build it and name the built folder as the docs"


def read_site(project: Project, files: Sequence[Path]) -> Site:
    """Raises ContextError if the settings cannot be read."""
    for read in (_mkdocs, _sphinx, _vitepress, _docusaurus):
        if site := read(project, files):
            return replace(site, summary=site.summary or _package_summary(project))
    return Site(summary=_package_summary(project))


def _package_summary(project: Project) -> str:
    with suppress(ValueError, ContextError, KeyError, TypeError):
        if (file := project.root / "pyproject.toml").is_file():
            return str(tomllib.loads(_text(file))["project"]["description"])
        return str(json.loads(_text(project.root / "package.json"))["description"])
    return ""


def _settings(project: Project, *names: str) -> Path | None:
    folders = dict.fromkeys((project.docs, project.docs.parent, project.root, project.root / "website"))
    inside = (folder for folder in folders if folder.is_relative_to(project.root))
    return next((file for folder in inside for name in names for file in sorted(folder.glob(name))), None)


def _text(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise ContextError(f"cannot read {file.name}: {error.strerror}") from error


def _mkdocs(project: Project, files: Sequence[Path]) -> Site | None:
    if not (file := _settings(project, "mkdocs.y*ml", "zensical.toml")):
        return None
    try:
        is_toml = file.suffix == ".toml"
        said = (
            tomllib.loads(_text(file)).get("project") if is_toml else yaml.load(_text(file), yaml.BaseLoader)
        )
    except (yaml.YAMLError, tomllib.TOMLDecodeError) as error:
        raise ContextError(f"{file.name} is not valid ({' '.join(str(error).split())[:200]})") from error
    if (
        not isinstance(said, dict)
        or (file.parent / str(said.get("docs_dir", "docs"))).resolve() != project.docs
    ):
        return None
    plugins = [next(iter(one), "") if isinstance(one, dict) else one for one in said.get("plugins") or ()]
    return Site(
        "MkDocs",
        str(said.get("site_name", "")),
        str(said.get("site_description", "")),
        list(mkdocs_items(said.get("nav"))),
        [*f"{said.get('exclude_docs', '')}\n{said.get('draft_docs', '')}".splitlines(), "/templates/"],
        [*(name for name in map(str, plugins) if not _HARMLESS.fullmatch(name)), *said.get("hooks", ())],
        file.parent,
    )


def _sphinx(project: Project, files: Sequence[Path]) -> Site | None:
    if not (file := project.docs / "conf.py").is_file():
        return None
    said: dict[str, Any] = {}
    for statement in getattr(parse_python(_text(file)), "body", ()):
        if isinstance(statement, ast.Assign) and isinstance(name := statement.targets[0], ast.Name):
            with suppress(ValueError, TypeError):
                said[name.id] = ast.literal_eval(statement.value)
    sources: dict[str, Callable[[], str]] = {
        project.name_of(page.with_suffix("")): partial(_text, page) for page in files
    }
    root = str(said.get("root_doc") or said.get("master_doc") or "index")
    unpublished = [f"/{pattern}" for pattern in said.get("exclude_patterns", ())]
    title = str(said.get("project", ""))
    return Site("Sphinx", title, "", sphinx_items(root, sources), unpublished, (), project.docs)


def _vitepress(project: Project, files: Sequence[Path]) -> Site | None:
    if not (file := _settings(project, ".vitepress/config.*", ".vitepress/config/index.*")):
        return None
    home = next(folder for folder in file.parents if folder.name == ".vitepress")
    beside = (one for one in sorted(home.rglob("*sidebar*.*")) if not {"dist", "cache"} & set(one.parts))
    script = "\n".join(map(_text, [file, *(one for one in beside if one.suffix.endswith("s"))]))
    excluded = re.search(r"srcExclude *: *\[(.*?)\]", script, re.S)
    unpublished = ["/public/", *re.findall(r"""["'](.+?)["']""", excluded[1] if excluded else "")]
    title, summary = _string(script, "title"), _string(script, "description")
    return Site("VitePress", title, summary, list(script_items(script)), unpublished, (), home.parent)


def _docusaurus(project: Project, files: Sequence[Path]) -> Site | None:
    if not (file := _settings(project, "docusaurus.config.*", "siteConfig.js")):
        return None
    script, sidebars = _text(file), next(iter(sorted(file.parent.glob("sidebars.*"))), None)
    values = {page: front_matter(_text(page))[0] for page in files}
    in_order = sorted(files, key=lambda page: _position(page, values[page], project))
    keys = {page: path_key(project.name_of(page)) for page in in_order}
    # A sidebar names a page by its id, which has no number prefixes and which the page may set itself.
    ids: dict[Key, Key] = {}
    for page, key in keys.items():
        *folders, name = (
            re.sub(r"^\d+[-_. ]+", "", p) for p in project.name_of(page.with_suffix("")).split("/")
        )
        ids[path_key("/".join([*folders, values[page].get("id", name)]))] = key

    def expand(folder: str) -> list[Key]:
        return [key for key in keys.values() if key[: len(path_key(folder))] == path_key(folder)]

    found = script_items(_text(sidebars), expand) if sidebars else map(Item, expand("."))
    items = [replace(item, key=ids.get(item.key, item.key)) for item in found]
    items = [
        item
        if item.section or len(item.key) < 2
        else replace(item, section=_label(project.docs / item.key[0]))
        for item in items
    ]
    drafts = [f"/{project.name_of(page)}" for page in files if values[page].get("draft") == "true"]
    title, summary = _string(script, "title"), _string(script, "tagline")
    return Site("Docusaurus", title, summary, items, ["_*", *drafts], (), file.parent)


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
            said = json.loads(_text(file)) if file.suffix == ".json" else yaml.safe_load(_text(file))
            return said if isinstance(said, dict) else {}
    return {}


def _string(script: str, key: str) -> str:
    found = re.search(rf"""\b{key} *:\s*(["'`])((?:\\.|(?!\1).)*)\1""", script)
    return re.sub(r"\\(.)", r"\1", found[2]) if found else ""
