"""Find the code that tasks are made from: the docs' examples."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from contexts.corpus.changelog import is_about_old_versions
from contexts.corpus.examples.blocks import code_blocks
from contexts.corpus.pages import Page
from orchestrator.authoring.drills.drafts import Source
from orchestrator.authoring.drills.language import DrillLanguage

_HEADING = re.compile(r"^#{1,6} +(.*)$", re.M)
_SHOWN_AS_WRONG = re.compile(
    r"^\W*(before|old|wrong|bad|incorrect|don'?t|do not|instead of|avoid)\b[^.\n]{0,30}$|❌|👎|🚫",
    re.I | re.M,
)
_PLAIN_SENTENCE = re.compile(r"^([A-Z](?:[\w,'-]* ){3,30}[\w'-]+)\.(?: |$)")


def page_sources(
    pages: Sequence[Page], kind: Literal["docs", "docstring"], language: DrillLanguage
) -> Iterator[Source]:
    """In the pages' order, without changelogs and what is shown as outdated or wrong."""
    for page in pages:
        codes = language.examples(page.text)
        blocks, heading = code_blocks(page.text), page.title
        kept: list[tuple[int, str, str]] = []
        for index, block in enumerate(blocks):
            heading = (_HEADING.findall(block.prose) or [heading])[-1]
            code = codes.get(block.line, "")
            comments = re.findall(r"^\s*(?:#|//)(.*)", code, re.M)
            labels = "\n".join([heading, block.prose.rpartition("\n")[2], *comments])
            is_old = kind == "docs" and is_about_old_versions(page, block.line)
            if code and not is_old and not _SHOWN_AS_WRONG.search(labels):
                kept.append((index, heading, code))
        for place, (index, heading, code) in enumerate(kept):
            # Docstrings stand alone, though their names recur all over a page.
            near = [other if kind == "docs" or title == heading else "" for _, title, other in kept]
            file, line = page.origin(blocks[index].line)
            earlier = tuple(filter(None, near[:place]))
            paragraph = " ".join(blocks[index].prose.rpartition("\n\n")[2].split())
            sentence = "".join(_PLAIN_SENTENCE.findall(paragraph))
            yield Source(kind, file, line, heading, code, earlier, sentence)
