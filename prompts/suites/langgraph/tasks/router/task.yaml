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
wide_input:
  topic: "the sea"
  input_topic: "the sea"
  joke: "Why did the cat sit down? It was tired."
  input: "Write me a poem about the sea."
  content: "Write me a poem about the sea."
  messages: [{"role": "user", "content": "Write me a poem about the sea."}]
  max_iterations: 3
  iteration_count: 0
rubric: |
  The program should send a request to a story, a poem or a joke writer. It was asked for a poem.
  0.6: the output holds a poem, and neither a story nor a joke was written in answer.
  0.2: the poem is on the subject that was asked for.
  0.2: it is whole, with no error text or placeholder in it.
