"""The audit's findings in one form, their baseline file, and their annotations for GitHub Actions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from orchestrator.errors import BadInput

Level = Literal["error", "warning"]
Kind = Literal["unreadable", "deprecated", "import", "override", "link", "stale", "fails"]
"""The surest first, within a level. A warning of the last two kinds is one that could not be proved."""


@dataclass(frozen=True)
class Finding:
    level: Level
    """An error would break a reader's code. A warning may."""
    kind: Kind
    file: str
    line: int
    symbol: str
    """What it is about: a name of the API, an exception's class, or a link."""
    message: str
    known: bool = False
    """The baseline has it."""


class _Baseline(BaseModel):
    format_version: Literal[1]
    findings: list[tuple[str, str, str]]
    """The file, kind and symbol of each. Lines are left out, because any edit moves them."""


def _key(finding: Finding) -> tuple[str, str, str]:
    return finding.file, finding.kind, finding.symbol


def read_baseline(file: Path) -> Counter[tuple[str, str, str]]:
    try:
        return Counter(_Baseline.model_validate_json(file.read_text("utf-8-sig", "replace")).findings)
    except (OSError, ValidationError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not a baseline of this release"
        raise BadInput(f"cannot read {file}: {reason}. Write a new file with --update-baseline.") from None


def write_baseline(file: Path, findings: Sequence[Finding]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    baseline = _Baseline(format_version=1, findings=sorted(map(_key, findings)))
    file.write_text(baseline.model_dump_json(indent=1) + "\n", "utf-8")


def against(baseline: Counter[tuple[str, str, str]], findings: Sequence[Finding]) -> list[Finding]:
    """Mark the findings that the baseline has. One more of the same in a file is new."""
    left, marked = baseline.copy(), []
    for finding in findings:
        marked.append(replace(finding, known=left[_key(finding)] > 0))
        left[_key(finding)] -= 1
    return marked


def annotation(finding: Finding, file: str) -> str:
    """Return the workflow command that marks the finding's line. `file` is from the repository's root."""
    data = {ord(character): f"%{ord(character):02X}" for character in "%\r\n"}
    value = data | {ord(":"): "%3A", ord(","): "%2C"}
    place = f"file={file.translate(value)},line={finding.line},title=docs audit"
    return f"::{finding.level} {place}::{finding.message.translate(data)}"
