import { Effect, Fiber } from "effect";
import { expect, test } from "vitest";
import { silentCrashes } from "./solution";
test("finds the unnoticed ones", async () => {
  const found = await silentCrashes(Effect.gen(function* () {
    const awaited = yield* Effect.forkDetach(Effect.andThen(Effect.sleep(5), Effect.die("awaited")));
    yield* Fiber.await(awaited);
    yield* Effect.forkDetach(Effect.die("mailer"));
    yield* Effect.forkDetach(Effect.fail("typed"));
    yield* Effect.forkDetach(Effect.interrupt);
    yield* Effect.forkDetach(Effect.never);
    yield* Effect.forkDetach(Effect.forkDetach(Effect.die("nested")));
  }));
  expect([...found].sort()).toEqual(["mailer", "nested"]);
});
test("a healthy program", async () => {
  expect(await silentCrashes(Effect.forkDetach(Effect.succeed(1)))).toEqual([]);
});
