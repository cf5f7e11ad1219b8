"""The pages that differ between two runs, and the tasks that each may have hurt."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from orchestrator.analysis.causes import Failure
from orchestrator.store.records import Result
from orchestrator.store.run_folder import RunFolder


@dataclass(frozen=True)
class ChangedPage:
    source: str
    how: Literal["added", "removed", "edited"]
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
    return sorted(found, key=lambda page: -len(page.tasks))
