library: effect
pages: [effect-281.md]
prompt: |
  Our review page shows what changed in a file. Using effect, write `solution.ts` exporting `review(before: string,
  after: string): string[][]`. Both texts end in a newline. Return one array for each group of changes, grouped as
  `diff -U1` would. It lists the group's lines without their newline, each after `" "`, `"-"` or `"+"`. Where a change
  replaces some lines with as many others, pair them by position, and put each run of characters that differs from the
  counterpart in square brackets, so `cat` to `cut` gives `-c[a]t` and `+c[u]t`. Other lines get no brackets. Let the
  library do the grouping, the pairing and the comparing.
file: solution.ts
metrics: [api]
api:
  require: ["effect.TextDiff.hunks"]
