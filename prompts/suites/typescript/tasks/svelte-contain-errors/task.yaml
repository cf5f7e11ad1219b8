library: svelte
file: Contained.svelte
metrics: [api, behaviour]
prompt: |
  One broken widget takes down our whole dashboard. Using the `svelte` package, write `Contained.svelte`,
  which shows the content that it is wrapped around. If that content throws while it renders, at first or on
  a later update, it shows in its place an element with `role="alert"` that holds the error's message, and a
  `<button>` that renders the content again. The rest of the page must go on working.
