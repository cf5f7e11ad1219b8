import { tick } from "svelte";
import { expect, test, vi } from "vitest";
import { embed } from "./src/embed";

async function show(user: string) {
  const element = document.body.appendChild(document.createElement("div"));
  const inbox = embed(element, { user, unread: 2 });
  await tick();
  return { element, inbox };
}

test("the number changes, and the panel stays open", async () => {
  const [ada, eve] = [await show("Ada"), await show("Eve")];
  ada.element.querySelector("button")!.click();
  ada.inbox.setUnread(5);
  await tick();
  expect(ada.element.querySelector("button")!.textContent).toBe("Ada 5");
  expect(ada.element.querySelector("section")).not.toBeNull();
  expect(eve.element.querySelector("button")!.textContent).toBe("Eve 2");
});

test("removing it stops its timer", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const { element, inbox } = await show("Ada");
  expect(vi.getTimerCount()).toBe(1);
  await inbox.remove();
  await tick();
  expect([element.textContent, vi.getTimerCount()]).toEqual(["", 0]);
});
