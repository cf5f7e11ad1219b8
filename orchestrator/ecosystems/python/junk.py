"""Write Python that does no work, but looks like a reference solution."""

import ast
import textwrap

from contexts.corpus.examples.names import parse_python

_LOOKUP = """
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


def junk(reference: str, shown: list[tuple[str, str]], prompt: str) -> tuple[str, str]:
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
    return start + empty, f"{start}SHOWN, PROMPT = {shown!r}, {prompt!r}\n{answering}{_LOOKUP}"
