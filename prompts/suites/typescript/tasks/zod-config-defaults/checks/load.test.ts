import { expect, test } from "vitest";
import { loadConfig } from "./src/load";

const load = (sections: object) => loadConfig(JSON.stringify({ name: "shop", ...sections }));
const defaults = { name: "shop", server: { host: "localhost", port: 8080 }, cache: { entries: 500, ttl: 300 } };

test("sections that are left out get their defaults", () => {
  expect(load({})).toEqual(defaults);
});

test("empty sections get the same", () => {
  expect(load({ server: {}, cache: {} })).toEqual(defaults);
});

test("given values are kept", () => {
  expect(load({ server: { port: 80 }, cache: { ttl: "2h" } })).toEqual({
    name: "shop",
    server: { host: "localhost", port: 80 },
    cache: { entries: 500, ttl: 7200 },
  });
});

test.each([{ cache: { ttl: "soon" } }, { server: { port: "80" } }, { name: undefined }])("rejects %j", (given) => {
  expect(() => load(given)).toThrow();
});
