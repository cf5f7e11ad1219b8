"""Embeddings from OpenAI's API, or from an endpoint that is like it."""

import hashlib
import os
import time
from collections.abc import Sequence

import httpx
import numpy as np

from contexts.errors import ContextError
from contexts.search.embedder import Vectors

_USD_PER_MILLION = {"text-embedding-3-large": 0.13, "text-embedding-3-small": 0.02}
_TRIES = 5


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
        response = self._post({"model": self._model, "input": [text or " " for text in texts]})
        try:
            rows = {row["index"]: row["embedding"] for row in response.json()["data"]}
            vectors = np.array([rows[index] for index in range(len(texts))], np.float32)
        except (ValueError, KeyError, TypeError):
            vectors = np.empty(0, np.float32)
        if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
            raise ContextError(
                "OpenAI's reply does not hold an embedding for each text. Check OPENAI_BASE_URL."
            )
        return vectors

    def _post(self, body: dict[str, object]) -> httpx.Response:
        headers = {"authorization": f"Bearer {self._key}"}
        for attempt in range(1, _TRIES + 1):
            wait = str(2**attempt // 2)
            try:
                response = httpx.post(f"{self._address}/embeddings", json=body, headers=headers, timeout=120)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                problem = type(error).__name__
            else:
                if response.is_success:
                    return response
                said = " ".join(response.text.replace(self._key, "[key]").split())[:300]
                problem = f"HTTP {response.status_code}: {said}"
                if response.status_code < 500 and (
                    response.status_code != 429 or "insufficient_quota" in said
                ):
                    break
                wait = response.headers.get("retry-after", wait)
            if attempt < _TRIES:
                time.sleep(min(int(wait), 60) if wait.isdecimal() else 1)
        raise ContextError(
            f"cannot get embeddings from openai:{self._model} ({problem}). Check OPENAI_API_KEY, the "
            "model's name and the network. Those already paid for are kept."
        )
