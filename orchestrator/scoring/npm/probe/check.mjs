// Check files against the installed library and a task's rules.
import { assignedNames, deprecationOf, misuseOf, nodeAt } from "./diagnostics.mjs";
import { Names } from "./names.mjs";
import { COMPONENT, compile, packageIn, ts } from "./program.mjs";
import { isImport, lineOf, matcher, nodesOf, parseRule, useAt } from "./uses.mjs";

const NEVER_READ = 6133;
const UNREACHABLE = 7027;

/** `judged` has the lines to judge by file, or null for all. Files that `start` does not reach are left out. */
export function check({ files, start, judged, modules, require, forbid }) {
  const rules = new Map([...require.flat(), ...forbid].map((text) => [text, parseRule(text, modules)]));
  const imported = Object.keys(judged).flatMap((name) => ts.preProcessFile(files[name], true, true).importedFiles);
  const own = imported.map(({ fileName }) => fileName).filter((name) => modules.map(packageIn).includes(packageIn(name)));
  const compiled = compile(files, start, [...new Set([...modules, ...own, ...[...rules.values()].map((rule) => rule.specifier)])]);
  const { service } = compiled;
  const names = new Names(compiled, modules);
  const matches = new Map([...rules].map(([text, rule]) => [text, matcher(rule, names, compiled)]));
  const sources = Object.keys(judged).map((file) => [file, compiled.source(file)]).filter(([, source]) => source);
  const assigned = assignedNames(sources.map(([, source]) => source));

  const misuses = [], deprecations = [], counted = [];
  for (const [file, source] of sources) {
    const lines = judged[file] && new Set(judged[file]);
    const keep = (found) => found.filter((one) => one && (!lines || lines.has(one.line))).map((one) => ({ ...one, file }));
    const [error] = service.getSyntacticDiagnostics(source.fileName);
    if (error && !COMPONENT.test(file)) {
      const line = source.getLineAndCharacterOfPosition(error.start).line + 1;
      return { unparsable: `${file}:${line}: ${ts.flattenDiagnosticMessageText(error.messageText, " ")}` };
    }
    misuses.push(...keep(service.getSemanticDiagnostics(source.fileName).map((one) => misuseOf(one, names, assigned))));
    const hints = service.getSuggestionDiagnostics(source.fileName);
    deprecations.push(...keep(hints.map((one) => deprecationOf(one, names))));

    const uses = [...nodesOf(source)].filter(ts.isIdentifier).map((node) => useAt(node, names)).filter((use) => use.name || use.spelt);
    for (const symbol of forbid) {
      const found = uses.filter(matches.get(symbol));
      const beyondImports = found.filter((use) => !isImport(use.node));
      misuses.push(...keep((beyondImports.length ? beyondImports : found).map((use) => ({ kind: "forbidden", symbol, line: lineOf(use.node) }))));
    }
    const runs = canRun(source, hints, COMPONENT.test(file) ? files[file] : undefined);
    counted.push(...uses.filter(runs));
  }
  return {
    misuses,
    deprecations,
    used: [...new Set(counted.map((use) => use.name).filter((name) => name && !modules.includes(name)))].sort(),
    missing: require.filter((choice) => !choice.some((text) => counted.some(matches.get(text)))).map((choice) => choice.join(" or ")),
  };
}

/** Whether a use counts for `require`. An import does not, nor does code that the compiler knows is never run. */
function canRun(source, hints, component) {
  const markup = component?.replace(/<script\b[^]*?<\/script>|<!--[^]*?-->/g, "");
  const words = new Set(markup?.match(/[\w$]+/g));
  const dead = hints.filter(({ code }) => code === UNREACHABLE).map(({ start, length }) => [start, start + length]);
  for (const { start } of hints.filter(({ code }) => code === NEVER_READ)) {
    const name = nodeAt(source, start);
    if (ts.isFunctionLike(name.parent.initializer ?? name.parent) && !words.has(name.text)) dead.push([name.parent.pos, name.parent.end]);
  }
  return ({ node, symbol }) => {
    if (isImport(node)) return words.has(node.text);
    const isValue = symbol?.flags & ts.SymbolFlags.Value;
    if (isValue && ts.findAncestor(node, ts.isTypeQueryNode)) return false;
    return !dead.some(([start, end]) => start <= node.getStart() && node.end <= end);
  };
}
