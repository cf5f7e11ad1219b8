"""Look up and build contexts by name: the built-in ones, and plug-ins under `orchestrate.contexts`."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from contexts.context import Context
from contexts.errors import ContextError

ContextDeclarations = Mapping[str, tuple[str, Mapping[str, Any]]]
"""A study's contexts: the kind and the options of each, by its name."""


@dataclass(frozen=True)
class Kind:
    target: str
    """Its class, as `module:Name`."""
    summary: str | None = None
    """Default: the first line of the class's docstring."""
    preset: Mapping[str, Any] = field(default_factory=dict)


_OURS = {
    "none": Kind("contexts.nothing:Nothing"),
    "baseline": Kind("contexts.nothing:Nothing", "Another name for none."),
    "llms-full": Kind("contexts.llms_full:LlmsFull"),
    "llms-txt": Kind("contexts.llms_txt:LlmsTxt"),
    "llms-txt-optimized": Kind("contexts.llms_txt_optimized:OptimizedLlmsTxt"),
    "vectorstore": Kind("contexts.vectorstore:VectorStore"),
    "hybrid": Kind(
        "contexts.vectorstore:VectorStore",
        "vectorstore with small chunks by heading, ranked by embeddings and BM25 together.",
        {"chunk_tokens": 400, "k": 16, "max_tokens": 3700, "split": "headings", "ranking": "fused"},
    ),
    "agents-md": Kind("contexts.agents_md:AgentsMd"),
    "skill": Kind("contexts.skill:DocsSkill"),
    "web": Kind("contexts.web:Web"),
    "sitepkg": Kind("contexts.sitepkg:SitePackages"),
    "lcp": Kind("contexts.lcp:Lcp"),
    "lcp-skill": Kind(
        "contexts.lcp:Lcp", "lcp, and a skill that says to verify before writing.", {"skill": True}
    ),
    "registry": Kind(
        "contexts.lcp:Lcp", "lcp from its registry, with no installed library.", {"registry": True}
    ),
    "context7": Kind("contexts.context7:Context7"),
    "mcp": Kind("contexts.mcp_server:McpServer"),
    "combination": Kind("contexts.combination:Combination"),
}


def context_kinds() -> dict[str, str]:
    """A line about each kind."""
    return {name: kind.summary or _summary(name) for name, kind in _kinds().items()}


def option_names(kind: str) -> list[str]:
    return list(_load(kind).model_fields)


def build_context(
    kind: str, options: Mapping[str, Any], folder: Path, declared: ContextDeclarations
) -> Context:
    """Raises KeyError for an unknown kind, and pydantic's ValidationError for bad options."""
    name = next((name for name, entry in declared.items() if tuple(entry) == (kind, options)), None)
    preset = _kinds()[kind].preset
    return _load(kind).model_validate(
        {**preset, **options},
        context={"folder": folder, "declared": declared, "name": name, "preset": preset},
    )


@cache
def _kinds() -> dict[str, Kind]:
    added = entry_points(group="orchestrate.contexts")
    return _OURS | {point.name: Kind(point.value) for point in added if point.name not in _OURS}


def _load(name: str) -> type[Context]:
    target = _kinds()[name].target
    try:
        found = pkgutil.resolve_name(target)
    except Exception as error:  # A plug-in can fail in any way while it is imported.
        raise ContextError(
            f'the context "{name}" cannot be loaded from {target}: {error}. Reinstall it.'
        ) from error
    if not (isinstance(found, type) and issubclass(found, Context)):
        raise ContextError(f'the context "{name}" is {target}, which must be a subclass of ContextOptions.')
    return found


def _summary(name: str) -> str:
    try:
        return (_load(name).__doc__ or "").strip().partition("\n")[0]
    except ContextError as error:
        return str(error)
