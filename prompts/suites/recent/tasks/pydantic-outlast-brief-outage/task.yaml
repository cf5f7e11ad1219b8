library: pydantic-ai-slim
pages: [pydantic_ai/capabilities/ModelFallback.md]
prompt: |
  Now and then both of our providers are down for a moment at the same time. Using pydantic-ai, write `solution.py`
  with `make_agent(primary, backup, rounds, pause)`, which returns an `Agent`. A request goes to the model `primary`,
  and if that fails, straight to `backup`. If both failed with errors that waiting may fix, the agent waits, about
  `pause` seconds the first time, and starts again with `primary`. It makes at most `rounds` such rounds in all, and
  then the run raises. If both failed for a lasting reason, such as a bad API key, there is no further round.
  Configure the library to do this; write no loop, hook or model class of your own.
file: solution.py
metrics: [api]
api:
  require: ["pydantic_ai.capabilities.ModelFallback(passes=)"]
