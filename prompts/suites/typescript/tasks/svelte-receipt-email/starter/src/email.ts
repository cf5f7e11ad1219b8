export interface Order {
  id: number;
  items: { name: string; price: number }[];
}

export function receiptEmail(order: Order) {
  const text = order.items.map((item) => `${item.name}: ${item.price} EUR`).join("\n");
  return { text };
}
