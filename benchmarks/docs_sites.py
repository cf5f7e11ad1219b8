"""Which code blocks of a built site a corpus of its sources holds: ./dev python -m benchmarks.docs_sites"""

import argparse
import re
from collections import Counter

from contexts.corpus.addresses import path_key, without_numbers
from contexts.corpus.examples.blocks import code_blocks
from contexts.corpus.pages import Page
from orchestrator.planning.loading_docs import open_docs


def compact(code: str) -> str:
    """Builds drop comments that are meant for a test runner or a highlighter, and renumber prompts."""
    return re.sub(r"\s+|(?<=\[)\d+(?=\]:)|# doctest:.*|<BLANKLINE>|(//|#) \[!code.*", "", code)


def address(page: Page) -> tuple[str, ...]:
    return without_numbers(path_key(page.path.lower().replace(" ", "-")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources")
    parser.add_argument("built", help="the site as its own tool built it")
    parser.add_argument("--package")
    arguments = parser.parse_args()
    corpus, site = open_docs(arguments.sources, arguments.package), open_docs(arguments.built)
    held = "\n".join(compact(block.code) for page in corpus.pages for block in code_blocks(page.text))
    sources, published, counts = {address(page): page for page in corpus.pages}, set(), Counter[str]()
    for page in site.pages:
        ends = [address(page)[start:] for start in range(len(address(page)) + 1)]
        published.update(ends)
        source = next((sources[end] for end in ends[:-1] or ends if end in sources), None)
        lacking = "no such source" if not source else "at a gap" if source.gaps else "on a page without gaps"
        for block in code_blocks(page.text):
            is_held = compact(block.code) in held
            counts["held" if is_held else f"missing, {lacking}"] += 1
            if not is_held:
                print(f"missing, {lacking}: {page.source}: {block.code[:70]!r}")
    gaps = [gap for page in corpus.pages for gap in page.gaps]
    for warning in (one for one in corpus.warnings if one not in gaps):
        print(f"warning: {warning}")
    extra = [page.source for page in corpus.pages if address(page) not in published]
    print(f"{counts.total()} code blocks: {dict(counts)}; {len(gaps)} gaps; not on the site: {extra}")


if __name__ == "__main__":
    main()
