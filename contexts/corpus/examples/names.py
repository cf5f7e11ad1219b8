"""Find the names that a code example defines and needs, and the earlier examples that supply them."""

import ast
import builtins
import symtable
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache


def parse_python(code: str | bytes) -> ast.Module | None:
    """None if it is not valid Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def with_definitions(blocks: Sequence[str]) -> str:
    """The last block, after those before it that define its names."""
    chosen: list[str] = []
    missing: frozenset[str] = frozenset()
    for block in reversed(blocks):
        defined, needed = global_names(block) or (frozenset(), frozenset())
        if not chosen or defined & missing:
            chosen.append(block)
            missing = (missing - defined) | needed
        if not missing:
            break
    return "\n\n".join(reversed(chosen)) + "\n"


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
