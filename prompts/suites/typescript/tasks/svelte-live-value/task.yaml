library: svelte
file: solution.ts
metrics: [api, behaviour]
prompt: |
  Using the `svelte` package, write `solution.ts`, which exports `live(source)`. A source has `read()`, which
  gives its present value, and `watch(callback)`, which calls back after each change and returns a function
  that ends the watching.

  `live` returns an object whose property `current` is the source's present value, wherever it is read.
  Components that show `{value.current}` update when the source changes. Watching is costly: watch the source
  only while some component shows the value, and only once however many do.
