import { beforeEach, expect, test } from "vitest";
import { getProfile, patchProfile, putProfile } from "./src/profiles";

const ada = { name: "Ada", newsletter: true, address: { city: "Lyon", country: "FR" } };

beforeEach(() => {
  putProfile("ada", ada);
});

test("fields that are not named stay as they were", () => {
  expect(patchProfile("ada", { name: "Ada L." })).toEqual({ ...ada, name: "Ada L." });
  expect(getProfile("ada").name).toBe("Ada L.");
});

test("a part of the address can be changed", () => {
  expect(patchProfile("ada", { address: { city: "Nice" } })).toEqual({ ...ada, address: { city: "Nice", country: "FR" } });
});

test.each([{ name: "" }, { name: "Eve", address: { country: "France" } }, { newsletter: "yes" }])(
  "%j changes nothing",
  (changes) => {
    expect(() => patchProfile("ada", changes)).toThrow(expect.objectContaining({ issues: expect.any(Array) }));
    expect(getProfile("ada")).toEqual(ada);
  },
);
