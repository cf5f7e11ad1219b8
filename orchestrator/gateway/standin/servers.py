"""Looks a task up through docs servers, going by their tools' names and schemas alone."""

import re
from collections.abc import Iterator
from functools import lru_cache

from contexts.corpus.fetching.llms_txt import parse_links
from orchestrator.gateway.standin.offered_tools import (
    GREP,
    PATCH,
    READ,
    SHELL,
    SKILL,
    WRITE,
    call_with,
    properties,
)
from orchestrator.gateway.standin.parsed_prompt import ParsedPrompt
from orchestrator.gateway.standin.shown import unwrapped
from orchestrator.gateway.standin.steps import Steps
from orchestrator.gateway.standin.words import ranked
from orchestrator.gateway.wire.conversation import ToolOffer

PAGES, PARTS, GUESSES, MAX_TOOLS = 3, 4, 3, 8
SHORT_ANSWER = 200

OWN_TOOL = re.compile(
    rf"(?i)(?:functions__)?(?:{READ}|{GREP}|{WRITE}|{PATCH}|{SHELL}|{SKILL}|edit|multi_?edit|notebook_?edit|replace|"
    r"glob|ls|list|list_(?:directory|dir|files)|read_many_files|todo_?\w+|\w+_todos|task\w*|\w*agents?\w*|"
    r"\w*web_?(?:search|fetch)|tool_?search|\w+_?mcp_?resource\w*|view_image|write_stdin|\w*plan\w*|"
    r"\w*user\w*|question|save_memory|cli_help|codebase_investigator|get_internal_docs)"
)
ABOUT_DOCS = re.compile(r"(?i)doc|search|query|look_?up|librar|symbol|example|reference|fetch|page")
CHANGES_THINGS = re.compile(
    r"(?i)(?:^|[_-])(?:add|create|delete|remove|update|write|set|send|submit|run|exec)(?:[_-]|$)"
)

QUERY = r"(?i)q|.*(?:query|question|topic|search|keyword|term|prompt|text).*"
LIBRARY = r"(?i)(?:library|package|module|project|lib)(?:_?name)?|name"
ADDRESS = r"(?i)(?:.*_)?(?:url|uri|link|path|page|slug|file)s?"
IDENTIFIER = r"(?i:(?:.*_)?(?:id|symbol)s?)|.*[a-z]I[Dd]s?"
PART = r"part|page_?(?:number)?"
FURTHER_PART = re.compile(r"\b(?:part|page)=(\d+)")
LABELLED_ID = re.compile(r"(?im)^.{0,60}?\b(?:id|symbol): *(\S+)$")
BARE_ADDRESS = re.compile(r"https?://[^\s<>\"')]+|(?<![\w/])[\w./-]+\.(?:txt|mdx?|html|rst)\b")
FAILED = re.compile(r"(?i)\A\s*(?:error\b|code: |no \w+ found|.{0,80}\bnot (?:found|installed))")


def docs_tools(tools: tuple[ToolOffer, ...], briefing: ParsedPrompt) -> list[ToolOffer]:
    """Those that can give docs, in their order of use: finding a library, searching, fetching."""
    offered = [tool for tool in tools if _gives_docs(tool, briefing)]
    return sorted(offered, key=_stage)[:MAX_TOOLS]


def _gives_docs(tool: ToolOffer, briefing: ParsedPrompt) -> bool:
    if tool.hosted or CHANGES_THINGS.search(tool.name.rpartition("__")[2]):
        return False
    if tool.name.startswith("mcp_"):
        return True
    about = f"{tool.name} {tool.description[:200]}"
    return not OWN_TOOL.fullmatch(tool.name) and bool(
        ABOUT_DOCS.search(about) or tool.name in briefing.instruction
    )


def _needs(tool: ToolOffer, pattern: str) -> bool:
    return any(re.fullmatch(pattern, name) for name in tool.schema.get("required") or ())


def _takes(tool: ToolOffer, pattern: str) -> bool:
    return any(re.fullmatch(pattern, name) for name in properties(tool))


def _resolves(tool: ToolOffer) -> bool:
    return _needs(tool, LIBRARY) and bool(re.search("(?i)resolve|load|open", tool.name))


def _stage(tool: ToolOffer) -> int:
    if _resolves(tool):
        return 0
    if _needs(tool, ADDRESS) or _needs(tool, IDENTIFIER):
        return 3
    return 2 if _takes(tool, QUERY) else 1


def ask_servers(tools: list[ToolOffer], briefing: ParsedPrompt, steps: Steps) -> list[str]:
    """Everything that the tools returned."""
    return _Enquiry(briefing, steps).through(tools)


@lru_cache(maxsize=256)
def best_links(index: str, query: str) -> tuple[str, ...]:
    links = parse_links(index)
    return tuple(ranked(query, {link.url: f"{link.title} {link.description}" for link in links})[:PAGES])


class _Enquiry:
    def __init__(self, briefing: ParsedPrompt, steps: Steps) -> None:
        self.query = briefing.query
        self.keywords = briefing.keywords[:GUESSES]
        self.guesses = briefing.libraries[:GUESSES] or [self.query]
        self.library = self.guesses[0]
        self.steps = steps
        self.shown: list[str] = []

    def through(self, tools: list[ToolOffer]) -> list[str]:
        for tool in tools:
            if _resolves(tool):
                self._resolve(tool)
            elif _needs(tool, ADDRESS):
                self._browse(tool)
            elif _needs(tool, IDENTIFIER):
                self._follow_ids(tool)
            elif _takes(tool, QUERY):
                self._search(tool)
            else:
                self._ask(tool, {})
        return self.shown

    def _ask(self, tool: ToolOffer, wanted: dict[str, object]) -> str:
        """The tool's answer, or nothing if it failed."""
        known = {QUERY: self.query} | ({LIBRARY: self.library} if _needs(tool, LIBRARY) else {})
        output = self.steps.take(call_with(tool, known | wanted, self.query))
        text = unwrapped(output.text)
        if output.is_error or (FAILED.match(text) and "```" not in text):
            return ""
        self.shown.append(text)
        return text

    def _resolve(self, tool: ToolOffer) -> None:
        for guess in dict.fromkeys(name for g in self.guesses for name in (g, g.replace("-", "_"))):
            if self._ask(tool, {LIBRARY: guess}):
                self.library = guess
                return

    def _search(self, tool: ToolOffer) -> None:
        """Some searches want every word of the query, and find nothing for a sentence."""
        for query in (self.query, *self.keywords, self.library):
            text = self._ask(tool, {QUERY: query})
            if (
                len(text) > SHORT_ANSWER
                or "```" in text
                or LABELLED_ID.search(text)
                or BARE_ADDRESS.search(text)
            ):
                return

    def _follow_ids(self, tool: ToolOffer) -> None:
        """A server lists its best hits first."""
        ids = next((found for found in map(LABELLED_ID.findall, reversed(self.shown)) if found), [])
        several = any(schema.get("type") == "array" for schema in properties(tool).values())
        if ids:
            self._ask(tool, {IDENTIFIER: ids[: 2 * PAGES] if several else ids[0]})
        elif not self.shown:
            self._ask(tool, {IDENTIFIER: self.library})

    def _browse(self, tool: ToolOffer) -> None:
        """Fetches the addresses that were given, and from an index among them its best links."""
        listing = "\n".join(self.shown)
        given = best_links(listing, self.query) if "](" in listing else ()
        given = given or tuple(dict.fromkeys(BARE_ADDRESS.findall(listing or tool.description)))
        for address in given[:PAGES]:
            text = self._fetch(tool, address)
            if address.endswith(".txt") or "```" not in text:
                for link in best_links(text, self.query):
                    self._fetch(tool, link)

    def _fetch(self, tool: ToolOffer, address: str) -> str:
        start = len(self.shown)
        whole = "\n".join(self._parts(tool, address))
        self.shown[start:] = [whole]
        return whole

    def _parts(self, tool: ToolOffer, address: str) -> Iterator[str]:
        text = self._ask(tool, {ADDRESS: address})
        for _ in range(PARTS - 1):
            further = FURTHER_PART.search(text[-1000:])
            if not (further and _takes(tool, PART)):
                break
            yield text
            text = self._ask(tool, {ADDRESS: address, PART: int(further[1])})
        yield text
