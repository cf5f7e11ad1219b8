"""The state of one API check: the script's files, their imports, and the uses and misuses found."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from . import modules
from .scope import Facts
from .values import OwnModule, Real


@dataclass
class Use:
    name: str
    identities: list[Hashable]
    """The object itself, then the methods that it overrides."""
    file: str
    node: ast.expr
    certain: bool = True
    target: object = None
    """The object, or for a member its definition in the class, if that is known."""
    keywords: tuple[str, ...] = ()
    filled: tuple[str, ...] = ()
    """Parameters given by position. `*` stands for any, after `*args` or `**kwargs`."""
    unnamed: int = 0
    """How many arguments are given by position to a function that is not known."""

    @property
    def line(self) -> int:
        return self.node.end_lineno or self.node.lineno


class Script:
    def __init__(
        self,
        files: Mapping[str, str],
        library: Sequence[str],
        walker: Callable[..., Any],
        roots: Sequence[str] = (),
    ) -> None:
        self.library, self._walker, self._roots = library, walker, roots
        self.misuses: list[dict[str, Any]] = []
        self.uses: list[Use] = []
        self.unresolved: list[tuple[str, int, str]] = []
        self.imported: set[str] = set()
        self.facts = Facts()
        self.trees: dict[str, ast.Module] = {}
        self._files = files
        self._own: dict[str, OwnModule] = {}
        self._folders: list[PurePosixPath] = []

    def read(self, file: str) -> str | None:
        """Check the file, and those of the others that it imports. Returns why it cannot be parsed."""
        self._folders = [PurePosixPath(file).parent, *map(PurePosixPath, (".", "src", *self._roots))]
        try:
            tree = ast.parse(self._files[file])
        except SyntaxError as error:
            return f"line {error.lineno}: {error.msg}" if error.lineno else error.msg
        except (ValueError, RecursionError, MemoryError) as error:
            return str(error) or "it is nested too deeply"
        self._walk(file, tree)
        return None

    def in_library(self, name: str) -> bool:
        if not self.library:
            return not modules.standard(name)
        return any(f"{name}.".startswith(f"{module}.") for module in self.library)

    def module(self, name: str, file: str, level: int = 0) -> Real | OwnModule | None:
        """What an import in `file` finds. Raises Absent."""
        folders = list(PurePosixPath(file).parents)[level - 1 : level] if level else self._folders
        top = name.partition(".")[0]
        if level or self._shadowed(top, file):
            return self._own_module(name, folders)
        self.imported.add(top)
        return modules.find(name)

    def _shadowed(self, top: str, file: str) -> bool:
        stems = [(folder / top).as_posix() for folder in self._folders]
        if any(
            f"{stem}{end}" in self._files and f"{stem}{end}" != file for stem in stems for end in _ENDINGS
        ):
            return True
        loose = any(path.startswith(f"{stem}/") for stem in stems for path in self._files)
        return loose and modules.load(top) is None

    def _own_module(self, name: str, folders: Sequence[PurePosixPath]) -> OwnModule:
        for folder in folders:
            for ending in _ENDINGS:
                path = folder.joinpath(*name.split(".")).as_posix() + ending
                if path in self._files and path not in self._own:
                    try:
                        self._walk(path, ast.parse(self._files[path]), name)
                    except (SyntaxError, ValueError):
                        break
                if path in self._own:
                    return self._own[path]
        return OwnModule(name)

    def _walk(self, file: str, tree: ast.Module, name: str = "") -> None:
        self._own[file], self.trees[file] = OwnModule(name), tree
        self.facts.gather(tree)
        # A plug-in adds to the library when it is imported, wherever in the file that is.
        for node in ast.walk(tree):
            for alias in node.names if isinstance(node, ast.Import) else ():
                if not self._shadowed(alias.name.partition(".")[0], file):
                    modules.load(alias.name)
        self._walker(self, file).module(tree, self._own[file])


_ENDINGS = (".py", "/__init__.py")
