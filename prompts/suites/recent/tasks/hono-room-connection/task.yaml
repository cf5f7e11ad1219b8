library: hono
pages: ["hono/jsx/signal.md"]
prompt: |
  Our chat page keeps one connection to the current room. Using hono, write `solution.ts` exporting `createChat(room:
  string, nick: string, connect: (room: string, nick: string) => () => void)`, returning `{ room, nick, stop }`.
  `room` and `nick` are hono's own reactive values, written through `.value`; this runs outside any component. Connect
  at once; `connect` returns a function that disconnects. Soon after the room changes, disconnect and then connect
  with the current nick. A nick change alone never reconnects. `stop()` disconnects for good. Use hono's reactivity,
  with no listeners of your own.
file: solution.ts
metrics: [api]
api:
  require: ["hono/jsx/signal.signal"]
