import { expect, test, vi } from "vitest";
import { Hono } from "hono";
import { adminRoute } from "./solution";
const run = (fn: any) => {
  expect(typeof fn).toBe("function");
  return new Hono().onError((e, c) => c.text(e.message, 503)).get("/", fn).request("/");
};
test("order", async () => {
  const log: string[] = [];
  const mw = (n: string) => async (c: any, next: any) => { log.push(n); await next(); log.push("/" + n); c.header("X-" + n, "1"); };
  const res = await run(adminRoute([mw("a"), mw("b")], (c) => c.text("ok")));
  expect(log).toEqual(["a", "b", "/b", "/a"]);
  expect([await res.text(), res.headers.get("X-a")]).toEqual(["ok", "1"]);
});
test("early answer", async () => {
  const handler = vi.fn();
  expect((await run(adminRoute([async (c) => c.text("no", 403)], handler))).status).toBe(403);
  expect(handler).not.toHaveBeenCalled();
});
test("error", async () => {
  const res = await run(adminRoute([(_, next) => next()], () => { throw new Error("boom"); }));
  expect([res.status, await res.text()]).toEqual([503, "boom"]);
});
