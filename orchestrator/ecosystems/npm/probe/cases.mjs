// Draft functions from an example, or run cases against a solution, for the tasks that `init` records.
import { rmSync, writeFileSync } from "node:fs";
import { runInThisContext } from "node:vm";
import { functions } from "./functions.mjs";
import { ts } from "./program.mjs";
import { outcome } from "./recorded.mjs";

const MILLISECONDS_A_CASE = 2000;
process.stdout.write = () => true;
process.on("uncaughtException", () => {});

let clockWasRead = false;
globalThis.Date = new Proxy(Date, {
  construct: (target, given, kind) => ((clockWasRead ||= !given.length), Reflect.construct(target, given, kind)),
  get: (target, name) => ((clockWasRead ||= name === "now"), target[name]),
});

let files = 0;
async function run({ source, cases, expected, portable }) {
  const path = `${process.cwd()}/solution-${files++}.mjs`;
  const compilerOptions = { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ES2022 };
  writeFileSync(path, ts.transpileModule(source, { compilerOptions }).outputText);
  const texts = [];
  try {
    globalThis.solution = { ...(await inTime(import(path))) };
    for (const code of cases) {
      clockWasRead = false;
      const script = `with (solution) { (${code}) }`;
      const text = await outcome(() => inTime(runInThisContext(script, { timeout: MILLISECONDS_A_CASE })));
      texts.push(portable && clockWasRead ? "[varies]" : text.slice(0, 5000));
      if (expected.length && text !== expected[texts.length - 1]) break;
    }
  } catch {} // it does not load, so it has no outcomes
  rmSync(path);
  return texts;
}

function inTime(value) {
  const late = new Promise((_, reject) => setTimeout(reject, 5 * MILLISECONDS_A_CASE));
  return Promise.race([value, late]);
}

export const answer = (request) => (request.job === "draft" ? functions(request) : run(request));
