library: axios
pages: [axios.md]
prompt: |
  Our logger writes `JSON.stringify(error)` for each failed request, but the log never shows what the server answered.
  Using axios, write `solution.ts` exporting `makeClient(baseURL: string)`, which returns an axios instance. When one
  of its requests fails with an error status, that JSON must have a `response` with the reply's `status`, `headers`
  and `data`. The values of the `set-cookie` header and of any `token` field in the reply must not appear in the JSON,
  but code that catches the error still reads them from `error.response`. Use the library's own settings: no
  interceptor, and no replacing of `toJSON`. Other axios instances stay as they are.
file: solution.ts
metrics: [api]
api:
  require: ["axios.create"]
