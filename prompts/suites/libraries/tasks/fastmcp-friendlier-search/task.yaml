library: fastmcp
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using FastMCP (the `fastmcp` package), write `solution.py` with an async function
  `make_front(backend, key)`. `backend` is a FastMCP server object that I may not change. Among its tools
  is `idx_qry`, with the parameters `q` (string), `n` (integer, default 10) and `api_key` (string).

  Return a new server, without starting it, that passes on all the backend's tools as they are, except
  that one. In its place there is a tool `search`, described as `Search the handbook.`, with just two
  parameters: `text` (required, for `q`) and `limit` (for `n`, default 3). It calls the backend's tool
  with `key` as `api_key`, and gives back its result. Clients must not see the key in the list of tools.
api:
  require:
    - - fastmcp.server.transforms.ToolTransform
      - fastmcp.FastMCP
      - fastmcp.server.create_proxy
      - fastmcp.server.providers.proxy.FastMCPProxy
