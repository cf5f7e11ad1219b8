"""Whether a corpus of a site's sources is what the built site shows: ./dev python -m benchmarks.docs_sites

It counts the site's code blocks that the corpus lacks, pages that the site lacks, and raw components.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

from contexts.corpus.addresses import path_key, without_numbers
from contexts.corpus.examples.blocks import code_blocks, fenced_lines
from contexts.corpus.markup.markdown import front_matter
from contexts.corpus.pages import Corpus, Page
from contexts.corpus.sites.built import Held, bare_code
from orchestrator.planning.loading_docs import open_docs

RAW = re.compile(
    r"<([A-Z][\w.]*|[a-z]+-[\w-]+)\b[^<>]*/>|(?<!=)\{\{.*?\}\}|\{%.*?%\}|\{props\.\w+\}"
    r"|^ *(::: +\w+\.[\w.]+|-+8<-+.*|<<< .*|\.\. [\w:-]+::.*|\*\*(Auto\w+|(Literali|I)nclude):\*\*.*)",
    re.M,
)
"""Markup that stands for content. It is written apart from the reader's own rules, so as to test them."""
NO_CONTENT = re.compile(
    r"\b(href|to|text|title|alt)=|icon|logo|image|<br|\{% *(end)?raw|\{\{< *(fa|bi) ", re.I
)


def address(page: Page) -> tuple[str, ...]:
    """Return the parts of the path under which a site is likely to publish the page."""
    said, path = front_matter(page.text)[0], PurePosixPath(page.path)
    own = path.parent / PurePosixPath(said.get("slug", said.get("id", path.name))).name
    return tuple(re.sub(r"\W", "", part) for part in without_numbers(path_key(str(own).lower())))


def phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[^\W_]+", re.sub(r"\]\([^)]*\)", "", text))
    return set(zip(words, words[1:], words[2:], strict=False))


def faults(corpus: Corpus, site: Corpus, counts: Counter[str]) -> Iterator[tuple[str, Page | None, str]]:
    """Yield each fault's kind, the corpus's page if it has one, and the place."""
    held = "\n".join(bare_code(block.code) for page in corpus.pages for block in code_blocks(page.text))
    text = Held("\n".join(page.text for page in corpus.pages))
    shown = "\n".join(page.text for page in site.pages)
    sources, published = {address(page): page for page in corpus.pages}, set()
    for page in site.pages:
        ends = [address(page)[start:] for start in range(len(address(page)) + 1)]
        published.update(ends)
        source = next((sources[end] for end in ends[:-1] or ends if end in sources), None)
        for block in code_blocks(page.text):
            counts["code blocks"] += 1
            if bare_code(block.code) in held:
                continue
            if text.has(block.code) or (source and Held(source.text).has_lines_of(block.code)):
                counts["held in another form"] += 1
            else:
                yield "missing", source, f"{page.source}: {block.code[:70]!r}"
    built = [phrases(page.text) for page in site.pages]
    for page in corpus.pages:
        own, lines = phrases(page.text), front_matter(page.text)[1].split("\n")
        if address(page) not in published and not any(2 * len(own & one) > len(own) for one in built):
            yield "not on the site", page, page.source
        code = fenced_lines(lines)
        prose = "\n".join(line for index, line in enumerate(lines) if index not in code)
        for raw in RAW.finditer(re.sub(r"(?s)<!--.*?-->|(`+)[^`]+?\1", "", prose)):
            if raw[0].strip() not in shown and not NO_CONTENT.search(raw[0]):
                yield "raw", page, f"{page.source}: {raw[0][:70]!r}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources")
    parser.add_argument("built", help="the site as its own tool built it")
    parser.add_argument("--package")
    arguments = parser.parse_args()
    corpus, site = open_docs(arguments.sources, arguments.package), open_docs(arguments.built)
    counts, named = Counter[str](), {one.source for one in corpus.differences}
    # A plug-in, or a file that is no page, may account for a fault anywhere.
    is_general = bool(named - {page.source for page in corpus.pages})
    for kind, page, place in faults(corpus, site, counts):
        is_named = page and (page.source in named or (page.gaps and kind != "not on the site"))
        said = "said of its page" if is_named else "said of the site" if is_general else "silent"
        counts[f"{kind}, {said}"] += 1
        print(f"{kind}, {said}: {place}")
    for warning in corpus.shortfalls:
        print(f"warning: {warning}")
    if any(key.endswith("silent") for key in counts):
        verdict = "incomplete and silent"
    elif any("said" in key for key in counts):
        verdict = "incomplete and said so"
    else:
        verdict = "complete, with a warning" if corpus.shortfalls else "complete"
    print(f"{dict(counts)}\nverdict: {verdict}")


if __name__ == "__main__":
    main()
