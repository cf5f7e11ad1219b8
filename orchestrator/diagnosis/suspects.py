"""Compare a failed trial's code with code that passes, and rank the passages that may have misled it."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass

from orchestrator.diagnosis.mentions import line_shape
from orchestrator.diagnosis.passages import Passage, scores, terms_in
from orchestrator.ecosystems.registry import ECOSYSTEMS
from prompts.suite import Files

_SUFFIXES = tuple(suffix for ecosystem in ECOSYSTEMS.values() for suffix in ecosystem.languages)
_MOST_LINES = 2_000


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
        failing, passing = (set(terms_in("\n".join(lines))) for lines in (self.failing, self.passing))
        weights = dict.fromkeys(terms_in(f"{prompt} {error}"), 0.5) | dict.fromkeys(failing, 1.0)
        weights |= dict.fromkeys(terms_in("\n".join(self.diff)), 2.0) | dict.fromkeys(failing ^ passing, 3.0)
        found = scores(passages, weights)
        # A passage that shows a line as only the failing code has it is the likeliest source of that line.
        own = {line_shape(line) for line in self.failing} - {line_shape(line) for line in self.passing}
        own = {shape for shape in own if "(" in shape}
        for index, passage in enumerate(passages):
            if any(line_shape(line.lstrip(">. ")) in own for line in passage.text.split("\n") if "(" in line):
                found[index] *= 2
        return sorted(zip(passages, found, strict=True), key=lambda pair: -pair[1])


def _code_lines(files: Files) -> list[str]:
    texts = (files[name].decode("utf-8-sig", "replace") for name in sorted(files) if name.endswith(_SUFFIXES))
    return [line.strip() for text in texts for line in text.splitlines() if line.strip()][:_MOST_LINES]


def _overlap(lines: Sequence[str], others: Sequence[str]) -> float:
    return len({*lines} & {*others}) / (len({*lines, *others}) or 1)
