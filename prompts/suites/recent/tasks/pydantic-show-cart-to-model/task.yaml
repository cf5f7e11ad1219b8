library: pydantic-ai-slim
pages: [pydantic_ai/Agent-2.md, pydantic_ai/StatePart.md]
prompt: |
  Our shop assistant must always see the customer's current cart, but putting it in the instructions spoils the prompt
  cache whenever it changes. Using pydantic-ai, write `solution.py` with `make_agent(model)`, which returns an
  `Agent`. Its deps are the cart, a dict of item names to counts, which can change during a run. Before each model
  request the model gets the cart under the key `cart`, marked as something that the user controls and not as our own
  word. It is recorded in the message history the first time and then only when it has changed, and the instructions
  never hold it. The library has its own way to show a model such a changing value; use it, and do not edit the
  history yourself.
file: solution.py
metrics: [api]
api:
  require: [["pydantic_ai.Agent.state", "pydantic_ai.capabilities.Capability.state", "pydantic_ai.messages.StatePart"]]
