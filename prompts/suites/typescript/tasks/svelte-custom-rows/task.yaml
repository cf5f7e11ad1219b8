library: svelte
metrics: [api, behaviour]
prompt: |
  In our `svelte` app, `src/Team.svelte` says how each row of its list should look, and what to show when the
  list is empty, but `src/List.svelte` ignores both. Make the list honour them, without changing the pages that
  use it. Pages that say neither, such as `src/Tags.svelte`, must look as they do now.
