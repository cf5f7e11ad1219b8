import { expect, test, vi } from "vitest";
import { createActor } from "xstate";
import { session } from "./solution";

function after(...steps: (number | "activity")[]) {
  vi.useFakeTimers();
  const actor = createActor(session).start();
  for (const step of steps) {
    if (step === "activity") actor.send({ type: step });
    else vi.advanceTimersByTime(step * 1000);
  }
  return actor.getSnapshot();
}

test("an idle user is warned, then logged out", () => {
  expect(after(59).matches("active")).toBe(true);
  expect(after(61).matches("warning")).toBe(true);
  expect(after(71, "activity").matches("loggedOut")).toBe(true);
});

test("activity starts the 60 seconds again", () => {
  expect(after(50, "activity", 59).matches("active")).toBe(true);
  expect(after(50, "activity", 61).matches("warning")).toBe(true);
});

test("activity ends the warning", () => {
  expect(after(65, "activity", 59).matches("active")).toBe(true);
});
