"""List the names that a piece of Python defines and uses."""

import ast
import builtins
import re

from contexts.corpus.examples.names import global_names, parse_python
from orchestrator.ecosystems.ecosystem import Outline

_DEFINITION = re.compile(r"^(?:async +def|def|class) +(\w+)", re.M)


def outline(code: str) -> Outline:
    tree, definitions = parse_python(code), set(_DEFINITION.findall(code))
    if tree is None:
        return Outline(False, definitions)
    nodes = list(ast.walk(tree))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    literals = {node.value for node in nodes if isinstance(node, ast.Constant)}
    called = {getattr(node.func, "attr", None) for node in nodes if isinstance(node, ast.Call)}
    texts = {text for text in literals | called if isinstance(text, str)}
    return Outline(
        is_valid=True,
        definitions=definitions,
        is_program=any(isinstance(n, ast.Call | ast.stmt) and type(n) is not ast.Expr for n in nodes),
        assigned={name.id for name in names if isinstance(name.ctx, ast.Store)},
        imports={
            (getattr(node, "module", None) or alias.name, alias.asname or alias.name.partition(".")[0])
            for node in nodes
            if isinstance(node, ast.Import | ast.ImportFrom)
            for alias in node.names
        },
        used=({name.id for name in names} - set(vars(builtins))) | texts,
        undefined=(global_names(code) or ((), ()))[1],
    )
