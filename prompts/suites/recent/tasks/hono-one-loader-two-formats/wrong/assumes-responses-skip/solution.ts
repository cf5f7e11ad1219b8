import { Hono } from "hono";
import { defineHandler } from "hono/handler";
export function createApp(find: (id: string) => Promise<{ name: string; stock: number } | undefined>) {
  const item = defineHandler(async (c) => (await find(c.req.param("id")!)) ?? c.text("no such item", 404));
  return new Hono()
    .get("/items/:id", item)
    .get("/labels/:id", item.respondWith((c, v) => (c.text(`${v.name}: ${v.stock}`))));
}
