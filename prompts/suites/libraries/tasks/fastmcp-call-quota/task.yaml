library: fastmcp
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using FastMCP (the `fastmcp` package), write `solution.py` with a plain (not async) function
  `add_quota(server, limits)`. `server` is an existing FastMCP server object, and `limits` maps a tool's
  name to how many successful calls it may serve, over all clients together. The function changes the
  server in place, and the quota also holds for tools that are added later.

  Once a tool has used its quota, a call of it does not run the tool. The client gets a tool result that
  is marked as an error and has `quota used up` in its text. A call in which the tool raises an exception
  uses no quota. Tools that are not in `limits` have no quota, and every tool stays listed. Calls come one
  at a time.
api:
  require:
    - - fastmcp.server.middleware.Middleware
      - fastmcp.FastMCP.add_middleware
      - fastmcp.FastMCP.add_transform
      - fastmcp.FastMCP.middleware
      - fastmcp.exceptions.ToolError
      - fastmcp.tools.ToolResult
