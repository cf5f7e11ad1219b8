library: effect
pages: [effect-249.md, effect-250.md, effect-33.md]
prompt: |
  Background fibers of our service sometimes die, and nobody notices because nothing waits for them. Using effect,
  write `solution.ts` exporting `silentCrashes(program: Effect<unknown>): Promise<unknown[]>`. It runs `program`,
  which always succeeds, and lets the fibers that it forked, detached ones too, finish what they can do without
  waiting. Then it resolves to the defect values, as given to `Effect.die`, of those that died while no fiber was
  waiting for them, in any order. Typed failures and interruptions do not count. A fiber that never ends must not make
  it hang. Use what the library offers for this; do not track fibers yourself.
file: solution.ts
metrics: [api]
api:
  require: [["effect.FiberDiagnostics.unjoinedDefects", "effect.FiberDiagnostics.unjoinedDefectsUnsafe"]]
