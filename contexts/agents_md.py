"""The `agents-md` context: docs pages on disk, indexed in the assistant's CLAUDE.md or AGENTS.md."""

from contexts.attachment import Attachment
from contexts.context import Context, Services
from contexts.instruction_file import read_instructions
from contexts.library import Library
from contexts.naming import slug
from contexts.page_index import short_index
from contexts.settings import Folder


class AgentsMd(Context):
    """A compact index in CLAUDE.md or AGENTS.md, with the pages on disk."""

    path: Folder | None = None
    """Your own instruction file, in place of the index and the pages."""

    def prepare(self, library: Library, services: Services) -> Attachment:
        if self.path:
            own = read_instructions(self.path)
            for note in own.notes:
                services.warn(note)
            return own
        corpus = services.corpus(library)
        folder = f"{slug(library.name)}-docs/"
        about = f"The pages below are files in the folder `{folder}`."
        # It is sent with every request, so it has titles and no descriptions.
        index, indexes = short_index(
            f"Documentation of {library.name}", about, corpus, folder, describe=False
        )
        return Attachment(
            instruction=(
                f"The documentation of {library.name} is in the folder `{folder}`, and your project "
                "instructions list its pages. Read those that fit the task before you write code, and base "
                "the code on them."
            ),
            memory=index,
            files={folder + page.path: page.text for page in corpus.pages} | indexes,
            corpus=corpus.digest,
            pages=tuple(page.path for page in corpus.pages),
        )
