library: xstate
file: solution.ts
metrics: [api, behaviour]
prompt: |
  For our tests of state machines, write `solution.ts` using the `xstate` package. It exports
  `trace(machine, events)`, where `events` is a list of event names. It runs the machine, its actions
  included, sends it the events in turn, and returns `{ states, finished }`. `states` holds the state's value
  at the start and after each event. `finished` says whether the machine has reached its final state.
  Leave nothing running afterwards.
