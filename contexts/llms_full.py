"""All of the docs at once: in the prompt, or as one file."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import Literal

from contexts.attachment import Attachment
from contexts.context import Context, Services
from contexts.corpus.pages import Corpus
from contexts.errors import ContextError
from contexts.library import Library
from contexts.pages_shown import pages_held
from contexts.settings import Location
from contexts.splitting import blocks, labelled, size

FILE = "llms-full.txt"

# How published files mark a page's start, the surest sign first.
_PAGE_STARTS = (
    r"==> .+ <==$",
    r"---\n\S+\n---$",
    r"---\n(?:\w[\w-]*:.*\n)+---$",
    r"# .+\n+Source: ",
    r"# ",
    r"## ",
)


class LlmsFull(Context):
    """All pages in the prompt, or in one file."""

    delivery: Literal["prompt", "file"] = "prompt"
    """`prompt` gives the model the text with every request. `file` leaves it in the workspace."""
    file: Location | None = None
    """A published llms-full.txt, by path or URL, in place of one that is made from the corpus."""

    def prepare(self, library: Library, services: Services) -> Attachment:
        corpus = services.corpus(library)
        documents = _published(self.file) if self.file else _documents(corpus)
        kept = len(documents) if self.delivery == "file" else _how_many_fit(documents, services)
        text = "".join(documents[:kept])
        share = size(text) / sum(map(size, documents))
        pages = pages_held(text, corpus) if self.file else [page.path for page in corpus.pages[:kept]]

        notes = []
        if kept < len(documents):
            notes.append(
                f"the docs of {library.name} are too long for the model's window, so only the "
                f"first {kept} of {len(documents)} pages are in the prompt ({share:.0%} of the text)."
            )
            services.warn(f"{notes[-1]} Use a model with a larger window, or `delivery: file`.")
        if self.file:
            notes.append(
                f"the text is a published file, and gives {len(pages)} of the corpus's "
                f"{len(corpus.pages)} pages."
            )
        made = Attachment(corpus=corpus.digest, pages=tuple(pages), notes=tuple(notes))
        if self.delivery == "file":
            instruction = (
                f"The documentation of {library.name} is the file `{FILE}` in your working folder. Read it "
                "carefully before you write code, and base the code on it. If it is too long to read at "
                "once, search it and read the parts that bear on the task."
            )
            return made.model_copy(update={"instruction": instruction, "files": {FILE: text}})
        instruction = (
            f"You have been given the documentation of {library.name}. Read it carefully before you write "
            "code, and base the code on it."
        )
        return made.model_copy(update={"instruction": instruction, "stuffed": text, "share": share})


def _documents(corpus: Corpus) -> list[str]:
    return [labelled(page.path, page.text) + "\n\n" for page in corpus.pages]


def _published(location: str) -> list[str]:
    """The file's own pages, which together are the file."""
    from contexts.corpus.sources import read_document

    text, _ = read_document(location)
    if not text.strip():
        raise ContextError(f"{location} is empty. Give `file` an llms-full.txt, or leave it out.")
    offsets = [0, *accumulate(map(len, blocks(text)))][:-1]
    for sign in _PAGE_STARTS:
        pattern = re.compile(sign, re.M)
        starts = [offset for offset in offsets if pattern.match(text, offset)]
        # A sign that leaves most of the text in one piece is one page's habit, and not the file's.
        bounds = list(zip([0, *starts[1:]], [*starts[1:], len(text)], strict=True))
        if len(starts) > 1 and (sign[0] == "#" or 2 * max(end - start for start, end in bounds) <= len(text)):
            return [text[start:end] for start, end in bounds]
    return [text]


def _how_many_fit(documents: Sequence[str], services: Services) -> int:
    room = services.room()

    def too_long(count: int) -> bool:
        return services.count_tokens("".join(documents[:count])) > room

    # A provider may refuse to count a text that is many windows long.
    most = max(1, bisect_left(list(accumulate(map(size, documents))), 12 * room))
    kept = bisect_left(range(1, most + 1), True, key=too_long) if too_long(most) else most
    if not kept:
        raise ContextError(
            f"the first page alone is longer than the {room:,} tokens that the model's window has "
            "room for. Use a model with a larger window, or `delivery: file`."
        )
    return kept
