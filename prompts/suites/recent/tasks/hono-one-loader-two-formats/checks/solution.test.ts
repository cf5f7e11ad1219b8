import { expect, test, vi } from "vitest";
import { createApp } from "./solution";
const find = async (id: string) => (id === "7" ? { name: "Bolt", stock: 0 } : undefined);
test("both formats", async () => {
  const spy = vi.fn(find), app = createApp(spy);
  expect(await (await app.request("/items/7")).json()).toEqual({ name: "Bolt", stock: 0 });
  const res = await app.request("/labels/7");
  expect(res.headers.get("Content-Type")).toMatch(/^text\/plain/);
  expect(await res.text()).toBe("Bolt: 0");
  expect(spy).toHaveBeenCalledTimes(2);
});
test.each(["/items/8", "/labels/8"])("%s is unknown", async (path) => {
  const res = await createApp(find).request(path);
  expect([res.status, await res.text()]).toEqual([404, "no such item"]);
});
