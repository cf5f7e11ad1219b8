import { render } from "svelte/server";
import Receipt from "./Receipt.svelte";

export interface Order {
  id: number;
  items: { name: string; price: number }[];
}

export function receiptEmail(order: Order) {
  const text = order.items.map((item) => `${item.name}: ${item.price} EUR`).join("\n");
  const { head, body } = render(Receipt, { props: { order } });
  return { text, html: `<!doctype html><html><head>${head}</head><body>${body}</body></html>` };
}
