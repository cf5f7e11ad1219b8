library: zod
file: solution.ts
metrics: [api, behaviour]
prompt: |
  Using the `zod` package, write `solution.ts`, which exports the schema `stock` for a product's stock:

  - `id` is a key from our old database: 32 hexadecimal digits in groups of 8-4-4-4-12. Any digit can
    stand in any place.
  - `levels` maps warehouses to whole numbers that are not negative. The warehouses are "berlin", "lyon"
    and "porto". A product is in any of them, or none, and any other key is an error.
