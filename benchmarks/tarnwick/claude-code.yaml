# The main job on a real model that calls tools.
suite: ./suite
docs: ./docs
tasks: [slug, percent, rows]
assistants: [claude-code]
models: [smollm3-3b]
limits:
  smollm3-3b: {max_output: 200}
contexts:
  # On a CPU, reading the descriptions of all six tools takes many minutes.
  - {name: vectorstore, chunk_tokens: 200, k: 2, tools: [read, write]}
reps: 1
max_turns: 5
timeout: 1800
