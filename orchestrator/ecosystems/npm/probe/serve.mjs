// Answer the API check's questions with a language service that stays warm. sandbox/forkserver.py is the client.
import { readSync } from "node:fs";
import { check } from "./check.mjs";
import { surface } from "./names.mjs";

function read(size) {
  const data = Buffer.alloc(size);
  for (let filled = 0; filled < size; ) {
    filled += readSync(0, data, filled, size - filled) || process.exit(0);
  }
  return data.toString();
}

const send = (message) => new Promise((done) => process.stdout.write(`${JSON.stringify(message)}\n`, done));

function answer(job) {
  try {
    return { result: job.question === "surface" ? surface(job.modules) : check(job) };
  } catch (error) {
    return { error: String(error.stack ?? error).slice(0, 500) };
  }
}

await send({ up: true });
read(1);
await send({ can_fork: true });
while (read(1) === "g") {
  const job = JSON.parse(read(Number(read(10))));
  const reports = JSON.stringify({ ...answer(job), started: true, seal: job.seal });
  await send({ code: 0, output: "", reports, observed: "" });
  await send({ swept: true });
}
