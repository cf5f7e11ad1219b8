library: fastmcp
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using FastMCP (the `fastmcp` package), write `solution.py` with a plain (not async) function
  `combine(servers)`. `servers` maps a short label to a FastMCP server object. Return one new server,
  without starting it, that offers the tools and prompts of them all, each under the name `LABEL_NAME`:
  the tool `search` of the server labelled `wiki` becomes `wiki_search`.

  A tool that is added to one of the servers later must show up in the combined one too. The given servers
  keep their own names for their tools and prompts.
api:
  require:
    - fastmcp.FastMCP
    - [fastmcp.FastMCP.mount, fastmcp.FastMCP.add_provider, fastmcp.FastMCP(providers=)]
