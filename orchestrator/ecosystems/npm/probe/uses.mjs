// List the symbols that a file uses, and match them against a task's `require` and `forbid`.
import { packageIn, ts } from "./program.mjs";

export function* nodesOf(root) {
  const stack = [root];
  while (stack.length) {
    const node = stack.pop();
    yield node;
    const children = [];
    ts.forEachChild(node, (child) => void children.push(child));
    stack.push(...children.reverse());
  }
}

export const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
export const isImport = (node) => Boolean(ts.findAncestor(node, ts.isImportDeclaration));
const isAccess = (node) => ts.isPropertyAccessExpression(node) || ts.isQualifiedName(node);
const halves = (node) => (ts.isQualifiedName(node) ? [node.left, node.right] : [node.expression, node.name]);
export const isMember = (node) => isAccess(node.parent) && halves(node.parent)[1] === node;

/** The module that an expression loads, as in `require("zod")` and `await import("zod")`. */
function loaded(node) {
  const call = node && ts.isAwaitExpression(node) ? node.expression : node;
  const loads = call && ts.isCallExpression(call) && /^(require|import)$/.test(call.expression.getText());
  return loads ? call.arguments[0]?.text : undefined;
}

/** An expression's dotted name as the file spells it, if it starts at an import. It needs no types. */
export function spelling(node, checker) {
  if (isAccess(node)) {
    const holder = spelling(halves(node)[0], checker);
    return holder && `${holder}.${halves(node)[1].text}`;
  }
  const declared = ts.isIdentifier(node) && checker.getSymbolAtLocation(node)?.declarations?.[0];
  if (!declared) return loaded(node);
  const from =
    ts.findAncestor(declared, ts.isImportDeclaration)?.moduleSpecifier.text ??
    loaded(ts.isBindingElement(declared) ? declared.parent.parent.initializer : declared.initializer);
  const named = ts.isImportSpecifier(declared) || ts.isBindingElement(declared);
  return from && (named ? `${from}.${(declared.propertyName ?? declared.name).text}` : from);
}

/** The name of the library's object that an expression stands for. */
export function nameOfValue(node, names) {
  const { checker } = names;
  const symbol = names.target(checker.getSymbolAtLocation(node));
  const type = checker.getNonNullableType(checker.getTypeAtLocation(node));
  return names.publicNames(symbol)[0] ?? names.ofType(type) ?? spelling(node, checker);
}

/** What an identifier refers to. Where it is the `b` of `a.b`, `expression` is all of that. */
export function useAt(node, names) {
  const { checker } = names;
  const { parent } = node;
  const expression = isMember(node) ? parent : node;
  let symbol = checker.getSymbolAtLocation(node);
  if (ts.isShorthandPropertyAssignment(parent)) symbol = checker.getShorthandAssignmentValueSymbol(parent);
  const isUnpacked = ts.isBindingElement(parent) && (parent.propertyName ?? parent.name) === node;
  if (isUnpacked) symbol = checker.getTypeAtLocation(parent.parent).getProperty(node.text);
  const holder = isMember(node) ? halves(parent)[0] : isUnpacked && parent.parent;
  symbol = names.target(symbol);
  const name = names.owns(symbol)
    ? names.of(symbol, holder ? nameOfValue(holder, names) : undefined)
    : undefined;
  const call = expression.parent;
  const isCalled = (call.expression ?? call.tagName) === expression && ts.isCallLikeExpression(call);
  return { node, symbol, name, spelt: spelling(expression, checker), call: isCalled ? call : undefined };
}

/** The properties of a call's arguments, or a JSX tag's attributes. */
function optionsOf(call, checker) {
  if (call.attributes) return call.attributes.properties.map(({ name }) => name?.text);
  return (call.arguments ?? []).flatMap((argument) =>
    checker
      .getTypeAtLocation(argument)
      .getProperties()
      .map(({ name }) => name),
  );
}

/** A rule is `MODULE.NAME.MEMBER`, and may end in `(OPTION=)`. */
export function parseRule(text, modules) {
  const [, dotted, option] = text.trim().match(/^(.*?)(?:\((?:([\w$]+)=)?\))?$/s);
  const known = modules
    .map(packageIn)
    .find((name) => dotted === name || /^[./]/.test(dotted.replace(name, "")));
  const start = known && dotted.startsWith(known) ? known : "";
  const [rest, ...path] = dotted.slice(start.length).split(".");
  return { text, dotted, option, specifier: start + rest, path };
}

/** Whether a use is of the rule's symbol: by identity, or else by its spelling. */
export function matcher(rule, names, { modules, imports }) {
  const { checker } = names;
  const module = modules.get(rule.specifier);
  let symbols = module ? [module] : [];
  for (const [depth, name] of rule.path.entries()) {
    symbols = symbols.flatMap((one) => names.members(one)).filter((one) => one.name === name);
    // A package may declare globals, as Svelte does its runes.
    if (!depth && !symbols.length) {
      symbols = checker
        .getSymbolsInScope(imports, ts.SymbolFlags.Value)
        .filter((one) => one.name === name && names.owns(one));
    }
    symbols = symbols.map((one) => names.target(one));
  }
  const declarations = new Set(symbols.flatMap((one) => one.declarations ?? []));
  return (use) => {
    const same =
      [use.spelt, use.name].includes(rule.dotted) ||
      use.symbol?.declarations?.some((node) => declarations.has(node));
    if (!rule.path.length && !rule.option) return same || use.spelt?.startsWith(`${rule.dotted}.`);
    return same && (!rule.option || (use.call && optionsOf(use.call, checker).includes(rule.option)));
  };
}

/** Whether a use is a member of the rule's name on a value that is not known to be the library's. */
export function mayBe(rule, { node, name, call }, { checker }) {
  if (!isMember(node) || ts.isQualifiedName(node.parent) || name || node.text !== rule.path.at(-1)) return false;
  return !rule.option || Boolean(call && optionsOf(call, checker).includes(rule.option));
}
