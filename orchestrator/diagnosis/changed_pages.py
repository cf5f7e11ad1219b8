"""The pages and files of the user's that differ between two runs, and the tasks that each may have hurt."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from contexts.attachment import StdioServer
from contexts.own_files import carried_texts
from orchestrator.diagnosis.findings import Failure
from orchestrator.store.records import Result
from orchestrator.store.run_folder import RunFolder

How = Literal["added", "removed", "edited"]


@dataclass(frozen=True)
class ChangedPage:
    source: str
    how: How
    tasks: tuple[str, ...]
    """Those that got worse and that read it, before or after, or whose failure points at it."""


def changed_pages(
    before: RunFolder, after: RunFolder, worsened: Sequence[Result], failed: Sequence[Failure]
) -> list[ChangedPage]:
    """The page that touches the most tasks first."""
    touched: dict[tuple[str, str | None], set[str]] = defaultdict(set)
    for result in worsened:
        for path in result.pages_read:
            touched[result.library, path].add(result.task)
    for failure in failed:
        for finding in failure.findings:
            touched[finding.library, finding.page].add(failure.result.task)
    found = []
    for library in after.meta.libraries:
        old, new = (corpus.by_path if (corpus := run.corpus(library)) else {} for run in (before, after))
        for path, page in sorted((old | new).items()):
            tasks = tuple(sorted(touched[library, path]))
            if path not in old or path not in new:
                found.append(ChangedPage(page.source, "added" if path in new else "removed", tasks))
            elif (old[path].text, old[path].description) != (page.text, page.description):
                found.append(ChangedPage(page.source, "edited", tasks))
    given: dict[tuple[str, How], set[str]] = defaultdict(set)
    for context, library in sorted({(trial.context, trial.library) for trial in after.plan}):
        for change in _changed_files(before, after, context, library):
            given[change] |= {r.task for r in worsened if (r.context, r.library) == (context, library)}
    found += [ChangedPage(name, how, tuple(sorted(tasks))) for (name, how), tasks in given.items()]
    return sorted(found, key=lambda page: -len(page.tasks))


def _changed_files(
    before: RunFolder, after: RunFolder, context: str, library: str
) -> Iterator[tuple[str, How]]:
    """The user's own files in a context, such as those of a skill or of an MCP server."""
    old, new = before.attachment(context, library), after.attachment(context, library)
    if not old or not new:
        return
    programs = {server.name: server.digest for server in old.servers if isinstance(server, StdioServer)}
    for server in (server for server in new.servers if isinstance(server, StdioServer)):
        if programs.get(server.name, server.digest) != server.digest:
            yield f"the MCP server {server.name} ({shlex.join(server.command)})", "edited"
    then, now = ({file.name: file.text for file in side.own_files} for side in (old, new))
    for name in sorted(then | now):
        if not then:  # a run of the first release names no files, and has only their texts
            if not any(now[name].strip() in text for text in carried_texts(old)):
                yield name, "edited"
        elif then.get(name) != now.get(name):
            yield name, "edited" if name in then and name in now else "added" if name in now else "removed"
