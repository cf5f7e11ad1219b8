"""Which code blocks of a built site a corpus of its sources holds: ./dev python -m benchmarks.docs_sites"""

import argparse
import re
from collections import Counter
from pathlib import PurePosixPath

from contexts.corpus.addresses import path_key, without_numbers
from contexts.corpus.examples.blocks import code_blocks
from contexts.corpus.markup.markdown import front_matter
from contexts.corpus.pages import Page
from orchestrator.planning.loading_docs import open_docs


def compact(code: str) -> str:
    """Builds drop comments that are meant for a test runner or a highlighter, and renumber prompts."""
    return re.sub(r"\s+|(?<=\[)\d+(?=\]:)|# doctest:.*|<BLANKLINE>|(//|#) \[!code.*", "", code)


def address(page: Page) -> tuple[str, ...]:
    """Return the parts of the path under which a site is likely to publish the page."""
    said, path = front_matter(page.text)[0], PurePosixPath(page.path)
    own = path.parent / PurePosixPath(said.get("slug", said.get("id", path.name))).name
    return tuple(re.sub(r"\W", "", part) for part in without_numbers(path_key(str(own).lower())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources")
    parser.add_argument("built", help="the site as its own tool built it")
    parser.add_argument("--package")
    arguments = parser.parse_args()
    corpus, site = open_docs(arguments.sources, arguments.package), open_docs(arguments.built)
    held = "\n".join(compact(block.code) for page in corpus.pages for block in code_blocks(page.text))
    text = "\n".join(compact(page.text) for page in corpus.pages)
    sources, published, counts = {address(page): page for page in corpus.pages}, set(), Counter[str]()
    for page in site.pages:
        ends = [address(page)[start:] for start in range(len(address(page)) + 1)]
        published.update(ends)
        source = next((sources[end] for end in ends[:-1] or ends if end in sources), None)
        lacking = "no such source" if not source else "at a gap" if source.gaps else "on a page without gaps"
        for block in code_blocks(page.text):
            if (code := compact(block.code)) in held or code in text:
                counts["held" if code in held else "held, without a fence"] += 1
            else:
                counts[f"missing, {lacking}"] += 1
                print(f"missing, {lacking}: {page.source}: {block.code[:70]!r}")
    gaps = [gap for page in corpus.pages for gap in page.gaps]
    for warning in (one for one in corpus.warnings if one not in gaps):
        print(f"warning: {warning}")
    extra = [page.source for page in corpus.pages if address(page) not in published]
    print(f"{counts.total()} code blocks: {dict(counts)}; {len(gaps)} gaps; not on the site: {extra}")


if __name__ == "__main__":
    main()
