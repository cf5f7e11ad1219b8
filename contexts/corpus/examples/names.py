"""Find the names that a Python example defines, imports and needs."""

import ast
import builtins
import symtable
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from importlib import import_module

from contexts.corpus.examples.earlier import Names, defining
from contexts.corpus.examples.imports import Binding, ranked_imports

_STANDARD = (
    *("datetime", "dataclasses", "pathlib", "collections", "typing", "contextlib", "functools", "itertools"),
    *("decimal", "fractions", "enum", "pprint", "io", "unittest.mock"),
)
"""Modules whose names examples often import one by one."""


class Import(Binding):
    def statement(self, local: str) -> str:
        if self.name == "*":
            return f"import {self.module}" + f" as {local}" * (local != self.module.partition(".")[0])
        return f"from {self.module} import {self.name}" + f" as {local}" * (local != self.name)


def parse_python(code: str | bytes) -> ast.Module | None:
    """None if it is not valid Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def with_definitions(blocks: Sequence[str]) -> str:
    """Return the last block, after those before it that define its names."""
    chosen, _ = defining(names_in(blocks[-1]).needs, blocks[:-1], names_in)
    return "\n\n".join([*chosen, blocks[-1]]) + "\n"


def names_in(code: str) -> Names:
    """Return the global names that the code defines and lacks. Code that does not parse has none."""
    return Names(*global_names(code) or ())


def imports_of(code: str) -> Iterator[tuple[str, Import]]:
    """Yield each name that the code imports at its top level, and what that name is bound to."""
    for node in getattr(parse_python(code), "body", ()):
        for alias in node.names if isinstance(node, ast.Import) else ():
            yield alias.asname or alias.name.partition(".")[0], Import(alias.name, "*")
        for alias in node.names if isinstance(node, ast.ImportFrom) and not node.level else ():
            if alias.name != "*":
                yield alias.asname or alias.name, Import(node.module, alias.name)


def likely_imports(
    codes: Iterable[str], api: Iterable[str], modules: Sequence[str]
) -> dict[str, list[Import]]:
    """Return what each name may be imported as, the likeliest first, and the standard library's last.

    `codes` are the docs' examples, and `api` has the dotted names of the library that can be imported.
    """
    shown = [pair for code in codes for pair in imports_of(code)]
    exports = [Import(*name.rpartition(".")[::2]) for name in api]
    inner = {Import(*one.module.rpartition(".")[::2]) for one in exports if "." in one.module}
    exports += sorted((one for one in inner if one.name not in sys.stdlib_module_names), key=str)
    found = ranked_imports([*shown, *((one, Import(one, "*")) for one in modules)], exports, modules)
    standard = [(module, Import(module, "*")) for module in sys.stdlib_module_names]
    for module in _STANDARD:
        names = vars(import_module(module))
        standard += [(name, Import(module, name)) for name in names.get("__all__", names) if name[0] != "_"]
    for name, source in standard:
        found.setdefault(name, []).append(source)
    return found


@lru_cache(maxsize=4096)
def global_names(code: str) -> tuple[frozenset[str], frozenset[str]] | None:
    """The global names that the code defines, and those that it lacks. None if it does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            table = symtable.symtable(code, "example", "exec")
    except (SyntaxError, ValueError, RecursionError):
        return None
    defined = {
        symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned() or symbol.is_imported()
    }
    return frozenset(defined), frozenset(set(_globals_used(table)) - defined - set(dir(builtins)))


def _globals_used(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (
        symbol.get_name() for symbol in table.get_symbols() if symbol.is_global() and symbol.is_referenced()
    )
    for child in table.get_children():
        yield from _globals_used(child)
