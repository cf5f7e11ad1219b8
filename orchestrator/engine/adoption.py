"""Whether, and on which pages, an assistant used the context that it was offered."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from assistants.transcript import Event, ToolCall, ToolResult
from contexts.attachment import Attachment
from contexts.corpus.pages import Corpus
from contexts.pages_shown import pages_in
from contexts.servers.website import Website

if TYPE_CHECKING:
    from contexts.servers.served import Served

_WRITES = re.compile("write|edit|patch|replace|file_?change|todo", re.IGNORECASE)


@dataclass(frozen=True)
class Adoption:
    calls: int
    succeeded: int
    used: bool | None
    """None if there was nothing to use, or its use could not be seen."""
    pages: tuple[str, ...]
    refused: bool
    """The assistant's program turned down every call to the servers, so none arrived."""


def measure_adoption(
    attachment: Attachment,
    corpus: Corpus | None,
    servers: Sequence["Served"],
    events: Sequence[Event],
    website: Website | None,
    *,
    reports_tools: bool,
) -> Adoption:
    results = {event.id: event for event in events if isinstance(event, ToolResult)}
    calls = [event for event in events if isinstance(event, ToolCall)]
    served = [call for server in servers for call in server.calls]
    offered = {tool for server in servers for tool in server.tools}
    asked = [call for call in calls if call.server and call.name in offered]
    pages = [page for call in served if not call.is_error for page in call.pages]

    on_disk = _on_disk(attachment)
    reads: list[bool] = []
    for call in (call for call in calls if on_disk and not call.server and not _WRITES.search(call.name)):
        result = results.get(call.id)
        seen = pages_in(result.text, corpus) if result and corpus and not result.is_error else []
        if seen or (on_disk and on_disk.search(json.dumps(call.arguments, ensure_ascii=False))):
            reads.append(result is not None and not result.is_error)
            pages += seen

    if website:
        reads, pages = [*reads, *website.requests], [*pages, *website.pages]
    count = max(len(asked), len(served)) + len(reads)
    usable = bool(servers or on_disk or website)
    turned_down = [call.id in results and results[call.id].is_error for call in asked]
    used = None
    if count or attachment.stuffed or (attachment.memory and not usable):
        used = True
    elif usable and (reports_tools or not on_disk):
        used = False
    return Adoption(
        calls=count,
        succeeded=sum(not call.is_error for call in served) + sum(reads),
        used=used,
        pages=tuple(dict.fromkeys(pages)),
        refused=bool(asked) and not served and all(turned_down),
    )


def _on_disk(attachment: Attachment) -> re.Pattern[str] | None:
    """Matches the context's files, folders and skills in a tool call's arguments."""
    names = {name.split("/")[0] for name in attachment.files}
    names |= {*attachment.readable, *(skill.name for skill in attachment.skills)}
    return re.compile(rf"(?<![\w.-])({'|'.join(map(re.escape, names))})(?![\w.-])") if names else None
