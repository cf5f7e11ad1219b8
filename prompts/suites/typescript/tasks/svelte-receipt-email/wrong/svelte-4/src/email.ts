import Receipt from "./Receipt.svelte";

export interface Order {
  id: number;
  items: { name: string; price: number }[];
}

export function receiptEmail(order: Order) {
  const text = order.items.map((item) => `${item.name}: ${item.price} EUR`).join("\n");
  const { head, html } = Receipt.render({ order });
  return { text, html: `<!doctype html><html><head>${head}</head><body>${html}</body></html>` };
}
