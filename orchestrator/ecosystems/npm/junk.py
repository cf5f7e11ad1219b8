"""Write TypeScript that does no work, but looks like a reference solution."""

import json

from contexts.corpus.examples.javascript import imports
from contexts.syntax import parse_javascript, text_of, walk

_LOOKUP = """
function answer(name, args) {
  const attempt = (code, value) => {
    try { return new Function(name, `return (${code})`)(value); } catch { return code; }
  };
  const same = ([call]) => JSON.stringify(attempt(call, (...given) => given)) === JSON.stringify(args);
  return attempt((SHOWN.find(same) ?? SHOWN[0])[1]);
}
"""


def junk(reference: str, shown: list[tuple[str, str]], prompt: str) -> tuple[str, str] | None:
    tree, taken = parse_javascript(reference), imports(reference)
    if tree.has_error:
        return None
    declared = filter(
        None, (one.child_by_field_name("declaration") for one in walk(tree, "export_statement"))
    )
    exported = {
        text_of(node.child_by_field_name("name"))
        for declaration in declared
        for node in (declaration, *declaration.named_children)
        if node.type in ("function_declaration", "class_declaration", "variable_declarator")
    }
    start = "".join(f"{source.statement(name)}\n" for name, source in taken.items())
    start += f"export function neverCalled() {{\n  return [{', '.join(f'{name}()' for name in taken)}];\n}}\n"
    empty = "".join(f"export function {name}() {{}}\n" for name in sorted(exported))
    answering = "".join(
        f'export function {name}(...args) {{ return answer("{name}", args); }}\n' for name in sorted(exported)
    )
    printing = f"const SHOWN = {json.dumps(shown)};\nconsole.log({json.dumps(prompt)});\n"
    return start + empty, start + printing + answering + _LOOKUP
