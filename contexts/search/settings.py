"""The settings of a docs search, such as chunk size, ranking and embedding model."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MOST_TOKENS = 100_000
"""With their labels, this many still fit the largest result that Claude Code passes on uncut."""


class SearchSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    title: str
    tool: str
    chunk_tokens: int
    k: int
    max_tokens: int | None = None
    split: Literal["size", "headings"]
    ranking: Literal["embeddings", "fused"]
    embeddings: str
    weights: str | None = None
    """The identity of the model that a run began with."""
