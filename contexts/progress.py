"""`Progress`: the type of the callback that long work is given to show a progress bar."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol


class Progress(Protocol):
    def __call__(self, label: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
        """Show a bar. The function that it yields advances the bar."""
