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
wide_input:
  topic: "3 plus 4"
  input_topic: "3 plus 4"
  joke: "Why did the cat sit down? It was tired."
  input: "What is 3 plus 4?"
  content: "What is 3 plus 4?"
  messages: [{"role": "user", "content": "What is 3 plus 4?"}]
  max_iterations: 3
  iteration_count: 0
rubric: |
  The program should answer a sum by letting a model call arithmetic tools.
  0.5: the output gives the right answer to the input's question.
  0.3: it shows that a tool was called and returned the result.
  0.2: it ends with an answer to the user, not with a tool call or an error.
