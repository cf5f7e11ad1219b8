"""Score chunks for a query with BM25, using SQLite's full-text search."""

import re
import sqlite3
import threading
from collections.abc import Iterable

import numpy as np

from contexts.search.chunks import words
from contexts.search.embedder import Vectors

# Common in questions but rare in docs, so BM25 would give them too much weight.
_STOP_WORDS = re.compile(
    r"an?|am|and|are|at|be|but|by|can|could|do|does|for|have|how|i|if|in|is|it|its|me|my|of|on|or|our|should|"
    r"so|that|the|them|there|this|to|want|was|way|we|what|when|where|which|why|with|would|[stm]"
)
_MOST_TERMS = 200


class KeywordIndex:
    def __init__(self, documents: Iterable[tuple[str, str]]) -> None:
        """Each document is its headings and its text."""
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute(
            "CREATE VIRTUAL TABLE docs USING fts5(breadcrumb, text, content='', tokenize=porter)"
        )
        rows = [(row, words(breadcrumb), words(text)) for row, (breadcrumb, text) in enumerate(documents)]
        self._database.executemany("INSERT INTO docs (rowid, breadcrumb, text) VALUES (?, ?, ?)", rows)
        self._count = len(rows)

    def scores(self, query: str) -> Vectors:
        """One for each document: 0 where no word of the query is in it."""
        terms = list(dict.fromkeys(re.findall(r"\w+", words(query).lower())))
        significant = [term for term in terms if not _STOP_WORDS.fullmatch(term)] or terms
        scores = np.zeros(self._count, np.float32)
        if significant:
            match = " OR ".join(f'"{term}"' for term in significant[:_MOST_TERMS])
            with self._lock:
                found = self._database.execute(
                    "SELECT rowid, -bm25(docs, 2, 1) FROM docs(?)", (match,)
                ).fetchall()
            for row, score in found:
                scores[row] = score
        return scores
