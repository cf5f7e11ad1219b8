library: es-toolkit
pages: ["es-toolkit/util/hash.md"]
prompt: |
  Our cache only takes short keys. Using es-toolkit, write `solution.ts` exporting `cacheKey(report: string, params:
  object): string`. The key is the report's name, a colon, and a 43-character URL-safe digest of the params. The
  top-level `requestId` param is ignored, and `params` stays unchanged. Equal params give equal keys whatever the
  order of object keys or Set members; other params give other keys. Params may hold nested objects, Sets, Dates and
  bigints. Let the library compute the digest; do not use a crypto module yourself.
file: solution.ts
metrics: [api]
api:
  require: ["es-toolkit/util/hash.hash"]
