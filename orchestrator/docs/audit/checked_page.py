"""`CheckedPage`: what a language's API check found in a page's examples."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from contexts.corpus.examples.blocks import Example
from orchestrator.ecosystems.api import Findings


@dataclass(frozen=True)
class CheckedPage:
    examples: Sequence[Example]
    findings: Findings
    """With the lines of the page. Those in code that was added for the check lie in no example."""
    invalid: Collection[Example] = ()
    """Those that do not parse, so that only their imports were checked."""
    overrides: Sequence[tuple[int, str, str, str]] = ()
