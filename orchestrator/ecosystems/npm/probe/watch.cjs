// Record the exception that ends a program, and the marks of marks.mjs that it reaches. Node loads this first.
const { appendFileSync } = require("node:fs");

const file = process.env.ORCHESTRATE_WATCH;
const record = (entry) => file && appendFileSync(file, `\n${JSON.stringify(entry)}\n`);
const reached = new Set();

process.on("uncaughtExceptionMonitor", (error) => {
  const [type, message] = [error?.name ?? "", error?.message ?? error].map((one) => String(one).slice(0, 2000));
  record({ exception: { type, message } });
});

/** The URL of the file that defines a function, which only the debugger can tell. */
function fileOf(callable) {
  const session = new (require("node:inspector").Session)();
  const urls = new Map();
  let reply;
  const ask = (method, given) => (session.post(method, given, (_, result) => (reply = result)), reply);
  const inner = ({ objectId }, name) =>
    ask("Runtime.getProperties", { objectId }).internalProperties?.find((one) => one.name === name)?.value;
  session.connect();
  session.on("Debugger.scriptParsed", ({ params }) => urls.set(params.scriptId, params.url));
  ask("Debugger.enable");
  globalThis.__used.callable = callable;
  const { result } = ask("Runtime.evaluate", { expression: "__used.callable" });
  const location = inner(inner(result, "[[TargetFunction]]") ?? result, "[[FunctionLocation]]");
  session.disconnect();
  return urls.get(location?.value.scriptId) ?? "";
}

const fileByFunction = new WeakMap();

function isTheLibrarys(owner, member, packages) {
  if (owner?.[member] === undefined) return false;
  const callable = typeof owner[member] === "function" ? owner[member] : (owner.constructor ?? Object);
  if (callable === Object) return true; // plain data may have come from anywhere
  if (!fileByFunction.has(callable)) fileByFunction.set(callable, fileOf(callable));
  return packages.some((name) => fileByFunction.get(callable).includes(`/node_modules/${name}/`));
}

globalThis.__used = (place, member, packages) => (value) => {
  if (!reached.has(place) && (!member || isTheLibrarys(value, member, packages))) {
    reached.add(place);
    record({ executed: place });
  }
  return value;
};
