"""How often each search context returns a right page.

    ./dev python benchmarks/retrieval.py DOCS QUESTIONS.jsonl...

A question is a line of JSON with `question`, `gold` (pages, any one of which answers it) and maybe `set`.
"""

import json
import sys
from collections import defaultdict
from itertools import accumulate
from pathlib import Path
from statistics import mean

from contexts.splitting import count_tokens
from orchestrator.docs.search import open_index
from orchestrator.planning.loading_docs import open_docs

BUDGET = 4000


def main(source: str, *files: str) -> None:
    sets = defaultdict(list)
    for path in map(Path, files):
        for asked in map(json.loads, path.read_text("utf-8").splitlines()):
            sets[asked.get("set", str(path))].append(asked)
    corpus = open_docs(source)
    print(f"context\tquestions\tright page\twithin {BUDGET} tokens\tmean tokens\tmost tokens")
    for context in ("vectorstore", "hybrid"):
        index = open_index(corpus, context)
        for name, questions in sets.items():
            right, within, sizes = 0, 0, []
            for asked in questions:
                hits = index.search(asked["question"])
                ends = list(accumulate(count_tokens(hit.shown) for hit in hits))
                found = [end for hit, end in zip(hits, ends, strict=True) if hit.page in asked["gold"]]
                right += bool(found)
                within += bool(found) and found[0] <= BUDGET
                sizes.append(ends[-1])
            total = len(questions)
            print(f"{context}\t{name}\t{right}/{total}\t{within}/{total}\t{mean(sizes):.0f}\t{max(sizes)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
