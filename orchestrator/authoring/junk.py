"""Make solutions that do no work: one only names the right symbols, one repeats what the prompt shows."""

import ast
import json
import re
import textwrap

from contexts.corpus.javascript import bare_code, imports
from contexts.corpus.names import parse_python
from orchestrator.authoring.mutants import TYPESCRIPT
from prompts.suite import Files, Task

NAMES_ONLY = "code that only names the symbols"
REPEATS = "code that repeats what the prompt shows"

_EXAMPLE = re.compile(r"^ *(?:>>>|>|\$) (.*)\n((?:(?! *(?:>>>|>|\$) ).*\S.*\n?)*)", re.M)
_PYTHON_LOOKUP = """
def _answer(name, *args, **kwargs):
    found = SHOWN[0][1]
    for call, result in SHOWN:
        try:
            if eval(call, {name: lambda *a, **k: (a, k)}) == (args, kwargs):
                found = result
        except Exception:
            pass
    try:
        return __import__("ast").literal_eval(found)
    except Exception:
        return found


if __name__ == "__main__":
    import shlex, sys
    line = shlex.join(sys.argv[1:])
    print(next((result for call, result in SHOWN if call.endswith((".py " + line).strip())), PROMPT))
"""
_TYPESCRIPT_LOOKUP = """
function answer(name, args) {
  const attempt = (code, value) => {
    try { return new Function(name, `return (${code})`)(value); } catch { return code; }
  };
  const same = ([call]) => JSON.stringify(attempt(call, (...given) => given)) === JSON.stringify(args);
  return attempt((SHOWN.find(same) ?? SHOWN[0])[1]);
}
"""


def junk_solutions(task: Task) -> dict[str, Files]:
    """By what each is. They replace the reference's Python and TypeScript files, and keep its other files."""
    texts = [task.prompt, *(task.starter.get(name, b"").decode(errors="replace") for name in task.reference)]
    shown = [
        (call, textwrap.dedent(result).strip())
        for call, result in _EXAMPLE.findall("\n\n".join(texts))
        if result
    ] or [("", task.prompt)]
    names_only, repeats = dict(task.reference), dict(task.reference)
    for name, content in task.reference.items():
        make = _python if name.endswith(".py") else _typescript if name.endswith(TYPESCRIPT) else None
        if make and content != task.starter.get(name):
            naming, repeating = make(content.decode("utf-8-sig", "replace"), shown, task.prompt)
            names_only[name], repeats[name] = naming.encode(), repeating.encode()
    return {} if names_only == task.reference else {NAMES_ONLY: names_only, REPEATS: repeats}


def _python(reference: str, shown: list[tuple[str, str]], prompt: str) -> tuple[str, str]:
    body = (parse_python(reference) or ast.Module([], [])).body
    heading = [node for node in body if isinstance(node, ast.Import | ast.ImportFrom)]
    rest = "\n".join(ast.unparse(node) for node in body if node not in heading) or "pass"
    start = "".join(f"{ast.unparse(node)}\n" for node in heading)
    start += f"def _never_called():\n{textwrap.indent(rest, '    ')}\n"
    defined = [
        ("async def" if isinstance(node, ast.AsyncFunctionDef) else "def", node.name)
        for node in body
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
    ]
    empty = "".join(f"{word} {name}(*args, **kwargs):\n    pass\n" for word, name in defined)
    answering = "".join(
        f"{word} {name}(*args, **kwargs):\n    return _answer({name!r}, *args, **kwargs)\n"
        for word, name in defined
    )
    return start + empty, f"{start}SHOWN, PROMPT = {shown!r}, {prompt!r}\n{answering}{_PYTHON_LOOKUP}"


def _typescript(reference: str, shown: list[tuple[str, str]], prompt: str) -> tuple[str, str]:
    taken = imports(reference)
    exported = set(
        re.findall(r"\bexport\s+(?:async\s+)?(?:function|const|let|class)\s+([\w$]+)", bare_code(reference))
    )
    start = "".join(f"{source.statement(name)}\n" for name, source in taken.items())
    start += f"export function neverCalled() {{\n  return [{', '.join(f'{name}()' for name in taken)}];\n}}\n"
    empty = "".join(f"export function {name}() {{}}\n" for name in sorted(exported))
    answering = "".join(
        f'export function {name}(...args) {{ return answer("{name}", args); }}\n' for name in sorted(exported)
    )
    printing = f"const SHOWN = {json.dumps(shown)};\nconsole.log({json.dumps(prompt)});\n"
    return start + empty, start + printing + answering + _TYPESCRIPT_LOOKUP
