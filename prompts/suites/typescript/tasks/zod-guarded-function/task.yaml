library: zod
file: solution.ts
metrics: [api, behaviour]
prompt: |
  Plug-ins give us pricing functions that we cannot trust. Using the `zod` package, write `solution.ts`,
  which exports `guard(price)`. It returns a function `(sku, quantity)` that calls `price` with the same
  arguments and returns its result.

  `sku` must be a string that is not empty, and `quantity` a positive whole number; otherwise `price` is not
  called. The result must be a number that is not negative. Whenever one of these rules is broken, throw
  zod's own validation error, with its `issues`.
