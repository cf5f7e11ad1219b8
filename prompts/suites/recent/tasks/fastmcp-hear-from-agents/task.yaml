library: fastmcp
pages: [fastmcp/tools/feedback.md]
prompt: |
  We want the agents that use our MCP server to tell us when something is missing or went wrong. Using fastmcp, write
  `solution.py` with `make_server(inbox)`, which returns a `FastMCP` server whose only tool is the one that the
  library ships for this purpose; do not define the tool yourself. For each report, append to the list `inbox` a dict
  with `goal` (what the agent was trying to do), `problem` (its account of what happened), `tool` (the tool concerned,
  or `None`) and `idea` (what it says would have helped, or `None`).
file: solution.py
metrics: [api]
api:
  require: ["fastmcp.tools.feedback.create_feedback_tool"]
