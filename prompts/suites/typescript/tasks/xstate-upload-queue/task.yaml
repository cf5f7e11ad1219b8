library: xstate
metrics: [api, behaviour]
prompt: |
  Finish the `xstate` machine in `src/queue.ts`. On `{ type: "add", name }` it should start an `upload` machine
  (see `src/upload.ts`) for that file, and keep its actor in `context.uploads[name]`. When an upload reaches
  `sent`, the queue appends its name to `context.finished`. Uploads are independent of each other.
