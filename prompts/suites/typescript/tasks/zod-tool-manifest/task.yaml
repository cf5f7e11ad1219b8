library: zod
metrics: [api, behaviour]
prompt: |
  We want to offer the tools of this project to a language model. Add `src/manifest.ts`, which exports
  `manifest()`. For each tool that is registered when it is called, it gives `{ name, parameters }`, where
  `parameters` is the JSON Schema of what a caller may send, derived from the tool's `zod` schema. It must
  keep types, limits, choices and descriptions. An argument with a default is not required. Add no dependency.
