library: xstate
file: solution.ts
metrics: [api, behaviour]
prompt: |
  Using the `xstate` package, write `solution.ts`, which exports the state machine `turnstile`.
  It starts in the state `locked`, with the context `{ credit: 0 }`.

  - `{ type: "coin", cents }` adds to the credit while it is locked. Once the credit reaches 50, the state
    becomes `open`, and 50 is taken off the credit.
  - `{ type: "push" }` locks an open turnstile again, and does nothing to a locked one.
