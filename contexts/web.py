"""The `web` context: the docs as a site on loopback, which the assistant fetches by itself."""

from contexts.attachment import ALL_TOOLS, DOCS_URL, Attachment
from contexts.context import Context, Services
from contexts.errors import ContextError
from contexts.library import Library


class Web(Context):
    """The docs as a website, which the assistant fetches with its shell or its own web tool."""

    markdown: bool = False
    """Whether the site also has an llms.txt, and each page as Markdown at its path with `.md`."""

    def prepare(self, library: Library, services: Services) -> Attachment:
        if "shell" not in (ALL_TOOLS if self.tools is None else self.tools):
            raise ContextError(
                "most assistants can fetch a local site only with their shell. Add it to `tools`."
            )
        if self.instruction is not None and DOCS_URL not in self.instruction:
            raise ContextError(f"the assistant could not find the site. Put {DOCS_URL} in the `instruction`.")
        corpus = services.corpus(library)
        return Attachment(
            instruction=(
                f"The documentation of {library.name} is the website {DOCS_URL} . Fetch the pages that "
                "fit the task before you write code, for example with curl, and base the code on them."
            ),
            website="markdown" if self.markdown else "html",
            corpus=corpus.digest,
            pages=tuple(page.path for page in corpus.pages),
        )
