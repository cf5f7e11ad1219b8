"""Search a corpus."""

from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np

from contexts.context import Progress
from contexts.corpus.pages import Corpus
from contexts.errors import ContextError
from contexts.parts import tokens
from contexts.search.chunks import Chunk, chunk_corpus, words
from contexts.search.embedder import Embedder, Vectors
from contexts.search.keywords import Keywords
from contexts.search.models import load_embedder
from contexts.search.settings import SearchSettings
from contexts.search.store import VectorCache

_LONGEST_QUERY = 6000


@dataclass(frozen=True)
class Hit:
    page: str
    text: str
    score: float


class SearchIndex:
    def __init__(self, corpus: Corpus, settings: SearchSettings, cache: Path, progress: Progress) -> None:
        self._settings = settings
        self._embedder = load_embedder(settings.embeddings)
        if settings.weights and settings.weights != self._embedder.identity and not self._embedder.paid:
            raise ContextError(
                f"the embedding model {settings.embeddings} is not the one that the run began with. "
                "Put that one back, or start a new run."
            )
        self._chunks = chunk_corpus(corpus, settings)
        if not self._chunks:
            raise ContextError(f"the docs ({corpus.source}) hold no text to search. Name others.")
        self._starts = [0, *accumulate(len(chunk.passages) for chunk in self._chunks)][:-1]
        self._passages = _passages(self._chunks)
        self._cache = VectorCache(cache, self._embedder)
        self._cache.fill(self._passages, progress)
        self._vectors = self._cache.get(self._passages)
        documents = ((chunk.passages[0].trail, chunk.text) for chunk in self._chunks)
        self._keywords = Keywords(documents) if settings.ranking == "fused" else None

    def search(self, query: str) -> list[Hit]:
        """The best `k` chunks, best first."""
        query = query[:_LONGEST_QUERY]
        (asked,) = self._cache.get([words(query)])
        scores = np.maximum.reduceat(self._vectors @ asked, self._starts)
        if self._keywords:
            scores = (_standard(scores) + _standard(self._keywords.scores(query))) / 2
        best = np.argsort(-scores, kind="stable")[: self._settings.k]
        return [Hit(self._chunks[at].page, self._chunks[at].text, round(float(scores[at]), 4)) for at in best]

    def save(self, cache: Path) -> None:
        """Put this corpus's vectors, and no others, into another cache."""
        VectorCache(cache, self._embedder).put(self._passages, self._vectors)


def cost_notice(corpus: Corpus, settings: SearchSettings, embedder: Embedder, cache: Path) -> str | None:
    """What building the index is about to cost, if the model is not free."""
    if not embedder.paid:
        return None
    count = sum(map(tokens, VectorCache(cache, embedder).missing(_passages(chunk_corpus(corpus, settings)))))
    cost = embedder.cost(count)
    amount = "at a price that is not known" if cost is None else f"about ${cost:.4f}"
    docs = f"about {count:,} tokens of docs ({amount}, once) and " if count else ""
    return f"{settings.embeddings} will bill OPENAI_API_KEY for {docs}each new query. No budget covers that."


def _passages(chunks: list[Chunk]) -> list[str]:
    return [passage.words for chunk in chunks for passage in chunk.passages]


def _standard(scores: Vectors) -> Vectors:
    return np.asarray((scores - scores.mean()) / (scores.std() or 1), np.float32)
