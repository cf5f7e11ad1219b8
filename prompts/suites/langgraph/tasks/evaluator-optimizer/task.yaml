file: evaluator-optimizer.py
entry: graph
metrics: [import, run, deploy, api]
prompt: |
  Write a LangGraph workflow in which one model call grades a joke and another improves it.
  Start from the joke in the input, and keep improving it while it is graded poor, for at most
  `max_iterations` rounds.

  Save it as `evaluator-optimizer.py`, with the compiled graph in a variable at the top level of the file.
  The graph will be invoked with `{"topic": "cats", "joke": "Why did the cat sit down? It was tired.", "max_iterations": 3}`.
  Call the Anthropic model `${model}`; its API key will be in the environment.
  Create or update `langgraph.json` so that `langgraph dev` can serve the graph, but do not start the server.
input: {"topic": "cats", "joke": "Why did the cat sit down? It was tired.", "max_iterations": 3}
