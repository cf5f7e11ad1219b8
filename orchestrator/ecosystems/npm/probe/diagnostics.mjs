// Keep those of the compiler's diagnostics that say the library lacks something, or has deprecated it.
import { packageIn, packageOf, ts } from "./program.mjs";
import { isImport, lineOf, nameOfValue, nodesOf, useAt } from "./uses.mjs";

const NO_MODULE = [2307, 2792, 2882];
const NO_EXPORT = [1192, 2305, 2459, 2460, 2613, 2614, 2694, 2724];
const NO_MEMBER = [2339, 2551, 2576];
const NO_OPTION = [2353, 2561];
const NO_OPTION_IN_COMMON = 2559;
const DEPRECATED = [6385, 6387];

export function nodeAt(source, position) {
  let node = source;
  for (let child = node; child;) {
    node = child;
    child = ts.forEachChild(node, (one) =>
      one.getStart() <= position && position < one.end ? one : undefined,
    );
  }
  return node;
}

/** A diagnostic and the reasons that it gives, each with its code and text. */
function reasons({ code, messageText: text, next }) {
  return typeof text === "string" ? [{ code, text }, ...(next ?? []).flatMap(reasons)] : reasons(text);
}

const suggestion = (text) => text.match(/Did you mean (?:to write )?'([\w$]+)'\?/)?.[1];
const alternatives = (type) => (type.isUnion() ? type.types : [type]);

/** A type is not the library's if it is made from the user's own data, as a schema's output is. */
function lacks(types, name, names) {
  const members = types
    .flatMap(alternatives)
    .flatMap((type) => names.checker.getApparentType(type).getProperties());
  const isUsers = (member) => member.declarations?.every((node) => !packageOf(node));
  const isLibrary = members.some((member) => names.owns(names.target(member)));
  return isLibrary && !members.some((member) => member.name === name || isUsers(member));
}

/** `assigned` has the property names that the code itself sets on some object. */
export function misuseOf(diagnostic, names, assigned) {
  const node = nodeAt(diagnostic.file, diagnostic.start);
  const [{ code, text }] = reasons(diagnostic);
  const found = (kind, holder, name, at = node) => ({
    kind,
    symbol: `${holder}.${name}`,
    line: lineOf(at),
    nearest: suggestion(text) && `${holder}.${suggestion(text)}`,
  });

  if (NO_MODULE.includes(code)) {
    const isAsset = /\?|\.(?![cm]?js$)\w+$/.test(node.text?.slice(packageIn(node.text).length));
    const isLibrary = node.text && names.library.some((module) => packageIn(module) === packageIn(node.text));
    // The compiler resolves no import inside `declare module`, if the file is a module itself.
    const isAmbient = ts.findAncestor(node.parent, ts.isModuleBlock);
    return isLibrary && !isAsset && !isAmbient && { kind: "module", symbol: node.text, line: lineOf(node) };
  }
  const statement = ts.findAncestor(node, (one) => one.moduleSpecifier);
  if (NO_EXPORT.includes(code) && statement) {
    const module = statement.moduleSpecifier.text;
    const name = ts.isImportClause(node.parent) ? "default" : node.text;
    return names.packages.has(packageIn(module)) && found("name", module, name);
  }
  if ([...NO_EXPORT, ...NO_MEMBER].includes(code) && node.text && !assigned.has(node.text)) {
    const { parent } = node;
    const receiver = ts.isBindingElement(parent) ? parent.parent : (parent.left ?? parent.expression);
    if (!receiver || receiver === node) return undefined;
    const symbol = names.target(names.checker.getSymbolAtLocation(receiver));
    const type = names.checker.getNonNullableType(names.checker.getTypeAtLocation(receiver));
    const isModule = [symbol, type.getSymbol()].some(
      (one) => names.owns(one) && one.flags & ts.SymbolFlags.Module,
    );
    const holder = nameOfValue(receiver, names) ?? names.library[0];
    return (
      (isModule || lacks([type], node.text, names)) &&
      found(isModule ? "name" : "attribute", holder, node.text)
    );
  }
  return unknownOption(diagnostic, node, names);
}

function unknownOption(diagnostic, node, names) {
  const { checker } = names;
  const call = ts.findAncestor(
    node,
    (one) => ts.isCallOrNewExpression(one) || ts.isJsxOpeningLikeElement(one) || ts.isBlock(one),
  );
  const callee = call?.expression ?? call?.tagName;
  const called = callee && useAt(callee.name ?? callee, names);
  const given = call?.attributes ? [call.attributes] : [...(call?.arguments ?? [])];

  for (const { code, text } of reasons(diagnostic)) {
    let properties = [];
    if (NO_OPTION.includes(code) || (NO_MEMBER.includes(code) && call?.attributes)) {
      const name = text.match(/'"?([^'"]+)"?'/)?.[1];
      // Where overloads fail for different reasons, the diagnostic is on the call.
      const candidates = [node.parent, ...given.flatMap((argument) => [...(argument.properties ?? [])])];
      properties = candidates.filter((one) => one.name?.text === name && one.parent.properties);
    } else if (code === NO_OPTION_IN_COMMON) {
      properties = (
        (ts.isJsxOpeningLikeElement(node.parent) ? call.attributes : node).properties ?? []
      ).filter((one) => one.name?.text);
    }
    if (!properties.length) continue;
    const [{ name, parent: literal }] = properties;
    const expected = [checker.getContextualType(literal)];
    if (given.includes(literal)) {
      const type = checker.getTypeAtLocation(callee);
      for (const { parameters } of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
        const parameter = parameters[given.indexOf(literal)];
        if (parameter) expected.push(checker.getTypeOfSymbolAtLocation(parameter, call));
      }
    }
    if (!lacks(expected.filter(Boolean), name.text, names)) continue;
    const holder = called?.name ?? (expected[0] && names.ofType(checker.getNonNullableType(expected[0])));
    const spell = (option) => option && `${holder}(${option}=)`;
    if (holder)
      return {
        kind: "keyword",
        symbol: spell(name.text),
        line: lineOf(name),
        nearest: spell(suggestion(text)),
      };
  }
}

export function deprecationOf(diagnostic, names) {
  const tag = diagnostic.relatedInformation?.[0];
  if (!DEPRECATED.includes(diagnostic.code) || !tag?.file || !names.packages.has(packageOf(tag.file)))
    return undefined;
  const node = nodeAt(diagnostic.file, diagnostic.start);
  const advice = tag.file.text
    .slice(tag.start)
    .match(/@deprecated([^]*?)(?=\*\/|\n\s*\*\s*@)/)?.[1]
    .replace(/\s*(\n[ \t]*\*?)+[ \t]*/g, " ")
    .trim();
  const symbol = ts.isIdentifier(node) ? (useAt(node, names).name ?? node.text) : undefined;
  return !isImport(node) && { message: advice || reasons(diagnostic)[0].text, symbol, line: lineOf(node) };
}

export function assignedNames(sources) {
  const isSet = (node) =>
    ts.isBinaryExpression(node) &&
    ts.isPropertyAccessExpression(node.left) &&
    node.operatorToken.kind >= ts.SyntaxKind.FirstAssignment &&
    node.operatorToken.kind <= ts.SyntaxKind.LastAssignment;
  return new Set(
    sources.flatMap((source) => [...nodesOf(source)].filter(isSet).map((node) => node.left.name.text)),
  );
}
