// Run one case against a solution, and describe what happens as text.
// `orchestrate init` recorded each task's expected texts with this file, and the checks compare with them.
import { inspect } from "node:util";

process.env.TZ = "UTC";
const MOST_ITEMS = 200;

export async function outcome(run) {
  try {
    return shown(await run());
  } catch (error) {
    return `[throws ${error?.name ?? "a value"}]`;
  }
}

/** Like source code, but keys are sorted, iterators are arrays, and numbers have ten decimals. */
function shown(value) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "number") return String(Number(value.toFixed(10)));
  if (value === null || typeof value !== "object" || value instanceof RegExp) return inspect(value);
  if (typeof value.getTime === "function") return `new Date(${JSON.stringify(value)})`;
  if (value instanceof Error) return `[${value.name}]`;
  if (value[Symbol.iterator]) {
    const items = [];
    for (const item of value) if (items.push(shown(item)) >= MOST_ITEMS) break;
    const kind = value instanceof Map ? "Map" : value instanceof Set ? "Set" : "";
    return kind ? `new ${kind}([${items.join(", ")}])` : `[${items.join(", ")}]`;
  }
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const entries = keys.sort().map((key) => `${/^[a-z_$][\w$]*$/i.test(key) ? key : shown(key)}: ${shown(value[key])}`);
  return entries.length ? `{ ${entries.join(", ")} }` : "{}";
}
