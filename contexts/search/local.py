"""Embeddings from an ONNX model on this machine."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from contexts.errors import ContextError
from contexts.search.embedder import Vectors
from contexts.search.settings import DEFAULT_MODEL

_MOST_POSITIONS = 512
_MODEL_FILES = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx")


@cache
def local_embedder(name: str) -> "LocalEmbedder":
    if Path(name).is_absolute():
        model = next((Path(name, file) for file in _MODEL_FILES if Path(name, file).is_file()), None)
        if model is None or not Path(name, "tokenizer.json").is_file():
            raise ContextError(
                f"{name} holds no embedding model. Give `embeddings` a folder with tokenizer.json, and "
                "model.onnx or onnx/model.onnx."
            )
        return LocalEmbedder(model, Path(name, "tokenizer.json"))
    # The default's 8-bit weights are a quarter of the download, and twice as fast.
    file = _MODEL_FILES[-1] if name == DEFAULT_MODEL else _MODEL_FILES[0]
    return LocalEmbedder(_download(name, file), _download(name, "tokenizer.json"))


def _download(name: str, file: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, file)
        return Path(cached if isinstance(cached, str) else hf_hub_download(name, file))
    except Exception as error:  # The hub's client raises those of its HTTP library too.
        reason = str(error).strip().partition("\n")[0][:200]
        raise ContextError(
            f"cannot get {file} of the embedding model {name} from Hugging Face ({reason}). Check its name "
            "and the network, or give the context's `embeddings` option a folder that holds the model."
        ) from None


class LocalEmbedder:
    paid = False

    def __init__(self, model: Path, tokenizer: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
            self._inputs = [given.name for given in self._session.get_inputs()]
            self._embed("a trial")
        except Exception as error:  # onnxruntime's errors share no narrower class.
            raise ContextError(
                f"{model} does not work as an embedding model ({str(error)[:200]}). Get it again, or name "
                "another."
            ) from None
        self.identity = hashlib.sha256(model.read_bytes() + tokenizer.read_bytes()).hexdigest()[:16]

    def embed(self, texts: Sequence[str]) -> Vectors:
        # One text at a time on each core: no padding, and a vector never depends on what was beside it.
        with ThreadPoolExecutor(min(len(texts), os.cpu_count() or 1, 16)) as pool:
            return np.stack(list(pool.map(self._embed, texts)))

    def cost(self, tokens: int) -> float:
        return 0

    def _embed(self, text: str) -> Vectors:
        # The tokenizer's own file would cut the text off at 128 tokens.
        ids = np.array([self._tokenizer.encode(text, padding=None, truncation=None).ids], np.int64)
        if ids.shape[1] > _MOST_POSITIONS:
            return self._embed(text[: len(text) // 2]) + self._embed(text[len(text) // 2 :])
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        return np.asarray(states.mean(axis=0) if states.ndim == 2 else states, np.float32)
