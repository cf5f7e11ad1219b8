"""Name assistants, contexts and pairs as a reader would. The user's own names stay as they are."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from orchestrator.analysis.comparison import Comparison
from orchestrator.analysis.dataset import UNKNOWN, Dataset
from orchestrator.analysis.paired import By
from orchestrator.report.sheet import ReportItem, reworded
from orchestrator.store.records import Trial

_ASSISTANTS = {
    "claude-code": "Claude Code",
    "codex": "Codex",
    "cursor": "Cursor",
    "gemini": "Gemini CLI",
    "opencode": "OpenCode",
    "builtin": "The built-in assistant",
}
_CONTEXTS = {
    "none": "no docs",
    "baseline": "no docs",
    "llms-txt": "llms.txt",
    "llms-txt-optimized": "a rewritten llms.txt",
    "llmstxt": "llms.txt",
    "llmstxt_updated": "a rewritten llms.txt",
    "llmsfull": "llms-full.txt",
    "llms-full": "llms-full.txt",
    "vectorstore": "vector search",
    "hybrid": "hybrid search",
    "agents-md": "AGENTS.md",
    "skill": "a skill",
    "sitepkg": "the library's source",
    "lcp": "LCP",
    "lcp-skill": "LCP and a skill",
    "registry": "the LCP registry",
    "context7": "Context7",
    "web": "the docs site",
    "mcp": "an MCP server",
}


def assistant_name(assistant: str) -> str:
    return _ASSISTANTS.get(assistant, assistant)


def context_name(context: str) -> str:
    return _CONTEXTS.get(context, context)


def pair_name(assistant: str, context: str, model: str | None = None) -> str:
    """Such as "Claude Code with llms.txt". Give the model where it tells two pairs apart."""
    return f"{assistant_name(assistant)}{f' ({model})' if model else ''} with {context_name(context)}"


class PairNames:
    """The readable names of a run's pairs, no two alike."""

    def __init__(self, plan: Sequence[Trial]) -> None:
        pairs = {trial.pair: trial for trial in plan if trial.context != UNKNOWN}
        models = Counter(assistant for assistant, _ in {(t.assistant, t.model) for t in pairs.values()})
        names = {
            pair: pair_name(t.assistant, t.context, t.model if models[t.assistant] > 1 else None)
            for pair, t in pairs.items()
        }
        uses = Counter(names.values())
        self._names = {pair: name if uses[name] == 1 else f"{name} [{pair}]" for pair, name in names.items()}
        longest_first = sorted(map(re.escape, names), key=len, reverse=True)
        self._pattern = re.compile(rf"(?<![\w/.-])(?:{'|'.join(longest_first) or '(?!)'})(?![\w/-])")

    def __call__(self, text: str) -> str:
        """The text with each pair's id replaced by its name. Ids of trials stay."""

        def name(found: re.Match[str]) -> str:
            starts_sentence = text[: found.start()].rstrip()[-1:] in ("", ".", "?")
            whole = self._names[found[0]]
            return whole if starts_sentence else re.sub("^The ", "the ", whole)

        return self._pattern.sub(name, text)


def for_readers(comparison: Comparison) -> Comparison:
    """The comparison for printing only, with the word "set-up" in place of our "pair"."""
    return replace(comparison, by=cast(By, "set-up")) if comparison.by == "pair" else comparison


def with_readable_names(blocks: Sequence[ReportItem], data: Dataset) -> list[ReportItem]:
    return reworded(blocks, PairNames([*data.plan, *data.not_needed]))
