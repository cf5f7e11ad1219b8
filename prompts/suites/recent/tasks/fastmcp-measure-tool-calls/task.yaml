library: fastmcp
pages: [fastmcp/server/middleware/usage.md]
prompt: |
  We want to know how often each tool of our MCP server is called, how long it takes and how often it fails. Using
  fastmcp, write `solution.py` with `measure(server, provider)`. It sets up the given `FastMCP` server so that each
  tool call is recorded once on the OpenTelemetry histogram `mcp.server.operation.duration`, with the attributes of
  the MCP conventions, through `provider`, an SDK `MeterProvider`. Leave the global provider alone. Nothing about the
  signed-in user may be recorded, not even a hash. Use what the library ships for this; create no instrument yourself.
file: solution.py
metrics: [api]
api:
  require: ["fastmcp.server.middleware.usage.UsageMiddleware"]
