import { flushSync, mount } from "svelte";
import { expect, test } from "vitest";
import Blog from "./src/Blog.svelte";

const posts = [
  { title: "Bread", tags: ["food"] },
  { title: "Lyon", tags: ["food", "travel"] },
  { title: "Trains", tags: ["travel"] },
];
const texts = (selector: string) => [...document.querySelectorAll(selector)].map((element) => element.textContent);

function click(tag: string) {
  [...document.querySelectorAll("button")].find((button) => button.textContent === tag)!.click();
  flushSync();
  return [texts("[aria-pressed=true]"), texts("li")];
}

test("tags narrow the list, and widen it again", () => {
  mount(Blog, { target: document.body, props: { posts } });
  flushSync();
  expect(click("food")).toEqual([["food"], ["Bread", "Lyon"]]);
  expect(click("travel")).toEqual([["food", "travel"], ["Lyon"]]);
  expect(click("food")).toEqual([["travel"], ["Lyon", "Trains"]]);
  expect(click("travel")).toEqual([[], ["Bread", "Lyon", "Trains"]]);
});
