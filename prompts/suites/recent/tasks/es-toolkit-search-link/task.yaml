library: es-toolkit
pages: ["es-toolkit/query-string.md"]
prompt: |
  Using es-toolkit, write `solution.ts` exporting `searchLink(path: string, filters): string` for our shop. `filters`
  is a flat object of strings, numbers, booleans, `null`, `undefined` or arrays of these. Return `path`, which has no
  query yet, with the filters as its query, in their order. Arrays repeat their key. `null` and `undefined` are left
  out, in arrays too, but `0`, `false` and `""` stay. Special characters are percent-encoded, a space as `%20`. With
  nothing to add, return the bare path. Let the library build the query; do no encoding yourself.
file: solution.ts
metrics: [api]
api:
  require: ["es-toolkit/query-string.stringify"]
