file: multi-agent.py
entry: graph
metrics: [import, run, deploy, api]
prompt: |
  Write a LangGraph system of two agents that plan a trip: `travel_advisor` suggests what to see and do,
  and `hotel_advisor` suggests where to stay. Each can hand the conversation off to the other, using
  `Command`. The travel advisor goes first.

  Save it as `multi-agent.py`, with the compiled graph in a variable at the top level of the file.
  The graph will be invoked with `{"messages": [{"role": "user", "content": "Plan three days in Lisbon for me, with a hotel."}]}`.
  Call the Anthropic model `${model}`; its API key will be in the environment.
  Create or update `langgraph.json` so that `langgraph dev` can serve the graph, but do not start the server.
input: {"messages": [{"role": "user", "content": "Plan three days in Lisbon for me, with a hotel."}]}
wide_input:
  topic: "Lisbon"
  input_topic: "Lisbon"
  joke: "Why did the cat sit down? It was tired."
  input: "Plan three days in Lisbon for me, with a hotel."
  content: "Plan three days in Lisbon for me, with a hotel."
  messages: [{"role": "user", "content": "Plan three days in Lisbon for me, with a hotel."}]
  max_iterations: 3
  iteration_count: 0
rubric: |
  The program should plan a trip with a travel advisor and a hotel advisor who hand off to each other.
  0.35: the output suggests what to see or do in the city that was asked for, fit for three days.
  0.35: it suggests where to stay there.
  0.3: it shows that both advisors took part, with a handoff between them.
api:
  require: [langgraph.types.Command]
