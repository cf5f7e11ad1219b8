"""Tell whether new text for the docs gives away a task's wording, its checks or its solution."""

import re
from collections.abc import Iterable, Iterator, Sequence

from prompts.suite import Task

_SHARED_RUN = 6
"""So many words in a row in common with a task are taken to be from it."""
_LITERAL = re.compile(r"""(\bfrom |\brequire\()?(["'`])((?:\\.|(?!\2).)*)\2|(?<![\w.])(\d[\d._]*)""")
"""A string or a number, as most languages write them. The first group marks the name of a module."""
_TELLING_LITERAL = re.compile(r"\d{4,}|(?!__).{8,}", re.S)


class Leaks:
    """What the docs hold already is no leak: tasks are often written from them."""

    def __init__(self, tasks: Sequence[Task], docs: Iterable[str] = ()) -> None:
        self._known = f" {' '.join(word for text in docs for word in words(text))} "
        self._parts: dict[str, str] = {}
        for task in tasks:
            parts = {"text": _runs(task.prompt), "checks": _runs(task.rubric or ""), "solution": []}
            for kind, files in (("solution", task.reference), ("checks", task.checks)):
                for code in (content.decode(errors="replace") for content in files.values()):
                    parts[kind] += [*_runs(code), *_long_literals(code)]
            self._parts |= {f" {' '.join(run)} ": f"a task's {k}" for k in parts for run in parts[k] if run}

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


def _runs(text: str) -> list[list[str]]:
    said = words(text)
    return [said[start : start + _SHARED_RUN] for start in range(max(1, len(said) - _SHARED_RUN + 1))]


def _long_literals(code: str) -> Iterator[list[str]]:
    """Yield the words of each, since it may be an expected answer."""
    for is_import, _, text, number in _LITERAL.findall(code):
        literal = number.replace("_", "") or re.sub(r"\\.", " ", text)
        if not is_import and _TELLING_LITERAL.fullmatch(literal):
            yield words(literal)


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
