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
  The program should grade a joke and improve it while it is poor, for at most three rounds.
  0.4: the output shows that a joke was graded, by a grade or by feedback.
  0.4: it ends with a better joke than the input's, or with a joke that was graded good.
  0.2: that joke is whole and on the topic, and no more than three rounds were spent.
