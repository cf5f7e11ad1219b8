import { Cause, Effect, Supervisor } from "effect";

export function silentCrashes(program: Effect.Effect<unknown>): Promise<unknown[]> {
  return Effect.runPromise(
    Effect.gen(function* () {
      const supervisor = yield* Supervisor.track;
      yield* Effect.supervised(program, supervisor);
      const fibers = yield* supervisor.value;
      return fibers.flatMap((fiber) => [...Cause.defects(fiber.unsafePoll()?.cause)]);
    }),
  );
}
