"""Turn a library's name into a slug for folders, skills and MCP servers."""

import re


def slug(name: str, longest: int = 18) -> str:
    """Return the name in lower case with hyphens. The default length keeps `mcp__SERVER__TOOL` within 64."""
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:longest].strip("-") or "library"
