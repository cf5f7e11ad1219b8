"""How often the API check is wrong, judged by running the code that it only reads.

    ./dev python benchmarks/api_check.py LANGGRAPH_2025_PAGES

An example works if it runs to its end in a sandbox, after the working examples before it on its page.
A misuse is seeded by misspelling one import, attribute or keyword, picked at random from the syntax.
It counts if running it then raises an error that names the misspelling, about an object of the library.
"""

import ast
import json
import random
import sys
from collections import Counter
from datetime import date
from pathlib import Path

from contexts.corpus.examples.blocks import python_examples
from orchestrator.ecosystems.environments import library_environment
from orchestrator.ecosystems.python.environment import build_environment
from orchestrator.ecosystems.registry import api_checker
from orchestrator.sandbox.confinement import Sandbox
from prompts.loader import load_suite

# Takes lists of blocks. Runs each list in a fork, and gives null or [error, message, owner] for each block.
RUNNER = """
import ast, asyncio, contextlib, importlib, json, os, signal, socket, sys, types, warnings
warnings.simplefilter("ignore")
preload, programs = json.load(sys.stdin)
out = os.fdopen(os.dup(1), "w")
for descriptor in (0, 1, 2):
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
def offline(*_, **__):
    raise KeyboardInterrupt("there is no network, so a client need not try again")
socket.getaddrinfo = offline
for name in preload:
    with contextlib.suppress(ImportError):
        importlib.import_module(name)
def late(*_):
    raise KeyboardInterrupt
def run(block, names):
    signal.setitimer(signal.ITIMER_REAL, 5)
    try:
        waiting = eval(compile(block, "example", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
        if waiting:
            asyncio.run(waiting)
    except BaseException as error:
        holder = getattr(error, "obj", None)
        owner = holder.__name__ if isinstance(holder, types.ModuleType) else type(holder).__module__
        if isinstance(holder, type):
            owner = holder.__module__
        return [type(error).__name__, str(error)[:400], owner if holder is not None else ""]
    finally:
        signal.alarm(0)
for number, blocks in enumerate(programs):
    if os.fork() == 0:
        signal.signal(signal.SIGALRM, late)
        module = sys.modules["example"] = types.ModuleType("example")
        print(json.dumps([number, [run(block, vars(module)) for block in blocks]]), file=out, flush=True)
        os._exit(0)
    os.wait()
"""
DOCSTRINGS = """
import ast, contextlib, doctest, importlib, json, pathlib, sys
found = []
for path in sorted(pathlib.Path(importlib.import_module(sys.argv[1]).__file__).parent.rglob("*.py")):
    for node in ast.walk(ast.parse(path.read_text())):
        text = ast.get_docstring(node) if isinstance(node, (ast.FunctionDef, ast.ClassDef)) else None
        if text and ">>>" in text:
            with contextlib.suppress(ValueError):
                found.append("".join(one.source for one in doctest.DocTestParser().get_examples(text)))
print(json.dumps(found))
"""
NO_KEYS = dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "TAVILY_API_KEY"), "none")
SAMPLE, SEEDS, SEED = 150, 150, 2


def in_a_cell(environment, *arguments, stdin=b""):
    with Sandbox.detect().cell() as cell:
        cell.allow_program(environment.interpreter)
        argv = [str(environment.interpreter), "-I", "-c", *arguments]
        return cell.run(argv, {**NO_KEYS, "POLARS_MAX_THREADS": "1"}, timeout=3600, stdin=stdin).stdout


def run(environment, preload, programs):
    lines = in_a_cell(environment, RUNNER, stdin=json.dumps([preload, programs]).encode()).splitlines()
    ended = dict(map(json.loads, lines))
    return [ended.get(at, [["died", "", ""]] * len(blocks)) for at, blocks in enumerate(programs)]


def seeded(blocks, chance):
    """The program up to a misspelt name, with the kind of name and its new spelling."""
    trees = [ast.parse(block) for block in blocks]
    fields = {ast.Attribute: "attr", ast.keyword: "arg", ast.alias: "name", ast.ImportFrom: "module"}
    sites = [
        (at, node)
        for at, tree in enumerate(trees)
        for node in ast.walk(tree)
        if type(node) in fields and (getattr(node, fields[type(node)]) or "*") != "*"
    ]
    if not sites:
        return None
    at, node = chance.choice(sites)
    wrong = getattr(node, fields[type(node)]) + chance.choice(["_all", "s2", "_by_name", "x"])
    setattr(node, fields[type(node)], wrong)
    kind = {ast.Attribute: "attribute", ast.keyword: "keyword"}.get(type(node), "import")
    return [*blocks[:at], ast.unparse(trees[at])], kind, wrong.rpartition(".")[2]


def about_the_library(error, wrong, code, modules):
    if not error or wrong not in error[1]:
        return False
    if error[0] in ("ImportError", "ModuleNotFoundError"):
        return any(f"'{module}{end}" in error[1] for module in modules for end in "'.")
    if error[0] == "AttributeError":
        return error[2].partition(".")[0] in (*modules, "")
    if "invalid keyword argument" in error[1]:  # The wording of the standard library's classes.
        return False
    callee = error[1].partition("(")[0].removesuffix(".__init__").rpartition(".")[2]
    return error[0] == "TypeError" and f"def {callee}(" not in code and f"class {callee}" not in code


def measure(name, environment, modules, preload, pages):
    outcomes = run(environment, preload, pages)
    working = [
        [block for block, error in zip(page, errors, strict=True) if not error]
        for page, errors in zip(pages, outcomes, strict=True)
    ]
    working = [page for page in working if page]
    chance = random.Random(SEED)
    seeds = list(filter(None, (seeded(chance.choice(working), chance) for _ in range(SEEDS))))
    errors = [one[-1] for one in run(environment, preload, [blocks for blocks, _, _ in seeds])]
    counts = Counter()
    with api_checker(environment, Sandbox.detect(), preload) as checker:
        for page in working:
            counts["examples"] += len(page)
            for misuse in checker.check("\n".join(page), modules=modules).misuses:
                counts["false alarms"] += 1
                print("  false alarm:", misuse.symbol, flush=True)
        for (blocks, kind, wrong), error in zip(seeds, errors, strict=True):
            code = "\n".join(blocks)
            if about_the_library(error, wrong, code, modules):
                found = any(wrong in one.symbol for one in checker.check(code, modules=modules).misuses)
                counts.update({"seeded": 1, "found": found, f"{kind} seeded": 1, f"{kind} found": found})
                if not found:
                    print("  missed:", error[1][:140].replace("\n", " "), flush=True)
    print(name, environment.version(name), dict(sorted(counts.items())), flush=True)


def docstrings(name, prelude):
    environment = build_environment(["polars", "narwhals", "pandas", "pyarrow", "numpy"])
    examples = json.loads(in_a_cell(environment, DOCSTRINGS, name))
    pages = [[prelude + example] for example in random.Random(SEED).sample(examples, SAMPLE)]
    measure(name, environment, [name], [name, "polars", "pandas", "pyarrow"], pages)


def corpus(folder):
    spec = load_suite("langgraph").libraries["langgraph"]
    pages = [[one.code for one in python_examples(path.read_text())] for path in sorted(folder.rglob("*.md"))]
    preload = [*spec.preload, "langchain_openai"]
    environment = library_environment(spec, date(2025, 4, 2))
    measure("langgraph", environment, ["langgraph"], preload, pages)


if __name__ == "__main__":
    docstrings("polars", "import polars as pl\n")
    docstrings("narwhals", "import narwhals as nw\n")
    corpus(Path(sys.argv[1]))
