import { flushSync, mount } from "svelte";
import { expect, test } from "vitest";
import { Cart } from "./cart.svelte";
import CartBadge from "./CartBadge.svelte";

test("a component follows the cart", () => {
  const cart = new Cart();
  mount(CartBadge, { target: document.body, props: { cart } });
  const shown = () => (flushSync(), document.body.textContent);
  expect(shown()).toBe("0 for 0");
  cart.add("tea", 4);
  cart.add("tea", 4);
  cart.add("cup", 9);
  expect(shown()).toBe("3 for 17");
  cart.remove("tea");
  expect(shown()).toBe("1 for 9");
});

test("carts are separate, and work outside components", () => {
  const [mine, yours] = [new Cart(), new Cart()];
  mine.add("tea", 4);
  expect([mine.count, mine.total, yours.count, yours.total]).toEqual([1, 4, 0, 0]);
});
