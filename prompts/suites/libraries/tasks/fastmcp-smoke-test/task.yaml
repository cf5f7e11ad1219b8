library: fastmcp
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using FastMCP (the `fastmcp` package), write `solution.py` with an async function `smoke_test(target)`.
  `target` is a FastMCP server object or the URL of an MCP server. Connect to it as an MCP client, and
  call, with no arguments, every tool that is marked as read-only and has no required parameter. Call no
  other tool.

  Return a dict from the name of each tool called to `{"ok": OK, "text": TEXT}`. `OK` is false if the tool
  reported an error, and `TEXT` is all the text blocks of its result joined by newlines, with other kinds
  of block left out. A tool that fails must not stop the others.
api:
  require:
    - fastmcp.Client
