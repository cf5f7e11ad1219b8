# Does a small model write working code for a library that it cannot know, with and without its docs?
suite: ./suite
docs: ./docs
# Ollama applies the Modelfile's temperature only in this protocol.
assistants: [{name: builtin, api: anthropic}]
models: [smollm2-1.7b]
limits:
  smollm2-1.7b: {max_output: 128}
contexts:
  - {name: none, tools: none}
  - {name: llms-full, tools: none}
reps: 1
timeout: 900
