"""The context check: from what the model was sent, prove that it had this context and no other."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from contexts.attachment import Attachment
from orchestrator.gateway.access import Access
from orchestrator.gateway.sent_content import SentContent

if TYPE_CHECKING:
    from contexts.servers.served import Served

_WEB_TOOLS = ("websearch", "webfetch", "codesearch", "searchweb", "fetchurl")
_REFUSAL = re.compile(r"cancel|denied|approv|permission|rejected", re.IGNORECASE)
_LONGEST_NAME = 63
"""Assistants shorten a tool's name to about this length."""
# Claude Code drops a memory file's comments, and assistants expand its @-imports.
_NOT_PASSED_ON = re.compile(r"<!--.*?-->|@\S+|\A---\n.*?\n---\n", re.DOTALL)


@dataclass(frozen=True)
class ContextFinding:
    check: Literal["verified", "reported", "unchecked", "failed"]
    problem: str = ""
    share: float | None = None
    """The part of the docs that reached the model as stuffed text."""


def check_context(
    access: Access, attachment: Attachment, servers: Sequence["Served"], own_tools_known: bool
) -> ContextFinding:
    if not len(access.usage.requests):
        return ContextFinding("unchecked")
    sent_content = access.usage.sent_content
    shown = _Text([*sent_content.texts, *(tool.description for tool in sent_content.tools.values())])
    problems = [*_missing_texts(shown, attachment), *_foreign_tools(access, servers, own_tools_known)]
    share = None
    if attachment.stuffed:
        arrived = shown.share_of(attachment.stuffed)
        share = arrived * (1.0 if attachment.share is None else attachment.share)
        if arrived < 1:
            problems.append(f"only {int(arrived * 100)}% of the stuffed text reached the model")
    unproven = False
    for server in servers:
        problems += _damaged_results(sent_content, shown, server)
        missing = [
            tool for tool in server.tools if not any(_is(name, server, tool) for name in sent_content.tools)
        ]
        if missing and own_tools_known:
            problems.append(f'the tool {missing[0]} of the MCP server "{server.name}" was not offered')
        elif missing:
            # A user's own program may call the server itself, and put the results into its prompt.
            problems += _cut_in_prompt(shown, server)
            unproven |= not any(shown.holds(call.text) for call in server.calls)
    if problems:
        return ContextFinding("failed", "; ".join(problems), share)
    return ContextFinding("unchecked" if unproven else "verified", "", share)


class _Text:
    """Text that was sent, searched with no regard to wrappers, spacing or JSON escapes."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._whole = "\n".join(texts)

    @cached_property
    def _letters(self) -> str:
        return _letters(self._whole)

    def holds(self, text: str) -> bool:
        return self.share_of(text) == 1

    def share_of(self, text: str) -> float:
        """How much of the text is there, line by line from its start."""
        if text.strip() in self._whole:
            return 1.0
        position = found = 0
        for line in text.split("\n"):
            letters = _letters(line)
            position = self._letters.find(letters, position)
            if position < 0:
                return found / len(text)
            position, found = position + len(letters), found + len(line) + 1
        return 1.0


def _letters(text: str) -> str:
    text = re.sub(r"\\+u([0-9a-fA-F]{4})", lambda match: chr(int(match[1], 16)), text)
    return re.sub(r"\\+[nrtbf]|[\W\U00010000-\U0010ffff]", "", text)


def _missing_texts(shown: _Text, attachment: Attachment) -> Iterator[str]:
    if not shown.holds(re.sub(r"\$\{\w+\}", "\n", attachment.instruction)):
        yield "the context's instruction did not reach the model"
    if not shown.holds(_NOT_PASSED_ON.sub("\n", attachment.memory)):
        yield "the context's instruction file did not reach the model whole"
    for skill in attachment.skills:
        # A list of skills may shorten their descriptions.
        if not (shown.holds(skill.name) and shown.holds(skill.description[:40])):
            yield f'the skill "{skill.name}" was not offered'


def _foreign_tools(access: Access, servers: Sequence["Served"], own_tools_known: bool) -> Iterator[str]:
    for name, offer in access.usage.sent_content.tools.items():
        # Code that the assistant tries out may call its own functions anything, but gets no hosted tool.
        if name not in access.usage.own_tools and not offer.hosted:
            continue
        if any(_is(name, server, tool) for server in servers for tool in server.tools):
            continue
        if offer.hosted or _squeezed(name).endswith(_WEB_TOOLS):
            yield f"the web or hosted tool {name} was offered"
        elif own_tools_known and name.startswith("mcp_"):
            yield f"the tool {name}, which is not the context's, was offered"


def _damaged_results(sent_content: SentContent, shown: _Text, server: "Served") -> Iterator[str]:
    """Only a result that the model asked for, and that a later request answers, can be judged."""
    asked = [
        (tool, *pair)
        for pair in sent_content.results
        for tool in server.tools
        if _is(pair[0].name, server, tool)
    ]
    if asked and not server.calls and all(_REFUSAL.search(output.text) for _, _, output in asked):
        yield f'the assistant refused every call to the MCP server "{server.name}"'
    for tool, use, output in asked:
        sent = [call.text for call in server.calls if (call.tool, call.arguments) == (tool, use.arguments)]
        result = _Text([output.text])
        if sent and not any(result.holds(text) or shown.holds(text) for text in sent):
            yield f"a result of {tool} ({len(sent[0]):,} characters) reached the model cut"
            return


def _cut_in_prompt(shown: _Text, server: "Served") -> Iterator[str]:
    for call in server.calls:
        if len(call.text) > 200 and shown.holds(call.text[:200]) and not shown.holds(call.text):
            yield f"a result of {call.tool} ({len(call.text):,} characters) reached the model cut"
            return


def _is(offered: str, server: "Served", tool: str) -> bool:
    """Each assistant has its own prefix: `mcp__a-b__t`, `mcp__a_b__t`, `mcp_a-b_t`, `a-b_t`, or none."""
    name, full = _squeezed(offered), _squeezed(server.name + tool)
    if name in (_squeezed(tool), full, f"mcp{full}"):
        return True
    return len(offered) >= _LONGEST_NAME and name.removeprefix("mcp")[:15] == full[:15]


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
