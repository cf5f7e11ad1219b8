library: effect
pages: [effect/crypto.md]
prompt: |
  We raise the cost of our password hashes from time to time. Using effect, on Web Crypto alone, write `solution.ts`
  exporting two async functions. `register(password: string, iterations: number)` resolves to a salted PBKDF2-SHA-256
  hash with that many iterations, as a PHC string. `login(password: string, stored: string, iterations: number)`
  resolves to `null` if the password does not match `stored`, which may have been made with another cost. Otherwise it
  resolves to the string to keep: `stored` itself if `register` would make one of the same kind now, or else a fresh
  hash at the current cost. Let the library hash, compare and judge what is out of date; do not build or take apart
  these strings yourself.
file: solution.ts
metrics: [api]
api:
  require: ["effect/crypto.Password.layer"]
