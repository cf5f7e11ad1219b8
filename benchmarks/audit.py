"""Audit the 2025 LangGraph docs against both versions, and check today's findings by running their pages.

    ./dev python benchmarks/audit.py LANGGRAPH_2025_PAGES

A finding is confirmed if its line, run in a sandbox after the page's earlier statements, raises an error
that names the symbol.
"""

import ast
import re
import sys
from collections import Counter
from datetime import date
from pathlib import Path

from api_check import run

from contexts.corpus.examples.blocks import python_examples
from orchestrator.docs.audit.job import audit
from orchestrator.ecosystems.environments import library_environment
from prompts.loader import load_suite

# What the fragments on the authentication page take for granted.
PRELUDE = "from typing import Any\nfrom langgraph_sdk import Auth\nauth = Auth()"
# A fault in a function's body shows only when it is called.
CALLS = {
    ("concepts/auth.md", 212): "await reject_unhandled_requests(Auth.types.AuthContext([], 0, 0, 0), None)"
}


def statements_up_to(text, line):
    found = []
    for example in python_examples(text):
        try:
            body = ast.parse(example.code).body
        except SyntaxError:
            numbered = enumerate(example.code.split("\n"), example.line)
            found += [code for at, code in numbered if at <= line and code.startswith(("from ", "import "))]
            continue
        for node in (node for node in body if example.line + node.lineno - 1 <= line):
            if isinstance(node, ast.ImportFrom):
                found += [
                    f"from {node.module} import {ast.unparse(name)}"
                    for name in node.names
                    if example.line + name.lineno - 1 <= line or node.lineno + example.line - 1 == line
                ]
            else:
                found.append(ast.unparse(node))
    return found


def main(folder):
    days = (None, date(2025, 4, 2))
    alone = [audit(str(folder), "langgraph", day) for day in days]
    today, then = (audit(str(folder), "langgraph", day, ["langchain"]) for day in days)
    for found in (*alone, today, then):
        print(found.version, len(found.stale), "findings on", len({one.page for one in found.stale}), "pages")
        print("  ", Counter(one.symbol for one in found.stale), flush=True)
    sample = today.stale
    programs = [statements_up_to((folder / one.file).read_text(), one.line) for one in sample]
    for one, program in zip(sample, programs, strict=True):
        program.insert(-1, PRELUDE)
        program.append(CALLS.get((one.page, one.line), "pass"))
    spec = load_suite("langgraph").libraries["langgraph"]
    outcomes = run(library_environment(spec), [*spec.preload, "langchain_openai"], programs)
    confirmed = 0
    for stale, errors in zip(sample, outcomes, strict=True):
        name = re.findall(r"\w+", stale.symbol)[-1]
        kinds = ("ImportError", "ModuleNotFoundError", "AttributeError", "TypeError")
        if any(error and error[0] in kinds and name in error[1] for error in errors[-6:]):
            confirmed += 1
        else:
            print("not confirmed:", stale, errors[-1:])
    print(confirmed, "of", len(sample), "confirmed")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
