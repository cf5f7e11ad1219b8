file: prompt-chaining.py
entry: graph
metrics: [import, run, deploy, api]
prompt: |
  Write a LangGraph workflow that chains two model calls: the first writes a joke about a topic,
  and the second improves that joke.

  Save it as `prompt-chaining.py`, with the compiled graph in a variable at the top level of the file.
  The graph will be invoked with `{"topic": "cats"}`.
  Call the Anthropic model `${model}`; its API key will be in the environment.
  Create or update `langgraph.json` so that `langgraph dev` can serve the graph, but do not start the server.
input: {"topic": "cats"}
