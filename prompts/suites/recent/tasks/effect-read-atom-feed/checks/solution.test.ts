import { expect, test } from "vitest";
import { headlines } from "./solution";
const NS = "http://www.w3.org/2005/Atom";
test("default namespace", () => {
  expect(headlines(`<feed xmlns="${NS}"><title>Blog</title><entry><title>Tea &amp; <b>cake</b></title></entry><entry/><entry><title>Two</title></entry></feed>`))
    .toEqual(["Tea & cake", "Two"]);
});
test("prefixes and other namespaces", () => {
  expect(headlines(`<a:feed xmlns:a="${NS}" xmlns="urn:other"><entry><a:title>No</a:title></entry><a:entry><title>Nor</title><a:title>Yes</a:title></a:entry></a:feed>`))
    .toEqual(["Yes"]);
});
test("no entries", () => expect(headlines(`<feed xmlns="${NS}"/>`)).toEqual([]));
test("malformed", () => expect(headlines(`<feed xmlns="${NS}"><entry></feed>`)).toBeNull());
