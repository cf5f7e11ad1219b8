// Put marks into a copy of the trial's files, so that a run shows which uses of required symbols are reached.
// watch.cjs defines the function that the marks call.
import { ts } from "./program.mjs";

const { AmpersandAmpersandToken, BarBarToken, QuestionQuestionToken } = ts.SyntaxKind;
const SHORT_CIRCUITS = [AmpersandAmpersandToken, BarBarToken, QuestionQuestionToken];

/** The innermost statement or expression around a node that may not be evaluated when its parent is. */
function conditional(node) {
  return ts.findAncestor(node, (one) => {
    const { parent } = one;
    if (ts.isBlock(one) || ts.isLabeledStatement(parent)) return false;
    return (
      ts.isStatement(one) ||
      (ts.isArrowFunction(parent) && parent.body === one) ||
      (ts.isPropertyDeclaration(parent) && parent.initializer === one) ||
      (ts.isConditionalExpression(parent) && parent.condition !== one) ||
      (parent.right === one && SHORT_CIRCUITS.includes(parent.operatorToken?.kind))
    );
  });
}

/** Whether a call may be put around the `a` of `a.b` without changing what the code means. */
function canWrap(access) {
  const whole = ts.findAncestor(access, (one) => !ts.isPropertyAccessExpression(one));
  const isConstructed = ts.isNewExpression(whole) && whole.expression.pos === access.pos;
  const receiver = access.expression;
  return !isConstructed && !ts.isOptionalChain(receiver) && receiver.kind !== ts.SyntaxKind.SuperKeyword;
}

export class Marks {
  /** `script` is the task's file, and `packages` are the library's. */
  constructor(script, packages) {
    Object.assign(this, { script, packages, places: [], insertions: [] });
  }

  /** The numbers of the places that must be reached for a use to count. A `guessed` member's owner is tested. */
  proof({ file, node }, guessed) {
    const onReceiver = guessed && canWrap(node.parent);
    const target = onReceiver ? node.parent.expression : conditional(node);
    if (file === this.script && ts.isSourceFile(target.parent)) return [];
    const number = this.places.push({ file }) - 1;
    const given = onReceiver ? [number, node.text, this.packages] : [number];
    const call = `globalThis.__used(${JSON.stringify(given).slice(1, -1)})`;
    const inAList = target.parent.statements?.includes(target);
    const [before, after] = !ts.isStatement(target)
      ? [`${call}(`, ")"]
      : inAList
        ? [`${call}();`, ""]
        : [`{${call}();`, "}"];
    // At one position, what ends comes first, the shortest first. Then comes what begins, the longest first.
    const rank = 2 * target.getWidth() + ts.isStatement(target);
    this.insertions.push({ file, at: target.getStart(), order: 1 / rank, text: before });
    this.insertions.push({ file, at: target.end, order: -1 / rank, text: after });
    return [number];
  }

  /** The texts of the files that have marks. */
  applied(files) {
    const marked = {};
    for (const { file, at, text } of this.insertions.sort((a, b) => b.at - a.at || b.order - a.order)) {
      const old = marked[file] ?? files[file];
      marked[file] = old.slice(0, at) + text + old.slice(at);
    }
    return marked;
  }
}
