"""Render a package's signatures and docstrings as Markdown with griffe, without importing it."""

import logging
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import cast

import griffe

from contexts.corpus.lines import Line, fenced, source_lines
from contexts.corpus.markup.rst import Directive, Rst
from contexts.corpus.project import Project

_SHOWN_DECORATORS = ("classmethod", "staticmethod", "property", "dataclass", "deprecated", "contextmanager")
_SHOWN_METHODS = {"__init__", "__call__"}
_LONGEST_VALUE = 120


class _Loader(griffe.GriffeLoader):
    def _get_or_create_parent_module(
        self, module: griffe.Module, subparts: tuple[str, ...], subpath: Path
    ) -> griffe.Module:
        """griffe skips a subfolder without `__init__.py`, such as `flask.sansio`. Python imports it."""
        parent: griffe.Object | griffe.Alias = module
        for depth, name in enumerate(subparts[:-1], 2):
            if not (isinstance(parent, griffe.Module) and name.isidentifier()):
                break
            if name not in parent.members:
                folder = subpath.parents[len(subparts) - depth + (subpath.stem == "__init__")]
                parent.set_member(name, self._create_module(name, [folder]))
            parent = parent.members[name]
        return super()._get_or_create_parent_module(module, subparts, subpath)


class Api:
    def __init__(
        self,
        folders: Sequence[Path],
        project: Project | None = None,
        resolve: Callable[[Directive], list[Line] | None] = lambda directive: None,
    ) -> None:
        """`resolve` expands the directives within docstrings."""
        self._project, self._resolve = project, resolve
        logging.getLogger("griffe").setLevel(logging.CRITICAL)
        self._folders = list(folders)
        self._loader = _Loader(search_paths=self._folders, allow_inspection=False)
        self._tried: set[str] = set()
        self._unreadable: list[Line] = []

    def take_unreadable(self) -> list[Line]:
        """Return the headings of the latest sections whose docstrings only an import would give."""
        headings, self._unreadable = self._unreadable, []
        return headings

    def find(self, path: str) -> griffe.Object | None:
        """The object behind a dotted path, through any re-exports."""
        try:
            self._load(path.partition(".")[0])
            member = self._loader.modules_collection[path]
            if member.is_alias:  # it may come from another package
                self._load(member.target_path.partition(".")[0])
            return self.target(member)
        except (KeyError, ValueError, griffe.GriffeError):
            return self._served_lazily(path)

    def _served_lazily(self, path: str) -> griffe.Object | None:
        """What a module's `__getattr__` gives for a name that its source spells out as a string."""
        holder, _, name = path.rpartition(".")
        module = self.find(holder) if holder else None
        if module and not module.is_module:
            return self.target(module.members[name]) if name in module.members else None
        if not module or "__getattr__" not in module.members:
            return None
        if not re.search(rf"""["']{re.escape(name)}["']""", module.source):
            return None
        # A deprecated name is often kept as `_Name`, and a lazily imported one under its own.
        for wanted in (name, f"_{name}"):
            found = (one.members.get(wanted) for one in _modules_in(module.package))
            if target := next((one for one in found if one and not one.is_alias), None):
                return self.target(target)
        return griffe.Attribute(name, parent=cast(griffe.Module, module))

    def _load(self, package: str) -> None:
        if package in self._tried or not package.isidentifier():
            return
        self._tried.add(package)
        try:
            module = self._loader.load(package, try_relative_path=False)
            if isinstance(module, griffe.Module):
                self._loader.expand_exports(module)
                self._loader.expand_wildcards(module, external=False)
        except (ImportError, griffe.GriffeError, RecursionError):
            pass

    @staticmethod
    def target(member: griffe.Object | griffe.Alias) -> griffe.Object | None:
        try:
            return member.final_target if isinstance(member, griffe.Alias) else member
        except griffe.GriffeError:
            return None

    def exported(self, module: griffe.Object) -> Iterator[tuple[str, griffe.Object]]:
        """What `__all__` lists, or else what a module defines and a package passes on from within."""
        listed = None if module.exports is None else {str(name) for name in module.exports}
        for name, member in module.members.items():
            target = self.target(member)
            if target is None or target.is_module or not member.runtime:
                continue
            if listed is not None:
                wanted = name in listed
            elif member.is_alias:
                wanted = module.is_init_module and target.package is module.package
            else:
                wanted = not target.is_attribute or target.has_docstring or name.isupper()
            if wanted and not name.startswith("_"):
                yield name, target

    def file_of(self, item: griffe.Object) -> str:
        try:
            file = item.filepath if isinstance(item.filepath, Path) else item.filepath[0]
        except griffe.GriffeError:
            return item.path
        if self._project and file.is_relative_to(self._project.root) and "site-packages" not in file.parts:
            return self._project.name_of(file)
        inside = [file.relative_to(folder) for folder in self._folders if file.is_relative_to(folder)]
        return inside[0].as_posix() if inside else file.name

    def load_bases(self, item: griffe.Object) -> None:
        """Also read the packages that a class inherits from."""
        for owner in (item, *_ancestors(item)):
            for base in getattr(owner, "bases", ()):
                package = str(getattr(base, "canonical_path", base)).partition(".")[0]
                if package not in sys.stdlib_module_names:
                    self._load(package)

    def docstring(self, item: griffe.Object, level: int) -> list[Line]:
        item = _documented(item)
        if not item.docstring or not item.docstring.value:
            return []
        first = item.docstring.lineno
        if first and isinstance(item.filepath, Path) and item.filepath in item.lines_collection:
            # The value has lost the blank lines that followed the opening quotes.
            source = item.lines_collection[item.filepath][first - 1 : item.docstring.endlineno]
            opening = item.docstring.value.partition("\n")[0].strip()
            first += next((offset for offset, line in enumerate(source) if opening in line), 0)
        lines = Rst(self._resolve, top_level=level + 1).convert(
            source_lines(item.docstring.value, self.file_of(item), first)
        )
        return [*lines, lines[-1].with_text("")] if lines else []

    def section(self, item: griffe.Object, path: str, level: int) -> list[Line]:
        """An object's heading, signature and docstring."""
        at = Line("", self.file_of(item), item.lineno or None)
        module, _, name = path.rpartition(".")
        self._unreadable += [at] * _is_documented_at_run_time(item)
        heading = [at.with_text(f"{'#' * min(level, 6)} `{path}`"), at]
        if item.is_module:
            return [*heading, *self.docstring(item, level)]
        if module and item.parent and item.parent.is_module:
            heading += [at.with_text(f"`from {module} import {name}`"), at]
        code = fenced([at.with_text(line) for line in _signature(item, name)], "python-signature")
        return [*heading, *code, at, *self.docstring(item, level)]

    def members(
        self,
        item: griffe.Object,
        path: str,
        level: int,
        wanted: Callable[[str], bool] = lambda name: True,
        *,
        inherited: bool = False,
        hidden: str = "",
    ) -> Iterator[list[Line]]:
        """A section for each public member of a class or module, and documented ones that match `hidden`."""
        if not (item.is_module or item.is_class):
            return
        for name, member in (
            self.exported(item) if item.is_module else self._class_members(item, inherited, hidden)
        ):
            if wanted(name):
                yield self.section(member, f"{path}.{name}", level)
                if member.is_class and item.is_module:
                    yield from self.members(
                        member, f"{path}.{name}", level + 1, inherited=inherited, hidden=hidden
                    )

    def _class_members(
        self, item: griffe.Object, inherited: bool, hidden: str
    ) -> Iterator[tuple[str, griffe.Object]]:
        owners: dict[str, griffe.Object] = {}
        for owner in (item, *_ancestors(item)):
            owners |= {name: owner for name in owner.members if name not in owners}
        for name, owner in owners.items():
            target = (
                self.target(owner.members[name]) if inherited or owner is item or _is_hidden(owner) else None
            )
            if target is None:
                continue
            if name.startswith("_") and name not in _SHOWN_METHODS:
                is_shown = target.has_docstring and bool(re.fullmatch(hidden, name))
            elif target.is_attribute or name == "__init__":
                is_shown = _documented(target).has_docstring or _is_documented_at_run_time(target)
            else:
                is_shown = True
            if is_shown:
                yield name, target


def _modules_in(module: griffe.Object) -> Iterator[griffe.Object]:
    yield module
    for member in module.members.values():
        if isinstance(member, griffe.Module):
            yield from _modules_in(member)


def _ancestors(item: griffe.Object) -> list[griffe.Class]:
    try:
        return item.mro() if isinstance(item, griffe.Class) else []
    except (ValueError, griffe.GriffeError):
        return []


def _documented(item: griffe.Object) -> griffe.Object:
    """Return the object whose docstring Sphinx shows for this one.

    `#:` comments document an attribute, and a method has the docstring that it overrides. An attribute that
    is another name for a function or class has that one's, and a module's instance has its class's.
    """
    if item.has_docstring:
        return item
    if item.is_attribute and item.lineno and isinstance(item.filepath, Path):
        above = (
            item.lines_collection[item.filepath][: item.lineno - 1]
            if item.filepath in item.lines_collection
            else []
        )
        comment = [
            line.strip()[3:]
            for line in takewhile(lambda line: line.strip().startswith("#:"), reversed(above))
        ]
        if comment:
            first, last = item.lineno - len(comment), item.lineno - 1
            item.docstring = griffe.Docstring(
                "\n" + "\n".join(reversed(comment)), lineno=first, endlineno=last
            )
            return item
    if named := _named_by(item) or _class_of(item):
        return named
    if item.parent is None or item.name.startswith("_"):
        return item
    inherited = (
        Api.target(base.members[item.name]) for base in _ancestors(item.parent) if item.name in base.members
    )
    return next((member for member in inherited if member and member.has_docstring), item)


def _is_documented_at_run_time(item: griffe.Object) -> bool:
    """Whether an object has no docstring in its source, and is compiled or has `__doc__` set by code."""
    shown = _documented(item)
    if (shown.has_docstring and shown is not _class_of(item)) or not isinstance(file := item.filepath, Path):
        return False
    if file.suffix == ".pyi":
        return not item.is_attribute and not file.with_suffix(".py").exists()
    makers = [getattr(item, "value", None), *(one.value for one in getattr(item, "decorators", ()))]
    for maker in makers:
        with suppress(KeyError, ValueError, AttributeError, griffe.GriffeError):
            found = item.modules_collection[getattr(maker, "canonical_path", "")]
            if found.is_function and re.search(r"__doc__ \+?= ", found.source):
                return True
    return any(f"{item.name}.__doc__ = " in line for line in item.module.lines)


def _named_by(item: griffe.Object) -> griffe.Object | None:
    """Return the function or class that an attribute is set to, as by `read = files.read`."""
    seen, found = set(), cast(griffe.Object | None, item)
    while isinstance(found, griffe.Attribute) and found.path not in seen:
        seen.add(found.path)
        if not isinstance(found.value, griffe.ExprName | griffe.ExprAttribute):
            return None
        try:
            found = Api.target(item.modules_collection[found.value.canonical_path])
        except (KeyError, ValueError, griffe.GriffeError):
            return None
    return found if seen and found and (found.is_function or found.is_class) else None


def _class_of(item: griffe.Object) -> griffe.Object | None:
    """Return the class that a module's attribute is made of, as by `registry = Registry()`."""
    if (
        isinstance(value := getattr(item, "value", None), griffe.ExprCall)
        and item.parent
        and item.parent.is_module
    ):
        with suppress(KeyError, ValueError, griffe.GriffeError):
            found = Api.target(item.modules_collection[value.canonical_path])
            return found if found and found.is_class and found.package is item.package else None
    return None


def _is_hidden(base: griffe.Object) -> bool:
    """What a class inherits from a private base, or one in a private module, is documented nowhere else."""
    return base.name.startswith("_") or ("._" in base.path and base.name not in base.package.members)


def _signature(item: griffe.Object, name: str) -> list[str]:
    decorators = [
        f"@{_short(decorator.value, 400)}"
        for decorator in getattr(item, "decorators", ())
        if str(decorator.value).partition("(")[0].endswith(_SHOWN_DECORATORS)
    ]
    if isinstance(item, griffe.Function):
        return [*decorators, *_function(item, name)]
    if isinstance(item, griffe.Class):
        bases = f"({', '.join(map(str, item.bases))})" if item.bases else ""
        body = [
            _attribute(member, key)
            for key, member in item.members.items()
            if isinstance(member, griffe.Attribute)
            and not key.startswith("_")
            and (member.annotation or "class-attribute" in member.labels)
        ]
        makers = [owner.members.get("__init__") for owner in (item, *_ancestors(item))]
        if maker := next((found for found in makers if isinstance(found, griffe.Function)), None):
            body += _function(maker, "__init__")
        return [*decorators, f"class {name}{bases}:", *(f"    {line}" for line in body or ["..."])]
    return [_attribute(item, name)]


def _attribute(item: griffe.Object, name: str) -> str:
    annotation, value = getattr(item, "annotation", None), getattr(item, "value", None)
    if item.labels == {"instance-attribute"}:
        value = None
    return name + (f": {annotation}" if annotation else "") + (f" = {_short(value)}" if value else "")


def _function(function: griffe.Function, name: str) -> list[str]:
    kinds = griffe.ParameterKind
    parts: list[str] = []
    previous = None
    for parameter in function.parameters:
        if previous is kinds.positional_only and parameter.kind is not previous:
            parts.append("/")
        if parameter.kind is kinds.keyword_only and previous not in (parameter.kind, kinds.var_positional):
            parts.append("*")
        stars = "*" * (parameter.kind is kinds.var_positional) + "**" * (parameter.kind is kinds.var_keyword)
        text = (
            stars + parameter.name + (f": {_bare_type(parameter.annotation)}" if parameter.annotation else "")
        )
        if parameter.default is not None and not stars:
            text += f"{' = ' if parameter.annotation else '='}{_short(parameter.default)}"
        parts.append(text)
        previous = parameter.kind
    if previous is kinds.positional_only:
        parts.append("/")
    opening = f"{'async ' if 'async' in function.labels else ''}def {name}("
    closing = f") -> {function.returns}: ..." if function.returns else "): ..."
    if len(whole := opening + ", ".join(parts) + closing) <= 100:
        return [whole]
    return [opening, *(f"    {part}," for part in parts), closing]


def _bare_type(annotation: object) -> str:
    return " ".join(str(annotation).replace("\\n", " ").split())


def _short(value: object, longest: int = _LONGEST_VALUE) -> str:
    text = str(value)
    return text if len(text) <= longest and "\n" not in text else "..."
