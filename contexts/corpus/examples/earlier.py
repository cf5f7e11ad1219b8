"""Find the earlier code that an example needs, in any language."""

from collections.abc import Callable, Iterable, Sequence, Set
from typing import NamedTuple, TypeVar

Piece = TypeVar("Piece")


class Names(NamedTuple):
    """The global names of a piece of code."""

    defines: Set[str] = frozenset()
    needs: Set[str] = frozenset()
    changes: Set[str] = frozenset()
    """Those whose value it alters, so that later code needs both it and their definition."""


def defining(
    wanted: Iterable[str], earlier: Sequence[Piece], names_of: Callable[[Piece], Names]
) -> tuple[list[Piece], set[str]]:
    """Return the earlier pieces that the wanted names depend on, in order, and the names still undefined."""
    missing, chosen = set(wanted), []
    for piece in reversed(earlier):
        if not missing:
            break
        names = names_of(piece)
        if missing & (names.defines | names.changes):
            chosen.append(piece)
            missing = (missing - names.defines) | names.needs
    return chosen[::-1], missing
