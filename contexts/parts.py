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
        ended = not bare
        if fence:
            fence = "" if bare.startswith(fence) and not bare.strip(fence[0]) else fence
        elif bare.startswith(("```", "~~~")) and "`" not in (rest := bare.lstrip(bare[0])):
            fence = bare[: len(bare) - len(rest)]
    if block:
        yield "".join(block)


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
