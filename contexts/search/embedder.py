"""The interface of an embedding model."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12), np.float32)


class Embedder(Protocol):
    identity: str
    """A digest of the model, used as its cache key."""
    paid: bool

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row of any length for each text. Raises ContextError."""

    def cost(self, tokens: int) -> float | None:
        """In US dollars, if the price is known."""
