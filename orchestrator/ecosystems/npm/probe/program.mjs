// Compile files that are held in memory against the environment's packages, which are parsed only once.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";

export const ROOT = process.cwd();
export const ts = createRequire(`${ROOT}/`)(
  existsSync("node_modules/typescript-api") ? "typescript-api" : "typescript",
);
export const COMPONENT = /\.(svelte|vue)$/;

const IMPORTS = `${ROOT}/__imports__.ts`;
const OPTIONS = {
  allowJs: true,
  checkJs: true,
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  esModuleInterop: true,
  resolveJsonModule: true,
  allowImportingTsExtensions: true,
  jsx: ts.JsxEmit.Preserve,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler ?? ts.ModuleResolutionKind.NodeJs,
  moduleDetection: ts.ModuleDetectionKind?.Force,
  customConditions: ["node"],
  types: ["node"],
};
const FROM_THE_PROJECT = ["paths", "pathsBasePath", "baseUrl", "jsxImportSource", "customConditions"];

let texts = new Map();
let folders = new Set();
let roots = [];
let options = OPTIONS;
let version = 0;

/** For what is on disk, which never changes. */
export function remembered(work) {
  const known = new Map();
  return (key) => (known.has(key) ? known.get(key) : known.set(key, work(key)).get(key));
}

const onDisk = { text: remembered(ts.sys.readFile), file: remembered(ts.sys.fileExists) };
const isFolder = remembered(ts.sys.directoryExists);
const readFile = (path) => texts.get(path) ?? onDisk.text(path);
const host = {
  getProjectVersion: () => String(version),
  getCompilationSettings: () => options,
  getScriptFileNames: () => roots,
  getScriptVersion: (path) => texts.get(path) ?? "",
  getScriptSnapshot: (path) =>
    readFile(path) === undefined ? undefined : ts.ScriptSnapshot.fromString(readFile(path)),
  getCurrentDirectory: () => ROOT,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  useCaseSensitiveFileNames: () => true,
  readFile,
  fileExists: (path) => texts.has(path) || onDisk.file(path),
  directoryExists: (path) => folders.has(path) || isFolder(path),
  realpath: remembered(ts.sys.realpath),
};
const service = ts.createLanguageService(host);

/** `files` has texts by relative path. The program holds `start`, what it imports, and the `specifiers`. */
export function compile(files, start, specifiers) {
  const pathOf = (name) =>
    `${ROOT}/${name}${COMPONENT.test(name) ? (`${name}.ts` in files ? ".tsx" : ".ts") : ""}`;
  const names = Object.keys(files);
  texts = new Map(names.map((name) => [pathOf(name), codeOf(name, files[name])]));
  texts.set(
    IMPORTS,
    specifiers.map((name, n) => `import * as m${n} from ${JSON.stringify(name)};`).join("\n"),
  );
  folders = new Set(
    names.flatMap((name) => [...name.matchAll(/\//g)].map((at) => `${ROOT}/${name.slice(0, at.index)}`)),
  );
  const declarations = names.filter(
    (name) => /\.[cm]?tsx?$/.test(name) && /\bdeclare (module|global)\b/.test(files[name]),
  );
  roots = [IMPORTS, ...new Set([...start, ...declarations].map(pathOf))];
  options = { ...OPTIONS, ...projectOptions() };
  version++;

  const program = service.getProgram();
  const checker = program.getTypeChecker();
  const imports = program.getSourceFile(IMPORTS);
  const modules = new Map(
    imports.statements.map((line, n) => [specifiers[n], checker.getSymbolAtLocation(line.moduleSpecifier)]),
  );
  return {
    service,
    program,
    checker,
    modules,
    imports,
    source: (name) => program.getSourceFile(pathOf(name)),
  };
}

/** Without comments such as @ts-ignore, which would hide what is being looked for. */
export function codeOf(name, text) {
  return (COMPONENT.test(name) ? scriptBlocks(text) : text).replace(/@ts-(?=ignore|nocheck|expect)/g, "@ts_");
}

/** The compiler cannot read a component's markup. It is blanked, so that lines keep their numbers. */
function scriptBlocks(text) {
  const blank = (part) => part.replace(/[^\n]/g, " ");
  const parts = /<!--[^]*?-->|(<script\b(?:"[^"]*"|'[^']*'|[^>"'])*>)([^]*?)<\/script>|[^<]+|</g;
  return text.replace(parts, (all, open, code) => (open ? `${blank(open)}${code};` : blank(all)));
}

function projectOptions() {
  const path = [`${ROOT}/tsconfig.json`, `${ROOT}/jsconfig.json`].find((path) => texts.has(path));
  if (!path) return {};
  const { config } = ts.parseConfigFileTextToJson(path, texts.get(path));
  const reader = { ...host, useCaseSensitiveFileNames: true, readDirectory: () => [] };
  const given = ts.parseJsonConfigFileContent(config ?? {}, reader, ROOT).options;
  return Object.fromEntries(FROM_THE_PROJECT.filter((key) => given[key]).map((key) => [key, given[key]]));
}

export const manifestOf = remembered((name) =>
  JSON.parse(onDisk.text(`${ROOT}/node_modules/${name}/package.json`) ?? "{}"),
);

/** The package that an import names. */
export const packageIn = (specifier) => specifier.match(/^(@[^/]+\/)?[^/]*/)[0];

/** The package that a node is declared in, if any. The types in `@types/x` count as those of `x`. */
export function packageOf(node) {
  const parts = node.getSourceFile().fileName.split("/node_modules/");
  if (parts.length === 1) return undefined;
  return packageIn(parts.at(-1))
    .replace(/^@types\/(.+)__/, "@$1/")
    .replace(/^@types\//, "");
}
