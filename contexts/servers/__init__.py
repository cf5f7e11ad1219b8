"""The MCP servers that contexts attach."""
