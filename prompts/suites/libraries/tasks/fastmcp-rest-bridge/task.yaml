library: fastmcp
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using FastMCP (the `fastmcp` package), write `solution.py` with a plain (not async) function
  `bridge(spec, base_url, token)`. `spec` is the OpenAPI 3 description of a REST API, as a dict. Return an
  MCP server, without starting it, that the library generates from that description. Use only packages
  that are installed with FastMCP.

  Each GET operation becomes a tool named by its `operationId`, except those whose path starts with
  `/internal/`. Those, and all operations with other HTTP methods, are not offered in any form. A tool's
  request goes to `base_url`, whatever servers the description names, with the header
  `Authorization: Bearer TOKEN`.
api:
  require:
    - [fastmcp.FastMCP.from_openapi, fastmcp.server.providers.openapi.OpenAPIProvider]
