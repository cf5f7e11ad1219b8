library: zod
metrics: [api, behaviour]
prompt: |
  Our order endpoint answers every invalid request with a bare 400, and clients cannot tell what to fix.
  Have it answer with status 422 and the body `{ problems: [{ field, kind }] }`, an entry for each thing that
  `zod` finds wrong. `field` is the path joined by dots, such as "items.0.quantity". `kind` is:

  - "format" for a string in the wrong format
  - "choice" for a value that is not among the allowed ones
  - "range" for something too small or too large
  - "other" for the rest

  Errors that do not come from validation must still give 500. `npm run typecheck` must pass.
commands: [npm run typecheck]
