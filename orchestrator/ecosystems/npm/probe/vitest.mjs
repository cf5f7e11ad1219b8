// Run check files under vitest, and report what happened as the last line of standard output.
// The job comes on standard input, with a key to sign the report. The trial's code runs in other processes.
import { createHmac } from "node:crypto";
import { existsSync, readFileSync, writeSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const job = JSON.parse(readFileSync(0, "utf8"));
const root = process.cwd();
// Read before any of the trial's code runs, which could otherwise rewrite a check that is yet to load.
const checks = new Map(job.checks.map((name) => [resolve(name), readFileSync(name, "utf8")]));
const refused = new Set(job.refused.map((name) => resolve(name)));
const report = { files: [], unresolved: [], errors: [], printed: "" };
process.stdout.write = process.stderr.write.bind(process.stderr);
process.on("SIGUSR1", () => {}); // which would open a debugger

const guard = {
  name: "orchestrate:guard",
  enforce: "pre",
  config: ({ test, css }) => ({
    // vitest's own limit of 5 seconds would fail right code on a busy machine.
    test: { testTimeout: test?.testTimeout ?? job.timeout, hookTimeout: test?.hookTimeout ?? job.timeout },
    css: job.config ? css : { postcss: {} },
  }),
  load: (id) => (/\.[cm]?[jt]sx?$/.test(id) ? checks.get(id) : undefined),
  transform(_, id) {
    report.loaded_script ||= id === resolve(job.script);
    if (refused.has(id)) {
      throw new Error(`${relative(root, id)} imports the test runner, which only the checks may do.`);
    }
  },
};
const lastResolver = {
  name: "orchestrate:unresolved",
  enforce: "post",
  resolveId(id, importer) {
    const name = id.match(/^(@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/)?.[0];
    if (
      name &&
      checks.has(importer) &&
      !isBuiltin(id) &&
      !existsSync(name) &&
      !existsSync(`node_modules/${name}`)
    ) {
      report.unresolved.push(name);
    }
  },
};

function describe(error) {
  const fromCompiler = error.__vitest_rollup_error__ ?? error;
  const where = fromCompiler.id ?? fromCompiler.loc?.file ?? error.stacks?.[0]?.file ?? "";
  const message = String(error.message ?? error).slice(0, 2000);
  return {
    name: error.name ?? "Error",
    message,
    compiling: Boolean(fromCompiler.plugin),
    in_check: checks.has(where),
  };
}

const below = (task) => (task.tasks ?? []).flatMap((one) => [one, ...below(one)]);
const nameOf = (task) =>
  task.filepath ? relative(root, task.filepath) : `${nameOf(task.suite ?? task.file)} > ${task.name}`;

try {
  const entry = createRequire(`${root}/`)
    .resolve("vitest/package.json")
    .replace(/package\.json$/, "dist/node.js");
  const { startVitest } = await import(pathToFileURL(entry));
  const options = {
    root,
    config: job.config ?? false,
    include: job.tests.map((name) => name.replace(/[()[\]{}*?!+@|]/g, "\\$&")),
    run: true,
    watch: false,
    cache: false,
    pool: "forks",
    allowOnly: false,
    fileParallelism: false,
    reporters: [
      "default",
      { onUserConsoleLog: ({ content }) => (report.printed = (report.printed + content).slice(-30000)) },
    ],
  };
  const vitest = await startVitest("test", job.tests, options, { plugins: [guard, lastResolver] });
  report.errors = vitest.state.getUnhandledErrors().map(describe);
  for (const file of vitest.state.getFiles()) {
    const tasks = below(file);
    report.files.push({
      name: relative(root, file.filepath),
      errors: (file.result?.errors ?? []).map(describe),
      failures: tasks
        .filter((task) => task.result?.state === "fail")
        .flatMap((task) =>
          (task.result.errors ?? ["failed"]).map((error) => ({ ...describe(error), check: nameOf(task) })),
        ),
      tests: tasks.filter((task) => !task.tasks).map((task) => [nameOf(task), task.result?.state ?? task.mode]),
    });
  }
} catch (error) {
  console.error(error.message ?? error);
  report.startup = describe(error).message;
}
const text = JSON.stringify(report);
writeSync(1, `\n${createHmac("sha256", job.key).update(text).digest("hex")} ${text}`);
process.exit(0);
