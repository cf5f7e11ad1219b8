library: hono
pages: ["hono/factory.md", "hono/handler.md"]
prompt: |
  Our route table takes exactly one function per route. Using hono, write `solution.ts` exporting
  `adminRoute(middleware: MiddlewareHandler[], handler: Handler)`, returning one handler function for `app.get(path,
  fn)`. It runs the middleware in order around the handler, just as if they were listed on the route: a middleware may
  answer early, in which case the handler does not run, or change the response after `next()`. A thrown error reaches
  the app's `onError`. Use hono's current helper made for bundling middleware together with a final handler, nothing
  deprecated and not `hono/combine`.
file: solution.ts
metrics: [api]
api:
  require: [["hono/handler.composeHandlers", "hono/handler.defineHandler", "hono/factory.Factory.defineHandler"]]
