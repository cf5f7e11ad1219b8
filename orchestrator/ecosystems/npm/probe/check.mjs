// Check files against the installed library and a task's rules.
import { assignedNames, deprecationOf, misuseOf, nodeAt } from "./diagnostics.mjs";
import { Marks } from "./marks.mjs";
import { Names } from "./names.mjs";
import { codeOf, COMPONENT, compile, packageIn, ts } from "./program.mjs";
import { isImport, isMember, lineOf, matcher, mayBe, nodesOf, parseRule, useAt } from "./uses.mjs";

const UNDEFINED = [2304, 2503, 2552];
const NEVER_READ = 6133;
const UNREACHABLE = 7027;

/** By file, `changed` has the changed lines, or null for all, and `before` the starter's text. */
export function check({ files, before, changed, start, script, modules, require, forbid }) {
  const rules = new Map([...require.flat(), ...forbid].map((text) => [text, parseRule(text, modules)]));
  const imported = Object.keys(changed).flatMap(
    (name) => ts.preProcessFile(files[name], true, true).importedFiles,
  );
  const own = imported
    .map(({ fileName }) => fileName)
    .filter((name) => modules.map(packageIn).includes(packageIn(name)));
  const compiled = compile(files, start, [
    ...new Set([...modules, ...own, ...[...rules.values()].map((rule) => rule.specifier)]),
  ]);
  const { service } = compiled;
  const names = new Names(compiled, modules);
  const matches = new Map([...rules].map(([text, rule]) => [text, matcher(rule, names, compiled)]));
  const sources = Object.keys(changed)
    .map((file) => [file, compiled.source(file)])
    .filter(([, source]) => source);
  const assigned = assignedNames(sources.map(([, source]) => source));

  const [misuses, deprecations, counted, unresolved] = [[], [], [], []];
  for (const [file, source] of sources) {
    const keep = (found) => found.filter(Boolean).map((one) => ({ ...one, file }));
    const [error] = service.getSyntacticDiagnostics(source.fileName);
    if (error && !COMPONENT.test(file)) {
      const line = source.getLineAndCharacterOfPosition(error.start).line + 1;
      return { unparsable: `${file}:${line}: ${ts.flattenDiagnosticMessageText(error.messageText, " ")}` };
    }
    const errors = service.getSemanticDiagnostics(source.fileName);
    misuses.push(...keep(errors.map((one) => misuseOf(one, names, assigned))));
    for (const { start } of errors.filter(({ code }) => UNDEFINED.includes(code))) {
      const node = nodeAt(source, start);
      unresolved.push([file, lineOf(node), node.getText()]);
    }
    const hints = service.getSuggestionDiagnostics(source.fileName);
    deprecations.push(...keep(hints.map((one) => deprecationOf(one, names))));

    const uses = [...nodesOf(source)]
      .filter(ts.isIdentifier)
      .map((node) => ({ ...useAt(node, names), file }));
    for (const { node, spelt } of uses.filter(({ symbol }) => !symbol?.declarations?.length)) {
      const isLibrary = modules.some((name) => [".", "/"].some((end) => `${spelt}.`.startsWith(name + end)));
      if (isLibrary || isMember(node)) unresolved.push([file, lineOf(node), isLibrary ? spelt : node.text]);
    }
    for (const symbol of forbid) {
      const found = uses.filter(matches.get(symbol));
      const beyondImports = found.filter((use) => !isImport(use.node));
      for (const { node } of beyondImports.length ? beyondImports : found) {
        misuses.push({ kind: "forbidden", symbol, file, line: lineOf(node) });
      }
    }
    const runs = canRun(source, hints, COMPONENT.test(file) ? files[file] : undefined);
    counted.push(
      ...uses.filter(runs).filter(isNew(source, changed[file], before[file] && codeOf(file, before[file]))),
    );
  }
  const marks = new Marks(script, [...names.packages]);
  // Types never run, and a component's script is for its own compiler.
  const isStatic = ({ file, node }) => COMPONENT.test(file) || isType(node);
  const proofsOf = (text) =>
    counted.flatMap((use) => {
      if (matches.get(text)(use)) return [isStatic(use) ? [] : marks.proof(use, false)];
      return !isStatic(use) && mayBe(rules.get(text), use, names) ? [marks.proof(use, true)] : [];
    });
  const proofs = require.map((choice) => [choice.join(" or "), choice.flatMap(proofsOf)]);
  return {
    misuses,
    deprecations,
    unresolved,
    proofs: Object.fromEntries(proofs.filter(([, found]) => found.length)),
    places: marks.places,
    marked: marks.applied(files),
    used: [
      ...new Set(
        counted
          .map((use) => use.name)
          .filter((name) => name && !modules.includes(name) && !name.includes(".__")),
      ),
    ].sort(),
    missing: require
      .filter((choice) => !choice.some((text) => counted.some(matches.get(text))))
      .map((choice) => choice.join(" or ")),
  };
}

function isType(node) {
  const isBase = (one) => ts.isClassLike(one.parent.parent) && one.parent.token === ts.SyntaxKind.ExtendsKeyword;
  return Boolean(
    ts.findAncestor(node, (one) => ts.isTypeNode(one) && !(ts.isExpressionWithTypeArguments(one) && isBase(one))),
  );
}

/** Whether a use counts for `require`. An import or a bare mention does not, nor does code that can never run. */
function canRun(source, hints, component) {
  const markup = component?.replace(/<script\b[^]*?<\/script>|<!--[^]*?-->/g, "");
  const words = new Set(markup?.match(/[\w$]+/g));
  const dead = hints
    .filter(({ code }) => code === UNREACHABLE)
    .map(({ start, length }) => [start, start + length]);
  for (const { start } of hints.filter(({ code }) => code === NEVER_READ)) {
    const name = nodeAt(source, start);
    const isFunction =
      name.parent?.name === name && ts.isFunctionLike(name.parent.initializer ?? name.parent);
    if (isFunction && !words.has(name.text)) dead.push([name.parent.pos, name.parent.end]);
  }
  return ({ node, symbol }) => {
    if (isImport(node)) return words.has(node.text);
    const { parent } = ts.isPropertyAccessExpression(node.parent) && node.parent.name === node ? node.parent : node;
    const isMention = ts.isExpressionStatement(parent) || ts.isVoidExpression(parent) || ts.isTypeOfExpression(parent);
    if (isMention && symbol?.flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Class | ts.SymbolFlags.Method)) {
      return false;
    }
    const isValue = symbol?.flags & ts.SymbolFlags.Value;
    if (isValue && ts.findAncestor(node, ts.isTypeQueryNode)) return false;
    return !dead.some(([start, end]) => start <= node.getStart() && node.end <= end);
  };
}

/** Whether a use is on a changed line, is called with changed arguments, or goes through a changed import. */
function isNew(source, numbers, before) {
  if (!numbers || before === undefined) return () => true;
  const old = bindings(ts.createSourceFile(source.fileName, before, ts.ScriptTarget.Latest, true));
  const current = bindings(source);
  return ({ node, call }) => {
    let root = node.parent.name === node && ts.isPropertyAccessExpression(node.parent) ? node.parent : node;
    while (ts.isPropertyAccessExpression(root)) root = root.expression;
    const last = source.getLineAndCharacterOfPosition((call ?? node).end).line + 1;
    return (
      current.get(root.text) !== old.get(root.text) ||
      numbers.some((line) => lineOf(node) <= line && line <= last)
    );
  };
}

/** What each imported name stands for. */
function bindings(source) {
  const imports = source.statements.filter(ts.isImportDeclaration);
  return new Map(
    imports.flatMap((one) =>
      [...nodesOf(one)]
        .filter((node) => node.name)
        .map((node) => [
          node.name.text,
          `${one.moduleSpecifier.text}.${(node.propertyName ?? node.name).text}`,
        ]),
    ),
  );
}
