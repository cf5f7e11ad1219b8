library: hono
pages: ["hono/factory.md", "hono/handler.md"]
prompt: |
  Using hono, write `solution.ts` exporting `createApp(find)`, returning a Hono app. `find(id: string)` resolves to `{
  name: string, stock: number }` or `undefined`. `GET /items/:id` answers with the item as JSON. `GET /labels/:id`
  answers with plain text `NAME: STOCK`. For an unknown item both answer 404 with the text `no such item`. Each
  request calls `find` once. Write a single handler that returns the plain item, and use hono's own way to derive the
  text route's handler from it.
file: solution.ts
metrics: [api]
api:
  require: [["hono/handler.defineHandler", "hono/factory.Factory.defineHandler"]]
