"""Which code blocks of a built site a corpus of its sources holds: ./dev python -m benchmarks.docs_sites"""

import argparse
import re

from contexts.corpus.addresses import path_key
from contexts.corpus.examples.blocks import code_blocks
from orchestrator.planning.loading_docs import open_docs


def compact(code: str) -> str:
    """Builds drop comments that are meant for a test runner or a highlighter."""
    return re.sub(r"\s+|# doctest:.*|<BLANKLINE>|(//|#) \[!code.*", "", code)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources")
    parser.add_argument("built", help="the site as its own tool built it")
    parser.add_argument("--package")
    arguments = parser.parse_args()
    corpus, site = open_docs(arguments.sources, arguments.package), open_docs(arguments.built)
    held = "\n".join(compact(block.code) for page in corpus.pages for block in code_blocks(page.text))
    shown = [(page, block) for page in site.pages for block in code_blocks(page.text)]
    missing = [(page, block) for page, block in shown if compact(block.code) not in held]
    for page, block in missing:
        print(f"missing: {page.source}: {block.code[:70]!r}")
    published = {
        key[start:] for page in site.pages for key in [path_key(page.path)] for start in range(len(key) + 1)
    }
    extra = [page.source for page in corpus.pages if path_key(page.path) not in published]
    gaps = sum(len(page.gaps) for page in corpus.pages)
    print(f"{len(shown) - len(missing)} of {len(shown)} code blocks; {gaps} gaps; not on the site: {extra}")


if __name__ == "__main__":
    main()
