library: svelte
metrics: [api, behaviour]
prompt: |
  In our `svelte` blog, clicking a tag does nothing that one can see. A click should switch the tag on or off:
  its button's `aria-pressed` follows, and `src/Blog.svelte` lists only the posts that have every tag that is
  on. Find the fault and fix it.
