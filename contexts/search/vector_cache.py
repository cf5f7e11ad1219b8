"""An SQLite cache of embeddings, so that no text is embedded twice."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock

from contexts.errors import ContextError
from contexts.progress import Progress
from contexts.search.embedder import Embedder, Vectors, unit

_BATCH = 64


class VectorCache:
    """Safe to use from several threads and processes."""

    def __init__(self, cache: Path, embedder: Embedder) -> None:
        self._embedder = embedder
        self._path = cache / "embeddings" / f"{embedder.identity}.sqlite"

    def missing(self, texts: Sequence[str]) -> list[str]:
        with self._database() as database:
            return [text for text in dict.fromkeys(texts) if _stored(database, text) is None]

    def fill(self, texts: Sequence[str], progress: Progress) -> None:
        """Each batch is stored as it is done, so an interrupted build loses next to nothing."""
        if not self.missing(texts):
            return
        # Whoever wants the same texts waits, and then finds nothing left to do or to pay for.
        with FileLock(self._path.with_suffix(f".{_key(''.join(texts)).hex()[:2]}.lock")):
            if missing := self.missing(texts):
                with progress("Embedding passages of the docs", len(missing)) as advance:
                    for start in range(0, len(missing), _BATCH):
                        batch = missing[start : start + _BATCH]
                        self.put(batch, unit(self._embedder.embed(batch)))
                        advance(len(batch))

    def get(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""
        if missing := self.missing(texts):
            self.put(missing, unit(self._embedder.embed(missing)))
        with self._database() as database:
            return np.stack([np.frombuffer(_stored(database, text) or b"", "<f4") for text in texts])

    def put(self, texts: Sequence[str], vectors: Vectors) -> None:
        rows = [(_key(text), row.astype("<f4").tobytes()) for text, row in zip(texts, vectors, strict=True)]
        with self._database() as database, database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=120)) as database:
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
                yield database
        except (sqlite3.DatabaseError, OSError) as error:
            raise ContextError(
                f"cannot use the cached embeddings in {self._path} ({error}). Check that the folder can be "
                "written and has room, or delete the file."
            ) from None


def _stored(database: sqlite3.Connection, text: str) -> bytes | None:
    row = database.execute("SELECT vector FROM vectors WHERE key = ?", (_key(text),)).fetchone()
    return row[0] if row else None


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()[:16]
