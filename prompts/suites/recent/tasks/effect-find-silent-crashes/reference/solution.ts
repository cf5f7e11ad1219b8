import { Cause, Effect, FiberDiagnostics } from "effect";

export function silentCrashes(program: Effect.Effect<unknown>): Promise<unknown[]> {
  return Effect.runPromise(
    Effect.gen(function* () {
      const diagnostics = yield* FiberDiagnostics.make();
      yield* Effect.withSupervisor(program, diagnostics);
      yield* FiberDiagnostics.settle(diagnostics);
      const defects = yield* FiberDiagnostics.unjoinedDefects(diagnostics);
      return defects.map((entry) => Cause.squash(entry.cause));
    }),
  );
}
