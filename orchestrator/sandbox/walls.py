"""What a confined program may see, and the protocol of the programs that enforce it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol


@dataclass(frozen=True)
class View:
    root: Path
    """The cell's folder, which holds `workspace`, `home`, `tmp` and `control`."""
    readable: tuple[Path, ...]
    sockets: tuple[Path, ...]
    hidden: tuple[Path, ...]
    """Kept out of sight even where they lie below something readable."""


class Walls(Protocol):
    name: str
    own_network: bool
    """Whether loopback inside is apart from ours, so that ports need a bridge."""

    def inside(self, root: Path, part: str) -> str:
        """How a confined program spells one of the cell's folders."""

    def wrap(self, view: View, argv: list[str]) -> list[str]: ...


class NoWalls:
    name = "none"
    own_network = False

    def inside(self, root: Path, part: str) -> str:
        return str(root / part)

    def wrap(self, view: View, argv: list[str]) -> list[str]:
        return argv
