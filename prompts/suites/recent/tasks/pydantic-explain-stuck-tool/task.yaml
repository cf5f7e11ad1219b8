library: pydantic-ai-slim
pages: [pydantic_ai-6.md]
prompt: |
  When a run ends because the model kept getting a tool call wrong, our dashboard should say which tool and why. Using
  pydantic-ai, write `solution.py` with `ask(agent, prompt)`, a plain function that runs the given `Agent` and returns
  its output. If a tool used up its retries, it returns `(name, why)` instead, with the tool's name as the model
  called it. `why` tells what was wrong with the last call: `"bad arguments"` if they failed validation, `"refused"`
  if the tool asked the model to try again, and `"no such tool"` otherwise. Every other error reaches the caller, also
  when it is the final output that kept being rejected. Take the facts from the fields of the library's error; do not
  read error texts, chained exceptions or the message history.
file: solution.py
metrics: [api]
api:
  require: ["pydantic_ai.exceptions.ToolRetriesExceeded"]
