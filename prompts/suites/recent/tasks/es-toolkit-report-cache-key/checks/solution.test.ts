import { expect, test } from "vitest";
import { cacheKey } from "./solution";
test("stable and short", () => {
  const params = { requestId: "r1", a: { x: 1n, y: new Set([1, 2]) }, b: 2 };
  const key = cacheKey("sales", params);
  expect(key).toMatch(/^sales:[\w-]{43}$/);
  expect(cacheKey("sales", { b: 2, a: { y: new Set([2, 1]), x: 1n } })).toBe(key);
  expect(params.requestId).toBe("r1");
});
test("different params", () => {
  const all = [new Set([1]), new Set([2]), new Date(1), new Date(2), { requestId: 1 }, { requestId: 2 }];
  expect(new Set(all.map((v) => cacheKey("r", { v }))).size).toBe(all.length);
});
