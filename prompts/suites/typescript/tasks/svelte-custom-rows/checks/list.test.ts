import { flushSync, mount, type Component } from "svelte";
import { expect, test } from "vitest";
import Prices from "./Prices.svelte";
import Tags from "./src/Tags.svelte";
import Team from "./src/Team.svelte";

function texts(page: Component<any>, props: object, selector: string) {
  const target = document.createElement("div");
  mount(page, { target, props });
  flushSync();
  return [...target.querySelectorAll(selector)].map((element) => element.textContent!.trim());
}

test("a page decides how its rows look", () => {
  expect(texts(Team, { members: [{ name: "Ada" }, { name: "Eve" }] }, "li b, em")).toEqual(["1. Ada", "2. Eve"]);
  expect(texts(Prices, {}, "li i")).toEqual(["0: 4 EUR", "1: 9 EUR"]);
});

test("a page decides what an empty list shows", () => {
  expect(texts(Team, { members: [] }, "em")).toEqual(["Nobody yet"]);
});

test("other pages look as before", () => {
  expect(texts(Tags, { tags: ["new", "sale"] }, "li")).toEqual(["new", "sale"]);
  expect(texts(Tags, { tags: [] }, "li")).toEqual([]);
});
