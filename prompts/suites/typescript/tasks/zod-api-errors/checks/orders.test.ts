import { expect, test } from "vitest";
import { postOrder } from "./src/orders";

const valid = { shipping: "express", items: [{ sku: "tea", quantity: 2 }] };

test("a valid order is saved", () => {
  expect(postOrder(valid, () => 7)).toEqual({ status: 201, body: { id: 7 } });
});

test("each problem is named", () => {
  const items = [{ sku: "tea", quantity: 0 }, { sku: 5, quantity: 100 }];
  const reply = postOrder({ coupon: "x", shipping: "drone", items }, () => 7);
  const { problems } = reply.body as { problems: { field: string; kind: string }[] };
  expect(reply.status).toBe(422);
  expect(problems.map(({ field, kind }) => `${field} ${kind}`).sort()).toEqual([
    "coupon format",
    "items.0.quantity range",
    "items.1.quantity range",
    "items.1.sku other",
    "shipping choice",
  ]);
});

test("another error is still a 500", () => {
  const fail = () => {
    throw new Error("disk full");
  };
  expect(postOrder(valid, fail).status).toBe(500);
});
