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
wide_input:
  topic: "cats"
  input_topic: "cats"
  joke: "Why did the cat sit down? It was tired."
  input: "Write a joke about cats."
  content: "Write a joke about cats."
  messages: [{"role": "user", "content": "Write a joke about cats."}]
  max_iterations: 3
  iteration_count: 0
rubric: |
  The program should write a joke about the input's topic and then improve it.
  0.4: the output holds a joke on that topic.
  0.4: it also holds, or ends with, a reworked version of that joke.
  0.2: the last version is a whole joke, with no error text or placeholder in it.
