library: hono
pages: ["hono/factory.md", "hono/handler.md"]
prompt: |
  Using hono, write `solution.ts` exporting `createApp(input, output, save)`, returning a Hono app. `input` and
  `output` are Standard Schemas. `POST /users` validates its JSON body with `input`, awaits `save(validatedValue)`,
  passes the result through `output`, and answers 201 with that schema's output as JSON. An invalid body gives 400,
  and `save` is not called. A result that `output` rejects gives 500 and is not sent. Use hono's built-in way to
  declare both schemas on a handler: no other packages, and do not call the schemas yourself.
file: solution.ts
metrics: [api]
api:
  require: [["hono/handler.defineHandler", "hono/factory.Factory.defineHandler"]]
