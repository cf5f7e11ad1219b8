library: svelte
file: cart.svelte.ts
metrics: [api, behaviour]
prompt: |
  Using the `svelte` package, write `cart.svelte.ts`, which exports a class `Cart` for several components to
  share. `add(name, price)` adds one piece, and `remove(name)` removes all pieces of that name. The properties
  `count` and `total` are plain numbers: how many pieces there are, and the sum of their prices. A component
  that shows `{cart.total}` or `{cart.count}` must update whenever the cart changes, whoever changed it.
