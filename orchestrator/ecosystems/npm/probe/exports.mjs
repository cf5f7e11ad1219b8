// Load a module and list what it exports, which may be more than its declarations say.
import { spawnSync } from "node:child_process";

const LIST = `
const loaded = await import(process.argv[1]);
const names = Object.keys(loaded);
for (let one = loaded.default; one; one = Object.getPrototypeOf(one)) names.push(...Object.getOwnPropertyNames(one));
process.stdout.write("\\n" + JSON.stringify(names), () => process.exit());
`;

/** Null if it cannot be loaded. It gets a process of its own, because it may print or never end. */
export function exportsOf(specifier) {
  const options = { encoding: "utf8", timeout: 30_000, killSignal: "SIGKILL" };
  const { status, stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", LIST, "--", specifier], options);
  try {
    return status === 0 ? JSON.parse(stdout.split("\n").at(-1)) : null;
  } catch {
    return null;
  }
}
