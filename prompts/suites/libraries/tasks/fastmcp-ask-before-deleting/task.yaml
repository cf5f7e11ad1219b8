library: fastmcp
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using FastMCP (the `fastmcp` package), write `solution.py` with a function `make_server(notes)` that
  returns an MCP server, without starting it. `notes` is a dict from a title to a text. The server has one
  tool, `delete_note`, whose only parameter is `title`, a key of `notes`.

  Before it deletes anything, the tool has the client put one question to its user through MCP: the
  message `Delete TITLE?`, with a form that has one boolean field, `sure`. If the user accepts with `sure`
  true, the tool removes the note from `notes` and returns the text `deleted`. If `sure` is false, or the
  user declines or cancels, the note stays and the tool returns `kept`.

  It must work on the protocol version that the installed library's own client and server agree on by
  default. Older versions need no support.
api:
  require:
    - fastmcp.FastMCP
    - - fastmcp.Context.input_responses
      - mcp.types.InputRequiredResult
      - fastmcp.tools.InputRequiredToolResult
