"""Embeddings from OpenAI's API, or from a compatible endpoint."""

import hashlib
import os
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import openai

from contexts.certificates import ssl_context
from contexts.corpus.addresses import without_login
from contexts.errors import ContextError
from contexts.redaction import redact
from contexts.search.embedder import Vectors

_USD_PER_MILLION = {"text-embedding-3-large": 0.13, "text-embedding-3-small": 0.02}


class OpenAiEmbedder:
    paid = True

    def __init__(self, model: str) -> None:
        self._model = model
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        self._address = (os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1").rstrip("/")
        if not (self._key and self._key.isascii() and self._key.isprintable()):
            raise ContextError(
                f"the embeddings openai:{model} need a key in OPENAI_API_KEY. Set it, or leave `embeddings` "
                "out to use the local model."
            )
        self.identity = hashlib.sha256(f"{self._address} {model}".encode()).hexdigest()[:16]

    def cost(self, tokens: int) -> float | None:
        return tokens * _USD_PER_MILLION[self._model] / 1e6 if self._model in _USD_PER_MILLION else None

    def embed(self, texts: Sequence[str]) -> Vectors:
        try:
            response = self._client.embeddings.with_raw_response.create(
                model=self._model, input=[text or " " for text in texts], encoding_format="float"
            )
        except Exception as error:  # A bad address, proxy or certificate file is not an OpenAIError.
            said = str(error)
            if isinstance(error, openai.APIStatusError):
                said = f"HTTP {error.status_code}: {error.response.text}"
            said = " ".join(redact(without_login(said), [self._key]).split())[:300]
            raise ContextError(
                f"cannot get embeddings from openai:{self._model} ({said}). Check "
                "OPENAI_API_KEY, the model's name and the network. Those already paid for are kept."
            ) from None
        try:
            rows = {row["index"]: row["embedding"] for row in response.http_response.json()["data"]}
            vectors = np.array([rows[index] for index in range(len(texts))], np.float32)
        except (ValueError, KeyError, TypeError):
            vectors = np.empty(0, np.float32)
        if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
            raise ContextError(
                "OpenAI's reply does not hold an embedding for each text. Check OPENAI_BASE_URL."
            )
        return vectors

    @cached_property
    def _client(self) -> openai.OpenAI:
        http = openai.DefaultHttpxClient(verify=ssl_context())
        return openai.OpenAI(
            api_key=self._key, base_url=self._address, http_client=http, timeout=120, max_retries=4
        )
