import { Hono } from "hono";
import { createFactory } from "hono/factory";
const factory = createFactory();
export function createApp(find: (id: string) => Promise<{ name: string; stock: number } | undefined>) {
  const item = factory.defineHandler(async (c) => (await find(c.req.param("id")!)) ?? c.text("no such item", 404));
  return new Hono()
    .get("/items/:id", item)
    .get("/labels/:id", item.respondWith((c, v) => (v instanceof Response ? v : c.text(`${v.name}: ${v.stock}`))));
}
