library: xstate
file: solution.ts
metrics: [api, behaviour]
prompt: |
  Using the `xstate` package, write `solution.ts`, which exports `downloader(url, fetchText)`. It returns a
  state machine that, once started, calls the async function `fetchText(url)`.

  On success it ends in the state `done`, with the text in `context.text`. On failure it waits one second
  and tries again, three times in all. After the third failure it ends in the state `failed`, with that
  error's message in `context.problem`.
