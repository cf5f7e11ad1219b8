import os
import subprocess
import sys

import pytest

from contexts.errors import ContextError
from contexts.search.openai import OpenAiEmbedder
from contexts.search.vector_cache import VectorCache
from tests.fakes.services import no_progress

TEXTS = [f"text {n}" for n in range(200)]
FILL = """
import sys, pathlib
from contexts.search.openai import OpenAiEmbedder
from contexts.search.vector_cache import VectorCache
from orchestrator.report.console import progress
VectorCache(pathlib.Path(sys.argv[1]), OpenAiEmbedder("m")).fill(sys.argv[2:], progress)
"""


@pytest.fixture
def cache(tmp_path, service, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    return VectorCache(tmp_path, OpenAiEmbedder("m"))


def test_processes_that_start_together_pay_for_each_text_once(cache, tmp_path, service):
    processes = [subprocess.Popen([sys.executable, "-c", FILL, tmp_path, *TEXTS]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert [text for _, body, _ in service.requests for text in body["input"]] == TEXTS
    assert cache.missing(TEXTS) == []


def test_a_build_that_fails_keeps_what_it_had(cache, service):
    first = [{"index": at, "embedding": [3, 4]} for at in range(64)]
    service.refusals["embeddings"] = [(200, {"data": first}), (401, {})]
    with pytest.raises(ContextError):
        cache.fill(TEXTS, no_progress)
    assert cache.missing(TEXTS) == TEXTS[64:]
    assert cache.get(TEXTS[:1])[0] == pytest.approx([0.6, 0.8])


def test_a_damaged_cache_is_named(cache, tmp_path):
    cache.get(["a"])
    next(tmp_path.rglob("*.sqlite")).write_bytes(b"nonsense" * 100)
    with pytest.raises(ContextError, match="delete the file"):
        cache.get(["a"])


def test_the_model_needs_the_hub_only_until_it_is_cached(tmp_path, service):
    from contexts.search.local import local_embedder
    from contexts.search.settings import DEFAULT_MODEL

    def load(**variables):
        code = f"from contexts.search.local import local_embedder; local_embedder({DEFAULT_MODEL!r})"
        env = {**os.environ, "HF_ENDPOINT": service.url, **variables}
        return subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)

    local_embedder(DEFAULT_MODEL)
    assert (load().returncode, service.requests) == (0, [])
    assert "`embeddings` option a folder" in load(HF_HOME=str(tmp_path), HF_HUB_CACHE=str(tmp_path)).stderr
