file: agent.py
entry: graph
metrics: [import, run, deploy, api]
prompt: |
  Write a LangGraph agent that does arithmetic. Bind a few tools to the model, such as add, multiply
  and divide, run those that it calls, and give it their results until it has the answer.

  Save it as `agent.py`, with the compiled graph in a variable at the top level of the file.
  The graph will be invoked with `{"messages": [{"role": "user", "content": "What is 3 plus 4?"}]}`.
  Call the Anthropic model `${model}`; its API key will be in the environment.
  Create or update `langgraph.json` so that `langgraph dev` can serve the graph, but do not start the server.
input: {"messages": [{"role": "user", "content": "What is 3 plus 4?"}]}
