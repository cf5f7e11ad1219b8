import { expect, test, vi } from "vitest";
import { createMachine } from "xstate";
import { trace } from "./solution";

const ring = vi.fn();
const door = createMachine({
  initial: "closed",
  states: {
    closed: { on: { open: "opened", remove: "gone" } },
    opened: { entry: () => ring(), after: { 5000: "closed" }, on: { close: "closed" } },
    gone: { type: "final" },
  },
});

test("each state is listed, and actions run", () => {
  ring.mockClear();
  expect(trace(door, ["open", "knock", "close"])).toEqual({
    states: ["closed", "opened", "opened", "closed"],
    finished: false,
  });
  expect(ring).toHaveBeenCalledTimes(1);
});

test("a final state is noticed", () => {
  expect(trace(door, ["remove"])).toEqual({ states: ["closed", "gone"], finished: true });
});

test("no timer is left", () => {
  vi.useFakeTimers();
  trace(door, ["open"]);
  expect(vi.getTimerCount()).toBe(0);
});
