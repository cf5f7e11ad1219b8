import { flushSync, mount } from "svelte";
import { expect, test, vi } from "vitest";
import ButtonPage from "./ButtonPage.svelte";

function show(log = vi.fn()) {
  const target = document.body.appendChild(document.createElement("div"));
  mount(ButtonPage, { target, props: { log } });
  flushSync();
  return target.querySelectorAll("button");
}

test("classes and attributes reach the button", () => {
  const [save, remove] = show();
  expect([save.classList.contains("primary"), save.getAttribute("aria-label")]).toEqual([true, "Save"]);
  expect([remove.classList.contains("danger"), remove.classList.contains("primary")]).toEqual([true, false]);
  expect(remove.disabled).toBe(true);
});

test("handlers are called, and the content follows", () => {
  const log = vi.fn();
  const [save] = show(log);
  save.click();
  save.dispatchEvent(new KeyboardEvent("keydown", { key: "s", bubbles: true }));
  flushSync();
  expect(save.querySelector("b")!.textContent).toBe("1");
  expect(log.mock.calls).toEqual([["s"]]);
});
