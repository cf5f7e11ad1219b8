import { expect, test } from "vitest";
import { rule } from "./solution";

const valid = { host: "192.0.2.1", allow: ["10.0.0.0/8", "2001:db8::/32"], port: 443 };

test("it is a zod schema", () => {
  expect(rule["~standard"].vendor).toBe("zod");
});

test.each([{}, { host: "2001:db8::1" }, { port: 1 }, { port: 65535 }])("accepts %j", (change) => {
  expect(rule.parse({ ...valid, ...change })).toEqual({ ...valid, ...change });
});

test.each([
  { host: "192.0.2.256" },
  { host: "example.com" },
  { host: "10.0.0.0/8" },
  { allow: ["10.0.0.1"] },
  { allow: ["10.0.0.0/33"] },
  { allow: ["2001:db8::/129"] },
  { port: 0 },
  { port: 65536 },
  { port: 80.5 },
])("rejects %j", (change) => {
  expect(rule.safeParse({ ...valid, ...change }).success).toBe(false);
});
