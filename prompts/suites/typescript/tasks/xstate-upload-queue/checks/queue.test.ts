import { expect, test } from "vitest";
import { createActor } from "xstate";
import { queue } from "./src/queue";

test("uploads finish in their own order", () => {
  const actor = createActor(queue).start();
  const context = () => actor.getSnapshot().context;
  for (const name of ["a.png", "b.png", "c.png"]) actor.send({ type: "add", name });
  expect(context().finished).toEqual([]);

  context().uploads["c.png"].send({ type: "complete" });
  context().uploads["a.png"].send({ type: "fail" });
  expect(context().finished).toEqual(["c.png"]);
  expect(context().uploads["a.png"].getSnapshot().value).toBe("failed");
  expect(context().uploads["b.png"].getSnapshot().value).toBe("sending");

  context().uploads["a.png"].send({ type: "retry" });
  context().uploads["a.png"].send({ type: "complete" });
  expect(context().finished).toEqual(["c.png", "a.png"]);
});
