import { expect, test, vi } from "vitest";
import { createApp } from "./solution";
const schema = (ok: (v: any) => boolean, map: (v: any) => any) => ({
  "~standard": { version: 1, vendor: "test", validate: (v: any) => (ok(v) ? { value: map(v) } : { issues: [{ message: "bad" }] }) },
});
const input = schema((v) => typeof v.name === "string", (v) => ({ name: v.name.trim() }));
const output = schema((v) => typeof v.id === "number", (v) => ({ id: v.id, name: v.name }));
const post = (save: any, body: any) => createApp(input, output, save)
  .request("/users", { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
test("sends the schema's output only", async () => {
  const res = await post(async (v: any) => ({ ...v, id: 4, hash: "private" }), { name: " Ada " });
  expect(res.status).toBe(201);
  expect(await res.json()).toEqual({ id: 4, name: "Ada" });
});
test("bad body", async () => {
  const save = vi.fn();
  expect((await post(save, { name: 3 })).status).toBe(400);
  expect(save).not.toHaveBeenCalled();
});
test("bad result", async () => {
  const res = await post(async () => ({ hash: "private" }), { name: "A" });
  expect(res.status).toBe(500);
  expect(await res.text()).not.toContain("private");
});
