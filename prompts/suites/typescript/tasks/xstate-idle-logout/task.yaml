library: xstate
file: solution.ts
metrics: [api, behaviour]
prompt: |
  Using the `xstate` package, write `solution.ts`, which exports the state machine `session`. It starts in
  the state `active`. After 60 seconds without the event `activity` it goes to `warning`, and 10 seconds
  later to `loggedOut`, which it never leaves. `activity` in `active` or `warning` makes it `active`, with
  the full 60 seconds ahead.
