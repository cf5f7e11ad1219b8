"""Import installed modules for the checker, and tell a missing name from one that cannot be inspected."""

from __future__ import annotations

import ast
import difflib
import importlib
import re
import sys
import sysconfig
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType

from .values import Known, Real

# The standard library is not checked. These parts of it are followed, because types flow through them.
_FOLLOWED = {"abc", "asyncio", "collections", "contextlib", "dataclasses", "typing"}
_failures: dict[str, BaseException] = {}


class Absent(Exception):
    """What was looked up certainly does not exist."""


class Unimportable(Exception):
    pass


class NoPrograms:
    """An import hook: importing a package's `__main__` would run its program."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name.endswith(".__main__"):
            raise ImportError(f"{name} is a program")


def standard(module: str) -> bool:
    top = module.partition(".")[0]
    if hasattr(sys, "stdlib_module_names"):
        return top in sys.stdlib_module_names or top in ("__main__", "test", "typing_extensions")
    home = Path(sysconfig.get_path("stdlib"))
    return top in sys.builtin_module_names or (home / top).is_dir() or (home / f"{top}.py").is_file()


def load(name: str) -> ModuleType | None:
    if name in _failures or (
        standard(name) and name.partition(".")[0] not in (*_FOLLOWED, "typing_extensions")
    ):
        return None
    try:
        return importlib.import_module(name)
    except BaseException as error:
        _failures[name] = error
        return None


def insist_on(name: str, configuration: str = "") -> None:
    if load(name) is None and configuration:
        _failures.pop(name, None)
        try:
            exec(configuration, {"__name__": "setup"})
        except Exception as error:
            raise Unimportable(f"the set-up code failed with {_summary(error)}") from None
    if load(name) is None:
        raise Unimportable(f"the library's module {name} cannot be imported: {_summary(_failures.get(name))}")


def _summary(error: BaseException | None) -> str:
    return textwrap.shorten(f"{type(error).__name__}: {error}", 400, placeholder=" ...")


def find(name: str) -> Real | None:
    """Raises Absent, with the first part of the name that its package does not have."""
    parts = name.split(".")
    module = None
    for path in (".".join(parts[: count + 1]) for count in range(len(parts))):
        parent, module = module, load(path)
        if module is None:
            if parent is not None and _not_found(path) and not _separate_package(parent, path):
                raise Absent(path)
            return None
    return Real(module, name)


def attribute(module: Real, name: str) -> Known | None:
    path = f"{module.name}.{name}"
    try:
        return Real(getattr(module.target, name), path)
    except BaseException as error:
        refusal = error
    real_path = f"{module.target.__name__}.{name}"
    if (child := load(real_path)) is not None:
        return Real(child, path)
    if not _not_found(real_path) or _separate_package(module.target, real_path):
        return None
    if not isinstance(refusal, (AttributeError, ImportError)) or _wants_a_package(refusal, real_path):
        return None
    if name in _tried_imports(module.target.__name__) or _set_later(real_path):
        return None
    raise Absent(path)


def _set_later(path: str) -> bool:
    """Whether some code of a package assigns this attribute of a module, as in `cherrypy.session = ...`."""
    assignment = re.compile(rf"^ +{re.escape(path)} = ", re.M)
    return any(path in text and assignment.search(text) for text in sources(path.partition(".")[0]).values())


@cache
def _tried_imports(module: str) -> frozenset[str]:
    """The names that a module imports in a `try`, and so lacks if an optional dependency is absent."""
    try:
        tree = ast.parse(sources(module.partition(".")[0]).get(module, ""))
    except (SyntaxError, ValueError):
        return frozenset()
    tried = (node for one in tree.body if isinstance(one, ast.Try) for node in ast.walk(one))
    return frozenset(node.asname or node.name for node in tried if isinstance(node, ast.alias))


def _not_found(path: str) -> bool:
    error = _failures.get(path)
    return isinstance(error, ModuleNotFoundError) and error.name == path and not standard(path)


def _wants_a_package(error: BaseException | None, path: str) -> bool:
    """Whether a lazy name failed only for lack of an optional dependency."""
    while error is not None:
        if isinstance(error, ModuleNotFoundError) and error.name != path:
            return True
        if isinstance(error, ImportError) and "install" in str(error).lower():
            return True
        error = error.__cause__ or error.__context__
    return False


def _separate_package(parent: ModuleType, path: str) -> bool:
    """A namespace package takes in other distributions, which may be absent. A misspelling is not one."""
    if vars(parent).get("__file__") or not path.rpartition(".")[2].islower():
        return False
    if "." in parent.__name__:
        return not difflib.get_close_matches(path.rpartition(".")[2], children(parent), 1, 0.65)
    distribution = re.sub(r"[._]", "-", path)
    site = Path(sysconfig.get_path("purelib"))
    notes = [*site.glob(f"{parent.__name__}-*.dist-info/METADATA")]
    return not notes or any(distribution in note.read_text("utf-8", "replace") for note in notes)


def children(package: object) -> list[str]:
    """The public modules directly in a package, namespace packages included."""
    found = set()
    for folder in vars(package).get("__path__", ()):
        for path in Path(folder).glob("[a-zA-Z]*"):
            name = path.name.partition(".")[0]
            if name.isidentifier() and (path.suffix in (".py", ".so") or any(path.rglob("*.py"))):
                found.add(name)
    return sorted(found)


@cache
def sources(top: str) -> dict[str, str]:
    """The text of each module of an installed package, by dotted name."""
    return dict(_read_sources(top)) if not standard(top) else {}


@cache
def declared_types(top: str) -> frozenset[str]:
    """The classes and aliases that a package's stubs declare, and those that its code makes conditionally."""
    folders = vars(sys.modules[top]).get("__path__", ()) if top in sys.modules else ()
    stubs = (path.read_text("utf-8", "replace") for one in folders for path in Path(one).rglob("*.pyi"))
    found = [re.findall(r"^(?:class )?(\w+)", text, re.M) for text in stubs]
    found += [
        re.findall(r"^ +(?:class )?([A-Z]\w*)(?=[(:]| =)", text, re.M) for text in sources(top).values()
    ]
    return frozenset(name for names in found for name in names)


def _read_sources(top: str) -> Iterator[tuple[str, str]]:
    names = vars(sys.modules[top]) if top in sys.modules else {}
    if "__path__" not in names and str(names.get("__file__")).endswith(".py"):
        yield top, Path(names["__file__"]).read_text("utf-8", "replace")
    for folder in map(Path, names.get("__path__", ())):
        for path in sorted(folder.rglob("*.py")):
            name = ".".join((top, *path.relative_to(folder).with_suffix("").parts)).removesuffix(".__init__")
            with suppress(OSError):
                yield name, path.read_text("utf-8", "replace")


def public_name(kind: type) -> str:
    """The shortest path to a class along the packages that hold it."""
    parts = str(kind.__module__).split(".")
    for count in range(1, len(parts)):
        package = sys.modules.get(".".join(parts[:count]))
        names = vars(package) if package else {}
        if kind.__name__ in names or kind.__name__ in names.get("__all__", ()):
            with suppress(Exception):
                if getattr(package, kind.__name__) is kind:
                    return ".".join([*parts[:count], kind.__name__])
    return f"{kind.__module__}.{kind.__name__}"
