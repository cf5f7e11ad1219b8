"""Cut text to a size without losing or changing a character."""

from collections.abc import Iterable, Iterator

BYTES_PER_TOKEN = 4
"""No tokenizer serves every model. English docs come to a little more, so real counts are a little lower."""


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def tokens(text: str) -> int:
    return -(-size(text) // BYTES_PER_TOKEN)


def labelled(page: str, text: str) -> str:
    """Text under a line that says which page it is from."""
    return f"==> {page} <==\n{text}"


def blocks(markdown: str) -> Iterator[str]:
    """Paragraphs, headings and whole fenced code blocks, each with the blank lines after it."""
    block: list[str] = []
    fence, ended = "", False
    for line in markdown.splitlines(keepends=True):
        bare = line.strip()
        if block and bare and not fence and (ended or heading(line)):
            yield "".join(block)
            block = []
        block.append(line)
        fence, ended = open_fence(line, fence), not bare
    if block:
        yield "".join(block)


def open_fence(markdown: str, before: str = "") -> str:
    """The first line of the code block in which the text ends. `before` is that of the text before it."""
    fence = before
    for line in markdown.splitlines():
        bare = line.strip()
        if fence and bare == _marks(bare) and bare.startswith(_marks(fence).strip()):
            fence = ""
        elif not fence and bare.startswith(("```", "~~~")) and "`" not in bare.lstrip("`"):
            fence = line
    return fence


def fenced(markdown: str, before: str) -> str:
    """A piece of a page, with the fences that were cut off put back, so that code still reads as code."""
    after = open_fence(markdown, before)
    closing = ("" if markdown.endswith("\n") else "\n") + _marks(after) + "\n" if after else ""
    return (before and before + "\n") + markdown + closing


def _marks(fence: str) -> str:
    bare = fence.lstrip()
    return fence[: len(fence) - len(bare.lstrip(bare[:1]))]


def heading(block: str) -> tuple[int, str] | None:
    """The level and the words of the heading that a block starts with."""
    marks, _, words = block.partition("\n")[0].partition(" ")
    return (len(marks), words.strip()) if 0 < len(marks) <= 6 and not marks.strip("#") else None


def split(markdown: str, limit: int) -> list[str]:
    """Parts of at most `limit` bytes, cut between blocks where that can be done, and else between lines."""
    return pack((piece for block in blocks(markdown) for piece in cut(block, limit)), limit)


def cut(block: str, limit: int) -> list[str]:
    if size(block) <= limit:
        return [block]
    lines = block.splitlines(keepends=True)
    if len(lines) == 1:
        middle = block.rfind(" ", len(block) // 4, len(block) // 2) + 1 or len(block) // 2
        lines = [block[:middle], block[middle:]]
    return pack((piece for line in lines for piece in cut(line, limit)), limit)


def pack(pieces: Iterable[str], limit: int) -> list[str]:
    groups: list[list[str]] = []
    used = 0
    for piece in pieces:
        if not groups or used + size(piece) > limit:
            groups.append([])
            used = 0
        groups[-1].append(piece)
        used += size(piece)
    return ["".join(group) for group in groups]
