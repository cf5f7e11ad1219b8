"""Run the Python examples of the docs in the sandbox, each as a reader would copy it."""

import ast
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from contexts.corpus.examples.names import parse_python
from contexts.corpus.examples.page_examples import PageExample, prerequisites
from orchestrator.ecosystems.registry import for_runtime
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.pool import ServerPool

SECONDS = 10
State = Literal["ran", "failed", "network", "file", "package", "input", "time", "fragment", "skipped"]
NOT_RUN: dict[State, str] = {
    "network": "needs a network",
    "file": "needs a file",
    "package": "needs another package",
    "input": "needs input, arguments or a variable",
    "time": f"did not end within {SECONDS} s",
    "fragment": "is a fragment",
    "skipped": "is marked +SKIP, or shows an old version",
}
"""Why an example did not run to its end, where that is no fault of the example."""
_LEFT_OUT = re.compile(r"\.\.\.|…|<[\w -]+>")
_STATEMENT = re.compile(
    r"^(from \S+ import |import |[\w.]+(, \w+)* = |(async )?(def|class|with|for|if) .*:$)", re.M
)
_NEWER_SYNTAX = re.compile(
    r"""\b(class|def) \w+\[|^ *type \w+(\[| = )|(?<![\w'"])t["']|\bf(["'])[^"']*\{[^}]*\3"""
)
"""Type parameters, template strings and nested quotes, which an older Python than the reader's refuses."""
_RESULT = re.compile(r"^\s*[-=]?>")
"""An arrow before a result, which docs often put below the code."""
_SPACE_AFTER_PROMPT = re.compile(r"^ \S")
_MISUSE = re.compile(
    r"(Import|ModuleNotFound)Error|TypeError: \S+\(\) (takes|got|missing) |AttributeError: (?!.*NoneType)"
)
_LACKING_NAME = re.compile(r"(?:ImportError: cannot import name '\w+' from|AttributeError: module) '(\w+)")
_CALLED = re.compile(r"TypeError: (\w+)[.(]")
_ABSENT_MODULE = re.compile(r"ModuleNotFoundError: No module named '(\w+)")


@dataclass(frozen=True)
class ExampleRun:
    state: State
    line: int = 0
    """In the page."""
    error: str = ""
    is_misuse: bool = False
    """Python itself refused the code. Other errors may come from data or set-up that the sandbox lacks."""

    @property
    def undefined_name(self) -> str | None:
        found = re.match(r"NameError: name '(\w+)'", self.error)
        return found[1] if found else None


class ExampleRunner:
    """Thread-safe."""

    def __init__(self, environment: Environment, sandbox: Sandbox, modules: Sequence[str]) -> None:
        self._environment, self._modules, self._pool = environment, tuple(modules), ServerPool(sandbox)
        self._tops = {module.partition(".")[0] for module in modules}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()

    def run(self, example: PageExample, page: Sequence[PageExample] = (), setup: str = "") -> ExampleRun:
        """Run it after `setup` and the examples that define its names, and if it fails, after all before."""
        if problem := _syntax_error(example):
            text = problem.text or ""
            is_excused = (
                _is_partial(example)
                or _NEWER_SYNTAX.search(text)
                or _RESULT.search(text)
                or (example.is_session and _SPACE_AFTER_PROMPT.search(text))
            )
            line = example.line + (problem.lineno or 1) - 1
            return ExampleRun(
                "fragment" if is_excused else "failed", line, f"SyntaxError: {problem.msg}", True
            )
        first = [PageExample(0, setup, "", frozenset())] if setup else []
        needed = [*first, *prerequisites(example, page)]
        outcome = self._after(needed, example)
        earlier = [*first, *(one for one in page if one.line < example.line)]
        if outcome.state == "failed" and len(earlier) > len(needed):
            return again if (again := self._after(earlier, example)).state == "ran" else outcome
        return outcome

    def _after(self, earlier: Sequence[PageExample], example: PageExample) -> ExampleRun:
        source, blocks = "", []
        for block in (*(one for one in earlier if not _syntax_error(one)), example):
            first = source.count("\n") + 1
            source += block.code
            blocks.append({"lines": [first, source.count("\n")], "remarks": sorted(block.remarks)})
        run = for_runtime(self._environment.runtime).run_example
        assert run, "the caller asks whether the ecosystem runs examples"
        result = run(self._pool, self._environment, self._modules, source, blocks, SECONDS)
        facts = result.facts
        if "error" not in facts:
            if facts.get("ran") or result.code == 0:
                return ExampleRun("ran")
            stopped = result.stopped or f"exited with status {result.code}"
            return ExampleRun("time" if result.timed_out else "failed", example.line, f"It {stopped}")
        error, line = facts["error"], example.line + facts["line"] - first
        # What is raised inside the library may come from missing data, or from a dependency that has changed.
        is_misuse = facts["in_example"] and self._is_misuse(error, source)
        outcome = ExampleRun(facts["need"] or self._state_of(error, source), line, error, is_misuse)
        if is_misuse and re.search(r"[(,] ?\.\.\.[,)]", source.split("\n")[facts["line"] - 1]):
            return replace(outcome, state="fragment")  # arguments were left out
        if outcome.undefined_name and any(outcome.undefined_name in one.defined for one in earlier):
            cause = facts["stopped_earlier"]
            return replace(outcome, state=cause if cause in NOT_RUN else "fragment")
        return outcome

    def _is_misuse(self, error: str, source: str) -> bool:
        """Whether an error that a line of the example raised proves the example wrong."""
        # The API check tells a name that the library lacks from one that needs an extra.
        if (lacking := _LACKING_NAME.match(error)) and lacking[1] in self._tops:
            return False
        # A class or function that the example defines may be a sketch, or show a signature.
        if (called := _CALLED.match(error)) and re.search(rf"\b(class|def) {called[1]}\b", source):
            return False
        return bool(_MISUSE.match(error))

    def _state_of(self, error: str, source: str) -> State:
        """Return `failed`, unless the error's message shows that the example is not at fault."""
        # Several packages may share a top-level name, as those of `google` do.
        if (absent := _ABSENT_MODULE.match(error)) and absent[1] not in self._tops:
            return "package"
        if "environment variable" in error:
            return "input"
        # With `...` in place of a value or of a class's body, the example never meant to run.
        left_out = ["ellipsis", *re.findall(r"^class (\w+):\s+\.\.\.$", source, re.M)]
        return "fragment" if re.search(rf"\b({'|'.join(left_out)})\b", error, re.I) else "failed"


def _is_partial(example: PageExample) -> bool:
    """Whether code that does not compile was never meant to run.

    It is output, a signature or a sketch, leaves something out, is a function's body, or ends before a body.
    """
    indent = re.sub(r"\S.*", "", example.code.rstrip().rpartition("\n")[2])
    endings = (f"\n{indent}def rest(): pass", f"\n{indent} pass", ": pass")
    # A comment may stand for a body.
    codes = (example.code.rstrip(), re.sub(r"(?m)(?<=:\n)( +)#.*", r"\1pass", example.code))
    completed = any(parse_python(code + ending) for code in codes for ending in ("", *endings))
    is_program = example.is_session or _STATEMENT.search(example.code)
    return bool(completed or not is_program or _LEFT_OUT.search(example.code))


def _syntax_error(example: PageExample) -> SyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(example.code, "example", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error))
    return None
