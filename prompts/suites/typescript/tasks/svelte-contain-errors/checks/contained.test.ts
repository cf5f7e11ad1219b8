import { mount, tick } from "svelte";
import { expect, test } from "vitest";
import Dashboard from "./Dashboard.svelte";

async function show(start: number) {
  const target = document.body.appendChild(document.createElement("div"));
  const page = mount(Dashboard, { target, props: { start } });
  await tick();
  return { page, find: (selector: string) => target.querySelector<HTMLElement>(selector) };
}

test("an error in the first render is shown", async () => {
  const { find } = await show(-1);
  expect(find("[role=alert]")?.textContent).toContain("negative level");
  expect(find("h1")?.textContent).toBe("-1");
});

test("a later error is shown, and the button recovers", async () => {
  const { page, find } = await show(1);
  expect([find("output")?.textContent, find("[role=alert]")]).toEqual(["1", null]);
  page.setLevel(-1);
  await tick();
  expect(find("[role=alert]")?.textContent).toContain("negative level");
  expect(find("output")).toBeNull();
  page.setLevel(2);
  await tick();
  expect(find("h1")?.textContent).toBe("2");
  find("button")!.click();
  await tick();
  expect([find("output")?.textContent, find("[role=alert]")]).toEqual(["2", null]);
});
