library: effect
pages: [effect/testing-2.md]
prompt: |
  We test our retry logic, so we need to see each time that an Effect is executed, not each time that the function
  which builds it is called. Using effect, write `solution.ts` exporting `observe(load)`, where `load` is `(id:
  string) => Effect<string, string>`. It returns `{ load, attempts }`. The returned `load` behaves like the given one.
  `attempts()` returns a plain array with one `{ id, state }` for each execution so far, in the order they started.
  `state` is `"running"`, `"ok"`, or `"failed"` for any other end. Use the library's own test tools to do the
  recording; keep no list or counter of your own.
file: solution.ts
metrics: [api]
api:
  require: ["effect/testing.Spy.effect"]
