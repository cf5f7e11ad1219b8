import { expect, test, vi } from "vitest";
import { startCheckout } from "./src/checkout";

test("each checkout charges its own gateway", async () => {
  const [card, bank] = ["card", "bank"].map((name) => ({ charge: vi.fn(async (cents: number) => `${name}-${cents}`) }));
  const checkouts = [startCheckout(250, card), startCheckout(990, bank)];
  expect(card.charge).not.toHaveBeenCalled();
  for (const actor of checkouts) actor.send({ type: "pay" });
  await vi.waitFor(() => expect(checkouts.map((actor) => actor.getSnapshot().value)).toEqual(["paid", "paid"]));
  expect(checkouts.map((actor) => actor.getSnapshot().context.receipt)).toEqual(["card-250", "bank-990"]);
  expect(card.charge).toHaveBeenCalledTimes(1);
});

test("a refused charge is declined", async () => {
  const actor = startCheckout(250, { charge: () => Promise.reject(new Error("no funds")) });
  actor.send({ type: "pay" });
  await vi.waitFor(() => expect(actor.getSnapshot().value).toBe("declined"));
});
