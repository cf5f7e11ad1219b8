"""The extension point for contexts, and what a context may ask of the run."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol, Self

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator, model_validator

from contexts.attachment import Attachment, Tool
from contexts.corpus.pages import Corpus
from contexts.errors import ContextError
from contexts.library import Library
from contexts.own_files import own_files
from contexts.settings import DocsSource


class Services(Protocol):
    """What a context needs from the layers above it."""

    @property
    def cache(self) -> Path:
        """A folder that outlives the run, for what can be rebuilt."""

    @property
    def stand_in(self) -> bool:
        """Whether there is no real model to `ask`."""

    def corpus(self, library: Library) -> Corpus: ...

    def with_docs(self, source: str | Mapping[str, str]) -> "Services":
        """The same services, whose `corpus` is read from this source, or from each library's own."""

    def ask(self, prompts: Sequence[str]) -> list[str]:
        """A model's answer to each prompt, cached by content and paid from the run's budget.

        Until the user has agreed to the cost, an answer that is not cached is empty, and the context is
        prepared again afterwards.
        """

    def room(self) -> int:
        """How many tokens of stuffed text leave the model's window enough for the work itself."""

    def count_tokens(self, text: str) -> int:
        """By the model's own count where its provider offers one."""

    def environment(self, requirements: Sequence[str]) -> Path:
        """The `bin` folder of a cached Python environment that holds just these packages."""

    def warn(self, message: str) -> None: ...

    def progress(self, label: str, total: int) -> AbstractContextManager[Callable[[int], None]]: ...


class Context(BaseModel):
    """One way to hand a library's docs to an assistant. Each is a subclass with its options and `prepare`.

    Validators find the folder of the study file as `info.context["folder"]`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    instruction: str | None = None
    """Your own text in place of the context's instruction, or `none` for no instruction."""
    tools: tuple[Tool, ...] | None = None
    """The assistant's own tools, or `none` to take the code from its reply. Default: all of them."""
    library_installed: bool | None = None
    """Whether the library is installed where the assistant works. Default: as the study says."""
    docs: DocsSource | dict[str, DocsSource] | None = None
    """Its own docs in place of the study's, or one source for each library."""

    @field_validator("instruction", mode="before")
    @classmethod
    def _no_instruction(cls, value: object) -> object:
        # A bare `instruction:` or `null` asks for none, as `none` does; the default is never validated.
        return "" if value is None or value is False or str(value).lower() == "none" else value

    @field_validator("tools", mode="before")
    @classmethod
    def _no_tools(cls, value: object) -> object:
        return () if value is False or (isinstance(value, str) and value.lower() == "none") else value

    @model_validator(mode="after")
    def _preset_stays_set(self, info: ValidationInfo) -> Self:
        # A stored study leaves out what is None, so the preset would come back on resume.
        for name in (info.context or {}).get("preset", ()):
            if getattr(self, name) is None:
                raise ValueError(f"`{name}` is part of this kind. Give it a value, or choose another kind.")
        return self

    def prepare(self, library: Library, services: Services) -> Attachment:
        """Build whatever is needed, once per run. Raises ContextError with the cause."""
        raise NotImplementedError(f"{type(self).__name__} must define prepare(library, services)")

    def attach(self, library: Library, services: Services) -> Attachment:
        """The context's attachment, with the options that every context shares applied."""
        shared = {name: getattr(self, name) for name in Context.model_fields if name != "docs"}
        chosen = {name: value for name, value in shared.items() if value is not None}
        attachment = self.prepare(library, services.with_docs(self.docs) if self.docs else services)
        attachment = attachment.model_copy(update=chosen)
        if self.docs and not attachment.corpus:
            raise ContextError(
                "this context is not made from docs pages, so `docs` has no effect. Remove it."
            )
        on_disk = attachment.files or attachment.readable or any(len(s.files) > 1 for s in attachment.skills)
        if on_disk and not {"read", "grep", "shell"} & set(attachment.tools):
            raise ContextError("this context is files, which its `tools` cannot open. Add read to them.")
        own = (*attachment.own_files, *own_files(self.model_dump(mode="json"), attachment))
        return attachment.model_copy(update={"own_files": tuple(dict.fromkeys(own))})
