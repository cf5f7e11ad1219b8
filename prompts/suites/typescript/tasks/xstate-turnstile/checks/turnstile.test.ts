import { expect, test } from "vitest";
import { createActor } from "xstate";
import { turnstile } from "./solution";

function after(...steps: (number | "push")[]) {
  const actor = createActor(turnstile).start();
  for (const step of steps) actor.send(step === "push" ? { type: "push" } : { type: "coin", cents: step });
  const { value, context } = actor.getSnapshot();
  return [value, context.credit];
}

test("it stays locked below 50 cents", () => {
  expect(after()).toEqual(["locked", 0]);
  expect(after(20, "push", 20)).toEqual(["locked", 40]);
});

test("it opens at 50 cents and keeps the rest", () => {
  expect(after(50)).toEqual(["open", 0]);
  expect(after(20, 20, 20)).toEqual(["open", 10]);
});

test("a push locks it again", () => {
  expect(after(60, "push")).toEqual(["locked", 10]);
  expect(after(60, "push", 40)).toEqual(["open", 0]);
});
