"""The search index of a corpus: rank its chunks for a query by embeddings, optionally with BM25."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from math import inf
from pathlib import Path

import numpy as np

from contexts.corpus.pages import Corpus
from contexts.errors import ContextError
from contexts.progress import Progress
from contexts.search.chunks import Chunk, chunk_corpus, words
from contexts.search.embedder import Embedder, Vectors, unit
from contexts.search.keywords import KeywordIndex
from contexts.search.models import load_embedder
from contexts.search.settings import SearchSettings
from contexts.search.vector_cache import VectorCache
from contexts.splitting import count_tokens, fenced, labelled

_LONGEST_QUERY = 6000
_EMBEDDING_WEIGHT = 0.6
"""The embeddings' weight beside BM25, once both are in standard deviations."""
_SAME_PAGE_PENALTY = 0.5
"""Subtracted from a chunk's score for each better chunk of the same page."""


@dataclass(frozen=True)
class Hit:
    page: str
    text: str
    score: float
    shown: str
    """As the assistant gets it."""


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
        documents = ((chunk.passages[0].breadcrumb, chunk.text) for chunk in self._chunks)
        self._keywords = KeywordIndex(documents) if settings.ranking == "fused" else None

    def search(self, query: str) -> list[Hit]:
        """The best chunks, best first."""
        query = query[:_LONGEST_QUERY]
        # A query that was paid for is kept, which also gives a rerun the same results.
        embed = self._cache.get if self._embedder.paid else self._embedder.embed
        (asked,) = unit(embed([words(query)]))
        scores = np.maximum.reduceat(self._vectors @ asked, self._starts)
        if self._keywords:
            by_words = _z_scores(self._keywords.scores(query))
            scores = self._spread(_EMBEDDING_WEIGHT * _z_scores(scores) + (1 - _EMBEDDING_WEIGHT) * by_words)
        hits: list[Hit] = []
        room = self._settings.max_tokens or inf
        for at in np.argsort(-scores, kind="stable")[: self._settings.k]:
            chunk = self._chunks[at]
            shown = labelled(chunk.page, fenced(chunk.text, chunk.fence))
            room -= count_tokens(shown)
            if hits and room < 0:
                break
            hits.append(Hit(chunk.page, chunk.text, round(float(scores[at]), 4), shown))
        return hits

    def _spread(self, scores: Vectors) -> Vectors:
        """Penalise further chunks of the same page, so that the results cover more pages."""
        seen: Counter[str] = Counter()
        for at in np.argsort(-scores, kind="stable"):
            scores[at] -= _SAME_PAGE_PENALTY * seen[self._chunks[at].page]
            seen[self._chunks[at].page] += 1
        return scores

    def save(self, cache: Path) -> None:
        """Put this corpus's vectors, and no others, into another cache."""
        VectorCache(cache, self._embedder).put(self._passages, self._vectors)


def cost_notice(corpus: Corpus, settings: SearchSettings, embedder: Embedder, cache: Path) -> str | None:
    """What building the index is about to cost, if the model is not free."""
    if not embedder.paid:
        return None
    count = sum(
        map(count_tokens, VectorCache(cache, embedder).missing(_passages(chunk_corpus(corpus, settings))))
    )
    cost = embedder.cost(count)
    amount = "at a price that is not known" if cost is None else f"about ${cost:.4f}"
    docs = f"about {count:,} tokens of docs ({amount}, once) and " if count else ""
    return f"{settings.embeddings} will bill OPENAI_API_KEY for {docs}each new query. No budget covers that."


def _passages(chunks: list[Chunk]) -> list[str]:
    return [passage.words for chunk in chunks for passage in chunk.passages]


def _z_scores(scores: Vectors) -> Vectors:
    return np.asarray((scores - scores.mean()) / (scores.std() or 1), np.float32)
