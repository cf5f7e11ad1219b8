"""Name assistants, contexts and pairs as a reader would. The user's own names stay as they are."""

_ASSISTANTS = {
    "claude-code": "Claude Code",
    "codex": "Codex",
    "cursor": "Cursor",
    "gemini": "Gemini CLI",
    "builtin": "The built-in assistant",
}
_CONTEXTS = {
    "none": "no docs",
    "baseline": "no docs",
    "llms-txt": "llms.txt",
    "llms-txt-optimized": "a rewritten llms.txt",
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
}


def assistant_name(assistant: str) -> str:
    return _ASSISTANTS.get(assistant, assistant)


def context_name(context: str) -> str:
    return _CONTEXTS.get(context, context)


def pair_name(assistant: str, context: str, model: str | None = None) -> str:
    """Such as "Claude Code with llms.txt". Give the model where it tells two pairs apart."""
    return f"{assistant_name(assistant)}{f' ({model})' if model else ''} with {context_name(context)}"
