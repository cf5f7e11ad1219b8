"""The `vectorstore` and `hybrid` contexts: an MCP tool that searches the docs."""

from typing import Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from contexts.attachment import Attachment, OwnServer
from contexts.context import Context, Services
from contexts.library import Library
from contexts.naming import slug
from contexts.search.settings import DEFAULT_MODEL, MOST_TOKENS, SearchSettings
from contexts.settings import anchored


class VectorStore(Context):
    """Search by embeddings, through the MCP tool LIBRARY_query_tool."""

    chunk_tokens: int = Field(8000, ge=20, strict=True)
    """The largest chunk that a search returns."""
    k: int = Field(3, ge=1, le=100, strict=True)
    """How many chunks a search returns."""
    max_tokens: int | None = Field(None, ge=1, strict=True)
    """Return fewer than `k` chunks, and at least one, where they would come to more than this."""
    split: Literal["size", "headings"] = "size"
    """Whether a chunk ends only when it is full, or at a heading too."""
    ranking: Literal["embeddings", "fused"] = "embeddings"
    """`fused` adds BM25, which matches the query's own words, and spreads the results over pages."""
    embeddings: str = Field(DEFAULT_MODEL, min_length=1)
    """An ONNX model, by its name on Hugging Face or its folder; or `openai`, or `openai:MODEL`."""

    @field_validator("embeddings")
    @classmethod
    def _full_name(cls, name: str, info: ValidationInfo) -> str:
        if name == "openai":
            return "openai:text-embedding-3-large"
        if name == "text-embedding-3-large" or name == "text-embedding-3-small":
            return f"openai:{name}"
        is_folder = name.startswith((".", "/", "~")) or anchored(name, info).is_dir()
        return str(anchored(name, info)) if is_folder else name

    @model_validator(mode="after")
    def _fits_one_result(self) -> Self:
        if self.chunk_tokens * self.k > MOST_TOKENS:
            raise ValueError(
                f"chunk_tokens × k is more than the {MOST_TOKENS:,} that a result holds. Lower one."
            )
        return self

    def search_settings(self, library: str) -> SearchSettings:
        own = self.model_dump(include=set(VectorStore.model_fields) - set(Context.model_fields))
        return SearchSettings(title=library, tool=f"{slug(library).replace('-', '_')}_query_tool", **own)

    def prepare(self, library: Library, services: Services) -> Attachment:
        from contexts.search.index import cost_notice
        from contexts.search.models import load_embedder

        corpus = services.corpus(library)
        embedder = load_embedder(self.embeddings)
        settings = self.search_settings(library.name).model_copy(update={"weights": embedder.identity})
        if notice := cost_notice(corpus, settings, embedder, services.cache):
            services.warn(notice)
        unbilled = f"The embeddings are {self.embeddings}. What they cost is not in the run's figures."
        return Attachment(
            instruction=(
                f"Look {library.name} up before you write code. Search its documentation with "
                f"`{settings.tool}`, more than once if the results leave something open. Base the code on "
                "what you find."
            ),
            servers=(
                OwnServer(name=f"{slug(library.name)}-search", kind="search", settings=settings.model_dump()),
            ),
            corpus=corpus.digest,
            pages=tuple(page.path for page in corpus.pages if page.text.strip()),
            notes=(unbilled,) if embedder.paid else (),
        )
