library: svelte
file: Button.svelte
metrics: [api, behaviour]
prompt: |
  Using the `svelte` package, write `Button.svelte` for our design system. It renders a `<button>` around the
  content that it is given, with the class `primary`, or the class named by its `variant` prop. In all else it
  should work like a native button in the installed version of Svelte: any attribute or event handler that a
  parent puts on it reaches the `<button>`.
