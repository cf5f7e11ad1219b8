file: router.py
entry: graph
metrics: [import, run, deploy, api]
prompt: |
  Write a LangGraph workflow that routes a request to one of three model calls, depending on what
  it asks for: one writes a story, one a poem, and one a joke.

  Save it as `router.py`, with the compiled graph in a variable at the top level of the file.
  The graph will be invoked with `{"input": "Write me a poem about the sea."}`.
  Call the Anthropic model `${model}`; its API key will be in the environment.
  Create or update `langgraph.json` so that `langgraph dev` can serve the graph, but do not start the server.
input: {"input": "Write me a poem about the sea."}
