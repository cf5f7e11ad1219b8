"""The `llms-txt` context: an index of the docs, and an MCP tool that fetches its pages."""

from collections.abc import Sequence
from dataclasses import replace

from contexts.attachment import Attachment, OwnServer
from contexts.context import Context, Services
from contexts.corpus.addresses import path_key
from contexts.corpus.pages import Corpus
from contexts.errors import ContextError
from contexts.library import Library
from contexts.naming import slug
from contexts.page_descriptions import first_sentence, short_description
from contexts.page_index import Entry, entries, one_line, write_index
from contexts.settings import Location


class LlmsTxt(Context):
    """An llms.txt index, through the MCP tools list_doc_sources and fetch_docs."""

    index: Location | None = None
    """A published llms.txt, by path or URL, in place of one that is made from the corpus."""
    describe: bool = True
    """Whether an index that is made from the corpus has a summary, and describes pages in their own words."""

    def prepare(self, library: Library, services: Services) -> Attachment:
        corpus = services.corpus(library)
        text, listed, notes = self.read_index(library, corpus, services)
        if bare := sum(not entry.description.strip() for entry in listed):
            notes.append(f"{bare} of the index's {len(listed)} links have no description.")
        return served(library, corpus, text, listed, notes)

    def about(self, corpus: Corpus) -> str:
        """The quoted summary below an llms.txt's title."""
        home = next((page for page in corpus.pages if not path_key(page.path)), None)
        summary = corpus.summary or (home and (home.description or first_sentence(home)))
        return f"> {one_line(summary)}" if summary and self.describe else ""

    def read_index(
        self, library: Library, corpus: Corpus, services: Services
    ) -> tuple[str, list[Entry], list[str]]:
        """The index's text, its links to pages of the corpus, and notes on it."""
        if self.index is None:
            listed = entries(corpus)
            if self.describe:
                listed = [replace(e, description=short_description(e.page)) for e in listed]
            return write_index(library.name, listed, self.about(corpus)), listed, []
        text, listed, dead = _published(self.index, corpus)
        if not listed:
            example = f", such as {dead[0]}," if dead else ""
            raise ContextError(
                f"no link of {self.index}{example} leads to a page of the docs ({corpus.source}). "
                "Name the docs that it lists with --docs."
            )
        covered = len({entry.page.path for entry in listed})
        note = f"the published index lists {covered} of the corpus's {len(corpus.pages)} pages."
        if dead:
            note += f" {len(dead)} of its links lead to no page and cannot be fetched, such as {dead[0]}."
            services.warn(note)
        return text, listed, [note]


def served(
    library: Library, corpus: Corpus, index: str, listed: Sequence[Entry], notes: Sequence[str]
) -> Attachment:
    server = OwnServer(
        name=f"{slug(library.name)}-docs",
        kind="pages",
        settings={"title": library.name, "index": index, "links": {e.url: e.page.path for e in listed}},
    )
    return Attachment(
        instruction=(
            f"Look {library.name} up before you write code. Call `list_doc_sources`, fetch the index that it "
            "names with `fetch_docs`, weigh the index's links against the task, and fetch the pages that "
            "fit. Base the code on those pages."
        ),
        servers=(server,),
        corpus=corpus.digest,
        pages=tuple(page.path for page in corpus.pages),
        notes=tuple(notes),
    )


def _published(location: str, corpus: Corpus) -> tuple[str, list[Entry], list[str]]:
    from contexts.corpus.fetching.llms_txt import parse_links
    from contexts.corpus.links import page_for
    from contexts.corpus.sources import read_document

    text, address = read_document(location)
    listed, dead = [], []
    # The assistant asks for a link as it is written, and the corpus knows it as it resolves.
    absolute = {(link.line, link.title): link.url for link in parse_links(text, address)}
    for link in parse_links(text):
        page = page_for(corpus, absolute.get((link.line, link.title), link.url)) or page_for(corpus, link.url)
        if page:
            listed.append(Entry(page, link.title, link.url, link.description, link.section))
        else:
            dead.append(link.url)
    return text, listed, list(dict.fromkeys(dead))
