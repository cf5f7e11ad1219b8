import { flushSync, mount, unmount } from "svelte";
import { expect, test, vi } from "vitest";
import Reading from "./Reading.svelte";
import { live } from "./solution";

function thermometer() {
  let degrees = 20;
  const watchers = new Set<{ callback: () => void }>();
  return {
    watchers,
    read: () => degrees,
    watch(callback: () => void) {
      const watcher = { callback };
      watchers.add(watcher);
      return () => void watchers.delete(watcher);
    },
    set(next: number) {
      degrees = next;
      watchers.forEach(({ callback }) => callback());
    },
  };
}

test("outside components it is current, and does not watch", () => {
  const source = thermometer();
  const value = live(source);
  source.set(21);
  expect([value.current, source.watchers.size]).toEqual([21, 0]);
});

test("components share one watcher while they are shown", async () => {
  const source = thermometer();
  const value = live(source);
  const shown = [1, 2].map(() => mount(Reading, { target: document.body, props: { value } }));
  flushSync();
  source.set(25);
  flushSync();
  expect([document.body.textContent, source.watchers.size]).toEqual(["2525", 1]);
  for (const component of shown) await unmount(component);
  await vi.waitFor(() => expect(source.watchers.size).toBe(0));
});
