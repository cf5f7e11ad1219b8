import { Effect, Fiber } from "effect";
import { expect, test } from "vitest";
import { observe } from "./solution";
test("each retry is an attempt", async () => {
  let left = 2;
  const seen = observe((id: string) => Effect.suspend(() => (left-- > 0 ? Effect.fail("busy") : Effect.succeed(id + "!"))));
  const work = seen.load("ada");
  seen.load("never-run");
  expect(seen.attempts()).toEqual([]);
  expect(await Effect.runPromise(Effect.retry(work, { times: 5 }))).toBe("ada!");
  expect(seen.attempts()).toEqual(["failed", "failed", "ok"].map((state) => ({ id: "ada", state })));
});
test("running, then interrupted", async () => {
  const seen = observe(() => Effect.never);
  const fiber = Effect.runFork(seen.load("bo"));
  await new Promise((done) => setTimeout(done, 20));
  expect(seen.attempts()).toEqual([{ id: "bo", state: "running" }]);
  await Effect.runPromise(Fiber.interrupt(fiber));
  expect(seen.attempts()).toEqual([{ id: "bo", state: "failed" }]);
});
