"""Turn a library's name into a slug for folders, skills and MCP servers."""

import re


def slug(name: str) -> str:
    """Fit for a folder, a skill or a server, and short enough that `mcp__SERVER__TOOL` stays within 64."""
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:18].strip("-") or "library"
