"""Drills in Python: functions and upgrades, which pytest checks."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from contexts.corpus.examples.blocks import code_blocks, python_examples
from contexts.corpus.examples.names import parse_python
from contexts.corpus.pages import Page
from orchestrator.authoring.drills.drafts import Candidate, Source
from orchestrator.authoring.drills.python.functions import function_candidates
from orchestrator.authoring.drills.python.project_tests import test_sources
from orchestrator.authoring.drills.python.statements import Example, Vocabulary
from orchestrator.authoring.drills.python.upgrades import keyword_values
from orchestrator.ecosystems.api import Symbol

_PYTEST = """\
\"\"\"What the reference did when this task was generated. The prompt shows the first {shown} cases.\"\"\"

import pytest
from recorded import outcome

CASES = [
{cases}]


@pytest.mark.parametrize("number", range(len(CASES)))
def test_case(script, number):
    case, expected = CASES[number]
    assert outcome(script, case) == expected, case
"""


class PythonDrills:
    name, prompt, has_short_headings = "Python", ">>> ", False

    def examples(self, markdown: str) -> dict[int, str]:
        shown = {block.line: block.code for block in code_blocks(markdown)}
        valid = (one for one in python_examples(markdown) if parse_python(one.code))
        return {one.line: _with_output_marks(one.code, shown[one.line]) for one in valid}

    def candidates(
        self, sources: Sequence[Source], pages: Sequence[Page], api: Sequence[Symbol], modules: Sequence[str]
    ) -> list[Candidate]:
        return _candidates(sources, api, modules)

    def upgrade_candidates(
        self, sources: Sequence[Source], project: Path | None, api: Sequence[Symbol], modules: Sequence[str]
    ) -> tuple[list[Candidate], dict[str, list[str]]]:
        # The docs seldom show what replaced a removed name, so the project's tests are searched too.
        sources = [*sources, *(test_sources(project) if project else ())]
        return _candidates(sources, api, modules, echoes=True), keyword_values(sources)

    def identifier(self, words: Sequence[str]) -> str:
        return "_".join(words)

    def docstring(self, lines: Sequence[str]) -> str:
        return "\n    ".join(lines) + "\n    " * (len(lines) > 1)

    def checks(self, cases: Mapping[str, str], shown: int) -> dict[str, str]:
        rows = "".join(f"    (\n        {case!r},\n        {cases[case]!r},\n    ),\n" for case in cases)
        return {"test_solution.py": _PYTEST.format(shown=shown, cases=rows)}


def _candidates(
    sources: Sequence[Source], api: Sequence[Symbol], modules: Sequence[str], *, echoes: bool = False
) -> list[Candidate]:
    vocabulary = Vocabulary(api, modules, sources)
    return [
        candidate
        for source in sources
        for candidate in function_candidates(source, Example(source, vocabulary), echoes=echoes)
    ]


def _with_output_marks(code: str, original: str) -> str:
    """A comment where a doctest had output, which tells a result from a call that is made for its effect."""
    pairs = zip(code.split("\n"), original.split("\n"), strict=False)
    return "\n".join(line or ("#" if was.strip(" .>") else "") for line, was in pairs)
