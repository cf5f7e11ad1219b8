"""The MCP tools of the `llms-txt` context, which return the index and the pages of the corpus."""

from collections.abc import Mapping, Sequence
from typing import Any

from mcp.types import Tool
from pydantic import BaseModel

from contexts.corpus.links import page_for
from contexts.corpus.pages import Corpus, Page
from contexts.servers.backend import Answer, read_only_tool
from contexts.servers.in_parts import part_of

INDEX = "llms.txt"


class PageSettings(BaseModel):
    title: str
    index: str
    links: dict[str, str]
    """The page that each link of the index leads to."""


class PageTools:
    instructions: str | None = None
    broken: str | None = None

    def __init__(self, corpus: Corpus, settings: PageSettings) -> None:
        self._corpus, self._settings = corpus, settings
        self.tools: Sequence[Tool] = [
            read_only_tool(
                "list_doc_sources", f"List where the documentation of {settings.title} is indexed.", {}
            ),
            read_only_tool(
                "fetch_docs",
                f"Fetch the index of {settings.title}'s documentation, or a page that it links to, as "
                "Markdown.",
                {
                    "url": {
                        "type": "string",
                        "description": "The index's URL, or a link as it stands there.",
                    },
                    "part": {"type": "integer", "default": 1, "description": "Which part of a long page."},
                },
            ),
        ]

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Answer:
        if tool == "list_doc_sources":
            return Answer.of(f"{self._settings.title}\nURL: {INDEX}", "lookup")
        url, part = arguments.get("url"), arguments.get("part")
        if not isinstance(url, str):
            return Answer.of(f'Give `url` as a string. The index is "{INDEX}".', "mistake")
        url = url.strip()
        if url not in self._settings.links and url.rpartition("/")[2] == INDEX:
            return part_of(self._settings.index, part, "fetch_docs", ())
        if page := self._page(url):
            return part_of(page.text, part, "fetch_docs", (page.path,))
        return Answer.of(
            f'{url[:300]} is not a page of these docs. The index, "{INDEX}", lists them.', "mistake"
        )

    def _page(self, url: str) -> Page | None:
        if page := self._corpus.by_path.get(self._settings.links.get(url, url)):
            return page
        try:
            return page_for(self._corpus, url)
        except ValueError:
            return None
