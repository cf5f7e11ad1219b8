import { expect, test, vi } from "vitest";
import { guard } from "./solution";

const rejection = expect.objectContaining({ name: expect.stringContaining("ZodError"), issues: expect.any(Array) });

test("a valid call is passed on", () => {
  const price = vi.fn((_sku: string, quantity: number) => quantity * 2.5);
  expect(guard(price)("tea", 3)).toBe(7.5);
  expect(price.mock.calls).toEqual([["tea", 3]]);
  expect(guard(() => 0)("tea", 1)).toBe(0);
});

test.each([["", 1], ["tea", 0], ["tea", 1.5], [4, 1]])("%j, %j never reaches the plug-in", (sku, quantity) => {
  const price = vi.fn(() => 1);
  const guarded = guard(price);
  expect(() => guarded(sku as string, quantity)).toThrow(rejection);
  expect(price).not.toHaveBeenCalled();
});

test.each([-1, "3", undefined])("the result %j is rejected", (result) => {
  const guarded = guard(() => result as number);
  expect(() => guarded("tea", 1)).toThrow(rejection);
});
