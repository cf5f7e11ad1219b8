"""Check the Python examples of the docs against the library, for `docs audit`."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from contexts.corpus.examples.blocks import Example, python_examples
from contexts.corpus.examples.imports import usual_classes
from contexts.corpus.examples.names import imports_of, likely_imports, names_in, parse_python
from contexts.corpus.pages import Corpus, Page
from contexts.library import Library
from orchestrator.docs.audit.checked_page import CheckedPage
from orchestrator.ecosystems.api import ApiChecker, Symbol, importable
from orchestrator.errors import BadInput

_LEFT_OUT = re.compile(r"(?<=[,({\[])(\s*)(?:\.\.\.|…)[ \t]*,?(?=\s*[)}\]#]|\s*\w+ ?=|\s*\n)")


class PythonExamples:
    inspects_objects = True
    """The check looks at the imported objects, and not at their declarations."""
    code_suffixes = (".py", ".so", ".pyd")

    def __init__(self, corpus: Corpus, modules: Sequence[str], api: Sequence[Symbol]) -> None:
        self._modules = modules
        codes = [_checkable(one.code)[0] for page in corpus.pages for one in python_examples(page.text)]
        self._likely = likely_imports(codes, importable(api), modules)
        self._submodules = {name.rpartition(".")[0] for name in importable(api)}
        self._usual = usual_classes(
            codes, (one.name.rpartition(".")[2] for one in api if one.kind == "class")
        )
        self._imported = Counter(name for code in codes for name, _ in imports_of(code))
        bound = Counter(name for code in codes for name in (*names_in(code).defines, *_parameters(code)))
        self._assigned = bound - self._imported

    def imports_for(self, names: Iterable[str], code: str) -> list[tuple[str, ...]]:
        """Return the sets of imports that may supply the names, the likeliest first.

        A name such as `datetime` or `time` may also mean a module or class of the standard library, and a
        package's submodule may need an import of its own.
        """
        likely = {name: line for name in names if (line := self._import_of(name, code))}
        modules = {name: f"import {name}" for name in likely if name in sys.stdlib_module_names}
        for path in self._submodules.intersection(re.findall(r"(?<![\w.])\w+\.\w+", code)):
            modules |= {path: f"import {path}"} if path.partition(".")[0] in likely else {}
        last = {name: self._likely[name][-1].statement(name) for name in likely}
        choices = (tuple(sorted(one.values())) for one in (likely, likely | modules, last) if one)
        return list(dict.fromkeys(choices))

    def _import_of(self, name: str, code: str) -> str | None:
        """Return the import of a name that the code lacks. None if it is more likely the reader's own."""
        if name not in self._likely or self._assigned[name] > self._imported[name]:
            return None
        source = self._likely[name][0]
        use = "[.(]" if source.name == "*" else r"\("
        as_api = name[0].isupper() or re.search(rf"(?<![\w.]){name}{use}|@{name}\b", code)
        return source.statement(name) if as_api or self._imported[name] else None

    def check(self, page: Page, setup: str, checker: ApiChecker) -> CheckedPage:
        """Check the page as one script, after the set-up and the imports that it leaves out."""
        if not parse_python(setup):
            raise BadInput(f"the set-up code for {page.source} is not valid Python. Correct it:\n{setup}")
        examples, lines, invalid, lacking = python_examples(page.text), list[str](), [], []
        defined = set(names_in(setup).defines)
        for example in examples:
            code, is_valid = _checkable(example.code.rstrip())
            invalid += [] if is_valid else [example]
            lines += [""] * (example.line - 1 - len(lines)) + code.split("\n")
            lacking += [(example, name) for name in sorted(names_in(code).needs - defined)]
            defined |= names_in(code).defines
        supplied = {name: line for one, name in lacking if (line := self._import_of(name, one.code))}
        for _, name in lacking:
            made = f"{name} = {self._usual.get(name)}()"
            if name in self._usual and (line := self._import_of(self._usual[name].partition(".")[0], made)):
                supplied[name] = f"{line}; {made}"
        before = "".join(f"{line}\n" for line in supplied.values()) + setup
        source, added = before + "\n".join(lines) + "\n", before.count("\n")
        found = checker.check(source, modules=self._modules)
        if found.unparsable:
            return CheckedPage(examples, found, examples)
        has_subclass = re.search(r"^\s*class \w+\(", source, re.M)
        overrides = checker.overrides(source, self._modules) if has_subclass else ()
        undefined = [("", one.line, name) for one, name in lacking if name not in supplied]
        found = replace(
            found,
            misuses=tuple(one.model_copy(update={"line": one.line - added}) for one in found.misuses),
            deprecations=tuple(
                one.model_copy(update={"line": (one.line or 0) - added}) for one in found.deprecations
            ),
            unresolved=[*undefined, *((file, line - added, name) for file, line, name in found.unresolved)],
        )
        return CheckedPage(examples, found, invalid, [(row[0] - added, *row[1:]) for row in overrides])

    examples_in = staticmethod(python_examples)

    @staticmethod
    def imported(code: str) -> set[str]:
        return set(re.findall(r"^(?:from|import) ([a-zA-Z][\w.]*)", code, re.M))

    @staticmethod
    def imported_names(code: str) -> set[str]:
        return {name for name, _ in imports_of(_checkable(code)[0])}

    @staticmethod
    def assigned_names(code: str) -> set[str]:
        return set(names_in(_checkable(code)[0]).defines) - PythonExamples.imported_names(code)

    @staticmethod
    def outside_names(code: str) -> set[str]:
        return set(names_in(code).needs)

    @staticmethod
    def is_type_checked(example: Example) -> bool:
        return False

    @staticmethod
    def not_installed(modules: Sequence[str], corpus: Corpus, library: Library) -> list[str]:
        """Return the packages that are missing, without the modules that the docs have readers write."""
        present = {path.name.partition(".")[0] for path in library.site_packages.iterdir()}
        files = {name for page in corpus.pages for name in re.findall(r"(?<![\w.])(\w+)\.py\b", page.text)}
        tops = dict.fromkeys(module.partition(".")[0] for module in modules)
        return [name for name in tops if name not in present | files | sys.stdlib_module_names]


def _parameters(code: str) -> set[str]:
    nodes = ast.walk(tree) if (tree := parse_python(code)) else ()
    return {node.arg for node in nodes if isinstance(node, ast.arg)}


def _checkable(code: str) -> tuple[str, bool]:
    """Return the code as valid Python with the same lines, and whether that is more than its imports."""
    last = code.rstrip().rpartition("\n")[2]
    for attempt in (code, _LEFT_OUT.sub(r"\1", code), code.rstrip() + " ..." * last.endswith(":")):
        if parse_python(attempt):
            return attempt, True
    lines = (
        line if re.match("from |import ", line) and parse_python(line) else "" for line in code.split("\n")
    )
    return "\n".join(lines), False
