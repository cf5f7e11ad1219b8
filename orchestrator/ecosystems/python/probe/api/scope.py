"""Track a script's variables, and recognise guards such as `hasattr` that excuse a missing API."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Optional

from .values import Known, OwnClass, either

Names = dict[str, Optional[Known]]  # noqa: UP045
EVERY_KIND = frozenset({"module", "name", "attribute", "keyword"})
_CAUGHT = {
    "ImportError": {"module", "name"},
    "ModuleNotFoundError": {"module"},
    "AttributeError": {"attribute"},
    "TypeError": {"keyword"},
    # Scripts wrap all their work in this just to print the error, so it excuses imports alone.
    "Exception": {"module", "name"},
    "BaseException": {"module", "name"},
}
_FEATURE_TEST = re.compile(
    r"TYPE_CHECKING|__version__|version_info|\b(version|Version|find_spec|signature)\("
)


@dataclass
class Scope:
    parent: Scope | None = None
    owner: OwnClass | None = None
    """The class whose body or method this is."""
    inline: bool = False
    """A class body or a comprehension, which runs at once and so sees the names around it as they stand."""
    names: Names = field(default_factory=dict)
    """As they stand at the statement being read."""
    ever: Names = field(default_factory=dict)
    """Over the whole body, which is what a function that is called at some later time may see."""

    def bind(self, name: str, value: Known | None) -> None:
        self.names[name] = value
        self.ever[name] = either([self.ever.get(name, value), value])

    def lookup(self, name: str) -> Known | None:
        """Raises KeyError for a name that the script never binds."""
        if name in self.names or self.parent is None:
            return self.names[name]
        return self.parent.lookup(name) if self.inline else self.parent.outer(name)

    def outer(self, name: str) -> Known | None:
        if self.parent is None or (name in self.ever and not self.inline):
            return self.ever[name]
        return self.parent.outer(name)


def merged(branches: Sequence[Names]) -> Names:
    every = {name for branch in branches for name in branch}
    return {name: either(branch[name] for branch in branches if name in branch) for name in every}


@dataclass
class Facts:
    """True of the script as a whole, wherever they are written."""

    stored: Counter[str] = field(default_factory=Counter)
    """Attributes that it assigns."""
    tested: set[str] = field(default_factory=set)
    """Attributes that it asks for, sets or registers by a string."""
    defined: set[str] = field(default_factory=set)
    """Members of its own classes."""
    shared: set[str] = field(default_factory=set)
    """Names declared global or nonlocal, which any call may rebind."""
    postpones_annotations: bool = False

    def gather(self, tree: ast.AST) -> None:
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.module == "__future__":
                self.postpones_annotations |= any(alias.name == "annotations" for alias in node.names)
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                self.stored[node.attr] += 1
            elif isinstance(node, (ast.Global, ast.Nonlocal)):
                self.shared.update(node.names)
            elif isinstance(node, ast.ClassDef):
                self.defined.update(class_members(node))
                self.tested.update(text for one in node.decorator_list for text in _texts(one))
            elif isinstance(node, ast.Call) and last_name(node.func) in ("hasattr", "getattr", "setattr"):
                self.tested.update(text for one in node.args[1:2] for text in _texts(one))
            elif isinstance(node, ast.Call) and last_name(node.func).startswith("register"):
                self.tested.update(text for one in node.args[:1] for text in _texts(one))


def _texts(node: ast.AST) -> list[str]:
    return [
        one.value for one in ast.walk(node) if isinstance(one, ast.Constant) and isinstance(one.value, str)
    ]


def last_name(node: ast.AST | None) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def class_members(node: ast.ClassDef) -> set[str]:
    definitions = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    return {
        name
        for one in node.body
        for name in ([one.name] if isinstance(one, definitions) else assigned([one]))
    }


def assigned(body: Iterable[ast.AST]) -> set[str]:
    nodes = (node for statement in body for node in ast.walk(statement))
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def excused_by(exceptions: ast.AST | None) -> frozenset[str]:
    """The kinds of misuse that catching these exceptions takes care of."""
    names = [last_name(one) for one in ast.walk(exceptions)] if exceptions else ["Exception"]
    return frozenset(kind for name in names for kind in _CAUGHT.get(name, ()))


def gives_up(body: Sequence[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.Expr) and isinstance(last.value, ast.Call):
        return last_name(last.value.func) in ("exit", "quit", "_exit")
    return isinstance(last, ast.Raise)


def tests_a_feature(test: ast.expr) -> bool:
    """Whether a condition picks code by what is installed. Strings in it have no say."""
    words = (
        last_name(one.func) + "(" if isinstance(one, ast.Call) else last_name(one) for one in ast.walk(test)
    )
    return any(_FEATURE_TEST.search(word) for word in words)


def probed_attributes(test: ast.expr) -> list[ast.Call]:
    calls = (one for one in ast.walk(test) if isinstance(one, ast.Call))
    return [one for one in calls if last_name(one.func) == "hasattr" and len(one.args) == 2]
