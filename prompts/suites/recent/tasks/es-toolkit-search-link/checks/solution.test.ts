import { expect, test } from "vitest";
import { searchLink } from "./solution";
test("builds the link", () => {
  expect(searchLink("/s", { q: "c++ & go", size: ["m", null, "l"], min: 0, sale: false, note: "", ref: undefined }))
    .toBe("/s?q=c%2B%2B%20%26%20go&size=m&size=l&min=0&sale=false&note=");
});
test("nothing to add", () => {
  expect(searchLink("/all", { a: null, b: [] })).toBe("/all");
});
