"""How the stand-in tells which of some texts is about a request: shared words, weighed by BM25."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

Key = TypeVar("Key")

WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_A-Za-z]+")
COMMON = re.compile(
    "a|an|and|any|are|as|at|be|but|by|can|do|does|each|for|from|has|have|how|if|in|into|is|it|its|me|my|no|not|"
    "of|on|one|or|so|such|than|that|the|their|them|then|there|these|they|this|those|to|until|use|using|was|we|"
    "what|when|where|which|while|will|with|you|your"
)
ENDING = re.compile(r"(?<=\w{3})(?:ings?|ers?|ors?|ed|es|e|(?<!s)s)$")
SATURATION, LENGTH_WEIGHT = 1.2, 0.6


@lru_cache(maxsize=65536)
def _stem(word: str) -> str:
    word = word.lower()
    return "" if len(word) < 2 or COMMON.fullmatch(word) else ENDING.sub("", word)


def words(text: str) -> Counter[str]:
    """The stems in a text. Names in camel case or snake case count as their parts."""
    stems = Counter(map(_stem, WORD.findall(text)))
    del stems[""]
    return stems


def relevance(query: str, documents: Sequence[Counter[str]]) -> list[float]:
    lengths = [document.total() for document in documents]
    average = sum(lengths) / len(lengths) if any(lengths) else 1
    scores = [0.0] * len(documents)
    for stem, asked in words(query).items():
        holders = [index for index, document in enumerate(documents) if stem in document]
        rarity = math.log(1 + (len(documents) - len(holders) + 0.5) / (len(holders) + 0.5))
        for index in holders:
            count = documents[index][stem]
            damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths[index] / average)
            scores[index] += math.sqrt(asked) * rarity * count / (count + damping)
    return scores


def ranked(query: str, described: dict[Key, str]) -> list[Key]:
    """The keys, with the one whose description fits best first. Ties keep their order."""
    scores = dict(zip(described, relevance(query, [words(text) for text in described.values()]), strict=True))
    return sorted(described, key=lambda key: -scores[key])
