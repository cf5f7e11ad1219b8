library: fastmcp
pages: [fastmcp/server/server/FastMCP-2.md]
prompt: |
  Our MCP server is served over HTTP and wraps a partner's REST API. We found that our callers' HTTP headers end up at
  the partner. Using fastmcp, write `solution.py` with `make_server(spec, client, names)`, which returns a `FastMCP`
  server with a tool for each operation of the OpenAPI dict `spec`. The tools call the API through `client`, an
  `httpx2.AsyncClient`. Of the headers of the incoming MCP request, only those in the list `names` may be passed on,
  and they must be. The headers that `client` itself sets are still sent. Use the library's own setting; add no hook
  or middleware.
file: solution.py
metrics: [api]
api:
  require: [["fastmcp.FastMCP.from_openapi(forward_client_headers=)", "fastmcp.server.providers.openapi.OpenAPIProvider(forward_client_headers=)"]]
