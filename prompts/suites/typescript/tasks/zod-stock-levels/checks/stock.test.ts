import { expect, test } from "vitest";
import { stock } from "./solution";

const id = "3f2b8c1e-9d4a-4b6f-8a1c-0e5d7f9b2c4a";
const everywhere = { berlin: 1, lyon: 0, porto: 12 };

test("it is a zod schema", () => {
  expect(stock["~standard"].vendor).toBe("zod");
});

test.each([everywhere, { lyon: 3 }, {}])("accepts the levels %j", (levels) => {
  expect(stock.parse({ id, levels })).toEqual({ id, levels });
});

test.each([{ paris: 1 }, { lyon: -1 }, { lyon: 1.5 }, { lyon: "3" }])("rejects the level %j", (level) => {
  expect(stock.safeParse({ id, levels: { ...everywhere, ...level } }).success).toBe(false);
});

test("an id needs only the right shape", () => {
  const accepts = (id: string) => stock.safeParse({ id, levels: everywhere }).success;
  expect(accepts("12345678-1234-0234-1234-123456789abc")).toBe(true);
  expect(accepts("12345678-1234-0234-1234-123456789abg")).toBe(false);
  expect(accepts("12345678")).toBe(false);
});
