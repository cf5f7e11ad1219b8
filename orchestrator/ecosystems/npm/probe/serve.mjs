// Answer one JSON request per line, with a TypeScript language service that stays warm.
import { createInterface } from "node:readline";
import { check } from "./check.mjs";
import { surface } from "./names.mjs";

for await (const line of createInterface({ input: process.stdin })) {
  let reply;
  try {
    const request = JSON.parse(line);
    reply = { result: request.job === "surface" ? surface(request.modules) : check(request) };
  } catch (error) {
    reply = { error: String(error.stack ?? error).slice(0, 500) };
  }
  process.stdout.write(JSON.stringify(reply) + "\n");
}
