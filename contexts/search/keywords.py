"""BM25 over passages, by SQLite's full-text search."""

import re
import sqlite3
import threading
from collections.abc import Iterable

import numpy as np

from contexts.search.chunks import words
from contexts.search.embedder import Vectors

# Questions are full of these and docs are not, so BM25 would take them for rare and telling words.
_ASKING = re.compile(
    r"an?|am|and|are|at|be|but|by|can|could|do|does|for|have|how|i|if|in|is|it|its|me|my|of|on|or|our|should|"
    r"so|that|the|them|there|this|to|want|was|way|we|what|when|where|which|why|with|would|[stm]"
)
_MOST_TERMS = 200


class Keywords:
    def __init__(self, documents: Iterable[tuple[str, str]]) -> None:
        """Each document is its headings and its text."""
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute(
            "CREATE VIRTUAL TABLE docs USING fts5(trail, text, content='', tokenize=porter)"
        )
        rows = [(row, words(trail), words(text)) for row, (trail, text) in enumerate(documents)]
        self._database.executemany("INSERT INTO docs (rowid, trail, text) VALUES (?, ?, ?)", rows)
        self._count = len(rows)

    def scores(self, query: str) -> Vectors:
        """One for each document: 0 where no word of the query is in it."""
        terms = list(dict.fromkeys(re.findall(r"\w+", words(query).lower())))
        telling = [term for term in terms if not _ASKING.fullmatch(term)] or terms
        scores = np.zeros(self._count, np.float32)
        if telling:
            match = " OR ".join(f'"{term}"' for term in telling[:_MOST_TERMS])
            with self._lock:
                found = self._database.execute(
                    "SELECT rowid, -bm25(docs, 2, 1) FROM docs(?)", (match,)
                ).fetchall()
            for row, score in found:
                scores[row] = score
        return scores
