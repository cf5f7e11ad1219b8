library: fastmcp
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using FastMCP (the `fastmcp` package), write `solution.py` with a function `make_server(recipes)` that
  returns an MCP server, without starting it. `recipes` maps a dish's name to a dict from each ingredient
  to its grams for one person. The server offers:

  - A tool `scale`, with a string `dish` and an integer `people` that defaults to 2. Its structured result
    is the dict of ingredients with the grams for that many. For an unknown dish the call fails, with
    `unknown dish` in the message that the client sees.
  - Resources at `recipes://NAME`, for any dish. Each holds the dish's dict as JSON text, with the MIME
    type `application/json`.
  - A prompt `cook`, with an argument `dish`. It gives two messages: `How do I cook DISH?` from the user,
    then `First, weigh everything.` from the assistant.
api:
  require:
    - fastmcp.FastMCP
