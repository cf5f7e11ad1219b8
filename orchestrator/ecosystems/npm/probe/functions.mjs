// Turn each result that a TypeScript example shows into a function, with its literal values as parameters.
import { ts } from "./program.mjs";

/** Only statements from the line `first` on show a result. `signatures` has parameter names by function. */
export function functions({ source, first, signatures }) {
  const file = ts.createSourceFile("example.ts", source, ts.ScriptTarget.Latest, true);
  if (file.parseDiagnostics.length) return [];
  const statements = file.statements.filter((one) => !ts.isImportDeclaration(one));
  return statements.flatMap((statement, index) => {
    const result = resultOf(statement, statements.slice(index + 1));
    const own = file.getLineAndCharacterOfPosition(statement.getStart()).line >= first;
    return result && own ? [drafted(needed(statements.slice(0, index), result), result, signatures)] : [];
  });
}

function resultOf(statement, later) {
  if (ts.isVariableStatement(statement)) {
    const [{ name, initializer }, ...others] = statement.declarationList.declarations;
    const unused = ts.isIdentifier(name) && !later.some((one) => names(one).has(name.text));
    return unused && !others.length ? initializer : undefined;
  }
  if (!ts.isExpressionStatement(statement)) return undefined;
  const value = statement.expression;
  const logged = ts.isCallExpression(value) && value.expression.getText().startsWith("console.");
  return logged ? value.arguments.at(-1) : value;
}

function names(node, found = new Set()) {
  if (ts.isIdentifier(node) && (node.parent.name !== node || ts.isShorthandPropertyAssignment(node.parent)))
    found.add(node.text);
  ts.forEachChild(node, (child) => void names(child, found));
  return found;
}

function declared(statement) {
  const targets = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [statement];
  return targets.flatMap((one) => one.name?.getText().match(/[\w$]+/g) ?? []);
}

function needed(earlier, result) {
  const [wanted, chosen] = [names(result), []];
  for (const statement of earlier.toReversed()) {
    if (!declared(statement).some((name) => wanted.has(name))) continue;
    declared(statement).forEach((name) => wanted.delete(name));
    names(statement, wanted);
    chosen.unshift(statement);
  }
  return chosen;
}

/** The type of a literal value, or undefined for anything else. */
function literalType(node) {
  const all = (parts) => parts.every((part) => part && (literalType(part) || isKeyword(part)));
  if (ts.isStringLiteralLike(node)) return "string";
  if (ts.isNumericLiteral(ts.isPrefixUnaryExpression(node) ? node.operand : node)) return "number";
  if (ts.isNewExpression(node) && node.expression.getText() === "Date")
    return node.arguments?.length && all(node.arguments) ? "Date" : undefined;
  if (ts.isArrowFunction(node)) return isSelfContained(node) ? "(...args: any[]) => any" : undefined;
  if (ts.isArrayLiteralExpression(node)) return all(node.elements) ? "any[]" : undefined;
  if (ts.isObjectLiteralExpression(node))
    return all(node.properties.map((one) => one.initializer)) ? "Record<string, any>" : undefined;
}

/** Whether a function has no types, which a case cannot hold, and needs nothing but its parameters. */
function isSelfContained(arrow) {
  const own = arrow.parameters.flatMap((one) => one.name.getText().match(/[\w$]+/g) ?? []);
  const typed = (node) => ts.isTypeNode(node) || Boolean(ts.forEachChild(node, typed));
  return !typed(arrow) && [...names(arrow.body)].every((name) => own.includes(name) || name in globalThis);
}

const isKeyword = (node) => ["true", "false", "null", "undefined"].includes(node.getText());
const printer = ts.createPrinter({ removeComments: true });
const print = (node, file) => printer.printNode(ts.EmitHint.Unspecified, node, file);

function drafted(statements, result, signatures) {
  const [file, parameters, body] = [result.getSourceFile(), [], []];
  const taken = new Set([result, ...statements].flatMap((one) => [...names(one), ...declared(one)]));

  function add(name, node) {
    const value = print(node, file).replace(/\s*\n\s*/g, " ");
    parameters.push({ name, type: literalType(node), value });
    return ts.factory.createIdentifier(name);
  }

  function lifted(root) {
    const transformer = (context) =>
      function visit(node) {
        const { parent } = node;
        const position = parent.arguments?.indexOf(node) ?? -1;
        const inList = ts.isArrayLiteralExpression(parent);
        if ((ts.isFunctionLike(node) && !(position >= 0 && literalType(node))) || ts.isTypeNode(node)) return node;
        // An object of flags holds the library's option names, which are the solution's to find.
        const options = ts.isObjectLiteralExpression(node) && position > 0 && /options|config/i.test(nameAt(parent, position));
        const liftable = position >= 0 || inList || (ts.isPropertyAssignment(parent) && parent.initializer === node);
        if (!liftable || options || !literalType(node)) return ts.visitEachChild(node, visit, context);
        const stem = position >= 0 ? nameAt(parent, position) : (parent.name?.getText().match(/[a-z]\w*/i)?.[0] ?? "value");
        let name = stem;
        for (let number = 2; taken.has(name) || isReserved(name); number++) name = stem + number;
        taken.add(name);
        return add(name, node);
      };
    return print(ts.transform(root, [transformer]).transformed[0], file);
  }

  function nameAt(call, position) {
    const known = signatures[call.expression.getText().split(".").at(-1)] ?? [];
    return known[position] ?? known.at(-1) ?? "value";
  }

  for (const statement of statements) {
    const [only, ...others] = statement.declarationList?.declarations ?? [];
    if (only?.initializer && !others.length && ts.isIdentifier(only.name) && literalType(only.initializer))
      add(only.name.text, only.initializer);
    else body.push(lifted(statement).replace(/^export /, ""));
  }
  body.push(`return ${lifted(result)};`);
  return { parameters, body: body.join("\n") };
}

function isReserved(name) {
  const token = ts.createScanner(ts.ScriptTarget.Latest, true, undefined, name).scan();
  return token >= ts.SyntaxKind.FirstReservedWord && token <= ts.SyntaxKind.LastFutureReservedWord;
}
