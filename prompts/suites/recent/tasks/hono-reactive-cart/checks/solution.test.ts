import { expect, test } from "vitest";
import { createCart } from "./solution";
test("one synchronous call for each update, none after stop", async () => {
  const seen: number[] = [];
  const cart = createCart((t) => { seen.push(t); });
  expect(seen).toEqual([0]);
  cart.update(3, 2);
  expect(seen).toEqual([0, 6]);
  cart.update(5, 4);
  expect(seen).toEqual([0, 6, 20]);
  cart.stop();
  cart.update(9, 9);
  await new Promise((r) => setTimeout(r, 5));
  expect(seen).toEqual([0, 6, 20]);
});
