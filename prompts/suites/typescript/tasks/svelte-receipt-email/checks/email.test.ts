import { expect, test } from "vitest";
import { receiptEmail } from "./src/email";

const order = { id: 41, items: [{ name: "Tea", price: 4 }, { name: "<b>Cup", price: 9 }] };
const part = (tag: string) =>
  new RegExp(`<${tag}[^>]*>(.*)</${tag}>`, "s").exec(receiptEmail(order).html.replace(/<!--.*?-->/g, ""))?.[1];

test("the title is in the head", () => {
  expect(part("head")).toContain("<title>Receipt 41</title>");
});

test("the items are in the body, as text", () => {
  expect(part("body")).toContain("<li>Tea: 4 EUR</li>");
  expect(part("body")).toContain("&lt;b");
});

test("the plain text is still there", () => {
  expect(receiptEmail(order).text).toBe("Tea: 4 EUR\n<b>Cup: 9 EUR");
});
