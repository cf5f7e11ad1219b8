import { Effect, Exit } from "effect";
import { Spy } from "effect/testing";

export function observe(load: (id: string) => Effect.Effect<string, string>) {
  const spy = Spy.make(load);
  const attempts = () =>
    Spy.calls(spy).map(({ args, exit }) => ({
      id: args[0],
      state: exit === undefined ? "running" : Exit.isSuccess(exit) ? "ok" : "failed",
    }));
  return { load: spy, attempts };
}
