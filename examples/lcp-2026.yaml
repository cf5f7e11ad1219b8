# The 2026 LCP study, as closely as today allows. README.md lists each difference.
# It is 5,040 trials. See the cost first: orchestrate --study examples/lcp-2026.yaml --dry-run
suite: libraries
assistants: [claude-code]
models: [claude-haiku-4-5, claude-sonnet-5]
reps: 5

# The study never ran the code. Ours is run too, and those scores are reported without deciding a pass.
pass_on: [api]

# The code is the reply, as in the study's baseline, so that every context has the same prompt.
contexts:
  - {name: baseline, tools: none}
  - {name: lcp, tools: none}
  - {name: lcp-skill, tools: none}
  - {name: sitepkg, tools: [read, glob, grep]}
  - {name: registry, tools: none}
  - {name: context7, tools: none}

hypotheses:
  - {a: lcp, b: baseline}
  - {a: lcp-skill, b: baseline}
  - {a: lcp-skill, b: sitepkg, expect: equivalent, margin: 0.1}
