"""The size limits of a corpus, and the errors for exceeding them."""

from contexts.errors import ContextError

PAGES = 10_000
FILE_BYTES = 20_000_000
CORPUS_BYTES = 200_000_000
INDEX_DEPTH = 3
"""How many indexes may lie between the source and a page, the source not counted."""
INCLUDE_DEPTH = 8


class TooLarge(ContextError):
    """One file is over the limit."""

    def __init__(self) -> None:
        super().__init__(f"larger than the limit of {FILE_BYTES // 10**6} MB for one file")


def check_size(source: str, *, pages: int = 0, size: int = 0) -> None:
    fix = "Name a part of the docs: a subfolder, or an index of fewer pages."
    if pages > PAGES:
        raise ContextError(f"{source} has more than the limit of {PAGES:,} pages. {fix}")
    if size > CORPUS_BYTES:
        raise ContextError(f"{source} holds more than the limit of {CORPUS_BYTES // 10**6} MB. {fix}")
