// Run the probe's steps in a process that stays warm. sandbox/forkserver.py is the client.
import { readSync } from "node:fs";

const write = process.stdout.write.bind(process.stdout);

function read(size) {
  const data = Buffer.alloc(size);
  for (let filled = 0; filled < size; ) {
    filled += readSync(0, data, filled, size - filled) || process.exit(0);
  }
  return data.toString();
}

const send = (message) => new Promise((done) => write(`${JSON.stringify(message)}\n`, done));

async function answer(job) {
  try {
    if (job.step === "cases") return { result: await (await import("./cases.mjs")).answer(job) };
    if (job.question === "exports") return { result: (await import("./exports.mjs")).exportsOf(job.specifier) };
    if (job.question === "surface") return { result: (await import("./names.mjs")).surface(job.modules) };
    return { result: (await import("./check.mjs")).check(job) };
  } catch (error) {
    return { error: String(error.stack ?? error).slice(0, 500) };
  }
}

await send({ up: true });
read(1);
await send({ can_fork: true });
while (read(1) === "g") {
  const job = JSON.parse(read(Number(read(10))));
  const reports = JSON.stringify({ ...(await answer(job)), started: true, seal: job.seal });
  await send({ code: 0, output: "", reports, observed: "" });
  await send({ swept: true });
}
process.exit(0);
