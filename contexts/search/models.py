"""Choose an embedding model by its name."""

from contexts.search.embedder import Embedder


def load_embedder(name: str) -> Embedder:
    if name.startswith("openai:"):
        from contexts.search.openai import OpenAiEmbedder

        return OpenAiEmbedder(name.removeprefix("openai:"))

    from contexts.search.local import local_embedder

    return local_embedder(name)
