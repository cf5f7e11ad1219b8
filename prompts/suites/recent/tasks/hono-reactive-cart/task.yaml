library: hono
pages: ["hono/jsx/signal.md"]
prompt: |
  Our browser code needs a cart store that lives outside any component. Using hono, write `solution.ts` exporting
  `createCart(onTotal: (total: number) => void)`, returning `{ update(price, quantity), stop() }`. Both values start
  at 0. `onTotal` gets price times quantity once at creation, and exactly once for each `update` that changes the
  total, before `update` returns. It never sees a half-applied update. After `stop()` it is not called again. Keep
  price and quantity as two of hono's own reactive values, and let hono trigger `onTotal`; do not call it from
  `update`.
file: solution.ts
metrics: [api]
api:
  require: ["hono/jsx/signal.signal", "hono/jsx/signal.batch"]
