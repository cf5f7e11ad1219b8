"""For `docs audit --run`: run the examples of the docs, and say why each that fails does so."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from contexts.corpus.changelog import is_about_old_versions, may_be_about_old_versions
from contexts.corpus.examples.names import names_in
from contexts.corpus.examples.page_examples import PageExample, imported_earlier, page_examples, prerequisites
from contexts.corpus.markup.markdown import headings_above
from contexts.corpus.pages import Corpus, Page
from orchestrator.docs.audit.runner import ExampleRunner, State
from orchestrator.docs.audit.stale import Place, Stale, place_of
from orchestrator.docs.audit.stale_python import PythonExamples
from orchestrator.engine.schedule import in_parallel
from orchestrator.report.console import progress

_JOBS = 2
_LONGEST_CALL = 20
_IMPORTED_LACKS = re.compile("AttributeError: (module|type object|'function' object) ")
_SKIP = re.compile(r"#\s*doctest:.*\+SKIP")


@dataclass(frozen=True)
class ExampleResult(Place):
    state: State
    error: str = ""
    change: str = ""
    """The imports that it lacks, and that were added to run it."""
    earlier_imports: tuple[str, ...] = ()
    """Names that only an earlier example imports, and that a reader who copies this one alone would lack."""
    stands_alone: bool = True
    """It uses no value from an earlier example, so its failure cannot be due to one."""
    is_misuse: bool = False
    """See `ExampleRun`."""

    @property
    def is_proved_wrong(self) -> bool:
        return self.state == "failed" and self.stands_alone and self.is_misuse

    def fails_on(self, stale: Stale) -> bool:
        """Whether its failure is that use. A call fails on its first line, and an option may come later."""
        is_named = f"'{stale.name}'" in self.error and 0 <= stale.line - self.line <= _LONGEST_CALL
        return self.state == "failed" and self.file == stale.file and (self.line == stale.line or is_named)


def run_examples(
    corpus: Corpus, runner: ExampleRunner, language: PythonExamples, setup_of: Callable[[Page], str]
) -> list[ExampleResult]:
    """Return a result for each Python example, in the order of the docs."""
    examples = {page.path: list(map(_without_skipped, page_examples(page.text))) for page in corpus.pages}
    work = [(page, example) for page in corpus.pages for example in examples[page.path]]
    results: dict[int, ExampleResult] = {}
    with progress("Running examples", len(work)) as advance:

        def run(index: int) -> None:
            page, example = work[index]
            results[index] = _result(page, example, examples[page.path], setup_of(page), runner, language)
            advance(1)

        in_parallel(run, range(len(work)), _JOBS, runner.close)
    return [results[index] for index in range(len(work))]


def _without_skipped(example: PageExample) -> PageExample:
    """Blank the statements that have doctest's `+SKIP`, or all of them if the block's fence has it."""
    lines = example.code.split("\n")
    for node in example.tree.body if example.tree else ():
        span = slice(node.lineno - 1, node.end_lineno)
        if _SKIP.search("\n".join(lines[span])):
            lines[span] = [""] * len(lines[span])
    return replace(example, code="\n" * len(example.lines) if "+SKIP" in example.info else "\n".join(lines))


def _result(
    page: Page,
    example: PageExample,
    others: Sequence[PageExample],
    setup: str,
    runner: ExampleRunner,
    language: PythonExamples,
) -> ExampleResult:
    if not example.code.strip() or is_about_old_versions(page, example.line):
        return ExampleResult(*place_of(page, example.line), "skipped")
    if _is_reference(page, example):
        return ExampleResult(*place_of(page, example.line), "fragment")
    run = runner.run(example, others, setup)
    result = ExampleResult(
        *place_of(page, run.line or example.line), run.state, run.error, is_misuse=run.is_misuse
    )
    if run.state == "failed" and run.undefined_name:
        # Supply the imports, so that they hide no other error.
        earlier = (one.defined for one in others if one.line < example.line)
        lacking = example.undefined.difference(names_in(setup).defines, *earlier)
        tries = [
            (runner.run(example, others, setup + "".join(f"{line}\n" for line in imports)), imports)
            for imports in language.imports_for(lacking, example.code)
        ]
        again, imports = max(
            tries, key=lambda one: (one[0].state != "failed", one[0].line), default=(run, ())
        )
        if again.undefined_name or again.state == "fragment":
            return replace(result, state="fragment")
        if again.state == "failed":
            result = ExampleResult(
                *place_of(page, again.line), "failed", again.error, is_misuse=again.is_misuse
            )
        result = replace(result, change=" ".join(f"Add `{line}`." for line in imports))
    if example.undefined and _IMPORTED_LACKS.match(result.error):
        result = replace(result, is_misuse=False)  # the example may mean another import of that name
    if may_be_about_old_versions(page, example.line) and not result.error.startswith("SyntaxError"):
        result = replace(result, is_misuse=False)
    imported = imported_earlier(example, others)
    values = {name for one in prerequisites(example, others) for name in one.defined} - imported
    return replace(
        result, earlier_imports=tuple(sorted(imported)), stands_alone=not values & example.undefined
    )


def _is_reference(page: Page, example: PageExample) -> bool:
    """Whether it only lists names, or is the signature of what its section's heading names."""
    if not example.tree or example.is_session or not all(isinstance(s, ast.Expr) for s in example.tree.body):
        return False
    calls = (node for node in ast.walk(example.tree) if isinstance(node, ast.Call))
    subject = re.findall(r"\w+", "".join(headings_above(page.text, example.line)[-1:]))[-1:]
    return all(ast.unparse(call.func).split(".")[-1:] == subject for call in calls)
