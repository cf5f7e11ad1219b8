"""Tell whether new text for the docs gives away a task's wording, its checks or its solution."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence

from contexts.corpus.examples.names import parse_python
from prompts.suite import Task

_SHARED_RUN = 6
"""So many words in a row in common with a task are taken to be from it."""
_TELLING_LITERAL = re.compile(r"\d{4,}|(?!__).{8,}", re.S)


class Leaks:
    """What the docs hold already is no leak: tasks are often written from them."""

    def __init__(self, tasks: Sequence[Task], docs: Iterable[str] = ()) -> None:
        known = f" {' '.join(word for text in docs for word in words(text))} "
        self._parts: dict[str, str] = {}
        for task in tasks:
            files = {"solution": task.reference, "checks": task.checks}
            texts = [(kind, c.decode(errors="replace")) for kind in files for c in files[kind].values()]
            for kind, text in (("text", task.prompt), ("checks", task.rubric or ""), *texts):
                self._parts |= dict.fromkeys(_telling_parts(text), f"a task's {kind}")
        self._known = known

    def source_of(self, text: str, before: str = "") -> str | None:
        """What the text repeats that it did not `before`, if anything."""
        said, known = (f" {' '.join(words(one))} " for one in (text, before))
        found = (part for part in self._parts if part in said)
        return next(
            (self._parts[part] for part in found if part not in known and part not in self._known), None
        )

    def without(self, prose: str) -> str:
        """The sentences that repeat nothing."""
        return " ".join(one for one in re.split(r"(?<=[.!?…;])\s+", prose) if not self.source_of(one))


def _telling_parts(text: str) -> Iterator[str]:
    """Runs of words, and in code the long literals, which may be expected answers."""
    said = words(text)
    runs = [said[start : start + _SHARED_RUN] for start in range(max(1, len(said) - _SHARED_RUN + 1))]
    literals = [
        node.value for node in ast.walk(parse_python(text) or ast.Pass()) if isinstance(node, ast.Constant)
    ]
    runs += [words(str(literal)) for literal in literals if _TELLING_LITERAL.fullmatch(str(literal))]
    return (f" {' '.join(run)} " for run in runs if run)


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
