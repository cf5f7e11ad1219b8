"""Compare a failed trial's code with code that passes, and rank the passages that may have misled it."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from orchestrator.diagnosis.passages import Passage, scores, terms_in
from orchestrator.ecosystems.registry import for_file
from prompts.files import Files

_MOST_LINES, _FROM_A_NEIGHBOUR, _FROM_ITS_EXAMPLE = 2_000, 0.4, 0.8
_IMPORT = re.compile(r"\bimport |\brequire\(")
_DEFINITION = re.compile(r"\b(?:def|function) \w+\([^)]*\)")
# An attribute, a call, a keyword or an option, a class or a constant, a number, or a string.
_TELLING = re.compile(
    r"""(?<=\.)\w+|\w+(?=[(=]|: )|\b[A-Z\d]\w*|\b(?:true|false|null)\b|"[^"\n]*"|'[^'\n]*'"""
)


@dataclass(frozen=True)
class Contrast:
    failing: Sequence[str]
    passing: Sequence[str]
    """The lines of code of each, without their indentation."""

    @classmethod
    def of(cls, failing: Files, passing: Sequence[Files]) -> "Contrast":
        """Take the passing code that is most like the failing code."""
        own = _code_lines(failing)
        others = list(map(_code_lines, passing))
        return cls(own, max(others, key=lambda lines: _overlap(own, lines), default=[]))

    @property
    def diff(self) -> list[str]:
        """The lines that differ: with `-` those of the failing code, and with `+` those of the passing."""
        lines = list(difflib.unified_diff(self.failing, self.passing, n=0, lineterm=""))[2:]
        return [f"{line[0]} {line[1:]}" for line in lines if not line.startswith("@@")]

    def suspects(self, passages: Sequence[Passage], prompt: str, error: str) -> list[tuple[Passage, float]]:
        """Rank the passages, each with its score. The names in which the two differ weigh most."""
        failing, passing = _names(self.failing), _names(self.passing)
        differing = failing ^ passing
        near = _names([line for line in self.diff if _names([line]) & differing])
        weights = dict.fromkeys(terms_in(f"{prompt} {error}"), 0.5) | dict.fromkeys(failing, 1.0)
        own = scores(passages, weights | dict.fromkeys(near, 2.0) | dict.fromkeys(differing, 3.0))
        # Prose often does not name what the example below it shows, and a signature is the library's own.
        found = [
            0
            if passage.text.startswith("```python-signature")
            else own[index] + _borrowed(index, passages, own)
            for index, passage in enumerate(passages)
        ]
        return sorted(zip(passages, found, strict=True), key=lambda pair: -pair[1])


def _names(lines: Sequence[str]) -> set[str]:
    """Return what the code calls, passes and reads, but not its own variables, nor how it imports."""
    code = "\n".join(line for line in lines if not _IMPORT.search(line))
    return set(terms_in(" ".join(_TELLING.findall(_DEFINITION.sub("", code)))))


def _borrowed(index: int, passages: Sequence[Passage], own: Sequence[float]) -> float:
    """Return the share that a passage gets of a neighbour's score. It is most for prose above an example."""
    here, near = passages[index], (n for n in (index - 1, index + 1) if 0 <= n < len(passages))

    def share(n: int) -> float:
        introduces = n > index and "```" in passages[n].text and "```" not in here.text
        return _FROM_ITS_EXAMPLE if introduces else _FROM_A_NEIGHBOUR

    beside = [n for n in near if (passages[n].path, passages[n].heading) == (here.path, here.heading)]
    return max((share(n) * own[n] for n in beside), default=0)


def _code_lines(files: Files) -> list[str]:
    texts = (files[name].decode("utf-8-sig", "replace") for name in sorted(files) if for_file(name))
    return [line.strip() for text in texts for line in text.splitlines() if line.strip()][:_MOST_LINES]


def _overlap(lines: Sequence[str], others: Sequence[str]) -> float:
    return len({*lines} & {*others}) / (len({*lines, *others}) or 1)
