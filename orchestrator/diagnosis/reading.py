"""What a context put within an assistant's reach, and which pages and passages a trial read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from assistants.transcript import ToolResult
from contexts.attachment import Attachment
from contexts.corpus.pages import Corpus, Page
from orchestrator.analysis.dataset import readable_transcript
from orchestrator.diagnosis.mentions import Mentions
from orchestrator.diagnosis.passages import Passage, terms_in
from orchestrator.store.records import Result
from orchestrator.store.run_folder import RunFolder


@dataclass(frozen=True)
class Reach:
    docs: str
    """The context's own `docs`. Empty if it has the study's."""
    corpus: Mapping[str, Mentions]
    offered: bool
    pages: frozenset[str]
    stuffed: frozenset[str]
    on_disk: bool
    own_files: Mapping[str, Mentions]

    def has_read(self, result: Result, page: str) -> bool:
        return page in result.pages_read or page in self.stuffed or page in self.own_files


def reaches_in(run: RunFolder) -> dict[tuple[str, str], Reach]:
    """By context and library. Code that was made elsewhere has none."""

    @cache
    def mentions(corpus: Corpus | None) -> dict[str, Mentions]:
        return {page.path: Mentions(page) for page in corpus.pages} if corpus else {}

    own_docs = {context.name for context in run.study.contexts if context.options.get("docs")}
    found = {}
    for context, library in {(trial.context, trial.library) for trial in run.plan}:
        if given := run.attachment(context, library):
            corpus = run.corpus(library, context)
            docs = corpus.source if corpus and context in own_docs else ""
            found[context, library] = _reach(given, docs, mentions(corpus))
    return found


def _reach(attachment: Attachment, docs: str, corpus: Mapping[str, Mentions]) -> Reach:
    held = frozenset(attachment.pages) & corpus.keys()
    on_disk = attachment.files or attachment.skills
    on_request = attachment.servers or on_disk or attachment.readable or attachment.website
    if not attachment.stuffed:
        stuffed: frozenset[str] = frozenset()
    elif on_request:
        stuffed = frozenset(path for path in held if corpus[path].page.text.strip() in attachment.stuffed)
    else:
        stuffed = frozenset(held)
    own = {
        file.name: Mentions(Page(path=file.name, title=file.name, text=file.text, source=file.name))
        for file in attachment.own_files
    }
    in_prompt = attachment.stuffed + attachment.memory
    stuffed |= {name for name in own if own[name].page.text.strip() in in_prompt}
    offered = on_request or in_prompt or attachment.pages
    return Reach(docs, corpus, bool(offered), frozenset(held), stuffed, bool(on_disk), own)


@dataclass(frozen=True)
class Reading:
    """What one trial read."""

    run: RunFolder
    result: Result
    reach: Reach

    @cached_property
    def _replies(self) -> list[str]:
        events = readable_transcript(self.run, self.result.trial) or []
        return [event.text for event in events if isinstance(event, ToolResult)]

    @cached_property
    def known(self) -> list[Mentions]:
        """The pages that the record shows it to have read, and the user's own files."""
        corpus = self.reach.corpus
        read = sorted(corpus.keys() & {*self.reach.stuffed, *self.result.pages_read})
        pages = [*(corpus[path] for path in read), *self.reach.own_files.values()]
        return pages if self.result.context_used is not False else []

    @cached_property
    def possible(self) -> list[Mentions]:
        """The same, or all pages on the disk of an assistant that does not report which files it opens."""
        reach = self.reach
        if reach.on_disk and not self._replies:
            return [*(reach.corpus[path] for path in sorted(reach.pages)), *reach.own_files.values()]
        return self.known

    def saw(self, page: Mentions, name: str) -> bool:
        """Whether it got the part of a page that has this name. A search returns only parts."""
        whole = page.page.path in self.reach.stuffed or not self._replies
        return whole or any(name in reply for reply in self._replies)

    def passages(self, pages: Sequence[Mentions]) -> list[Passage]:
        """List the passages of these pages that reached it. If none of a page is seen to have, all count."""
        got = " ".join(term for reply in self._replies for term in terms_in(reply.replace("\\n", " ")))

        def is_seen(passage: Passage) -> bool:
            return " ".join(terms_in(max(passage.text.split("\n"), key=len))) in got

        def of(page: Mentions) -> list[Passage]:
            whole = page.page.path in self.reach.stuffed or page.page.path in self.reach.own_files
            return page.passages if whole else list(filter(is_seen, page.passages)) or page.passages

        return [passage for page in pages for passage in of(page)]
