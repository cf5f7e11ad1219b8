import { replyTo, type Reply } from "./errors";
import { order, type Order } from "./schemas";

export function postOrder(body: unknown, save: (order: Order) => number): Reply {
  try {
    return { status: 201, body: { id: save(order.parse(body)) } };
  } catch (error) {
    return replyTo(error);
  }
}
