"""Edits to a user's source file, and the patch that `git apply` takes."""

import difflib
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from orchestrator.analysis.tally import grouped

_BOM = "\ufeff"


@dataclass(frozen=True)
class SourceFile:
    path: Path
    content: str
    """Exactly as it is saved, with its line endings."""

    @classmethod
    def read(cls, path: Path) -> "SourceFile":
        return cls(path, path.read_bytes().decode(errors="surrogateescape"))

    @cached_property
    def lines(self) -> list[str]:
        """Without their endings. After a last line ending comes an empty line."""
        return [line.removesuffix("\r") for line in self.content.removeprefix(_BOM).split("\n")]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def edits_to(self, text: str) -> tuple["Edit", ...]:
        new = text.split("\n")
        steps = difflib.SequenceMatcher(None, self.lines, new, autojunk=False).get_opcodes()
        return tuple(Edit(self, a, b, tuple(new[c:d])) for kind, a, b, c, d in steps if kind != "equal")

    def edited(self, edits: Iterable["Edit"]) -> "SourceFile":
        """With those of the edits that are of this file. Every other line keeps its bytes."""
        lines = self.content.removeprefix(_BOM).split("\n")
        ending = "\r" if 2 * self.content.count("\r\n") > self.content.count("\n") else ""
        lines[-1] += ending
        for edit in sorted({e: None for e in edits if e.file == self}, key=lambda e: (-e.start, -e.end)):
            lines[edit.start : edit.end] = [line + ending for line in edit.lines]
        content = "\n".join(lines).removesuffix(ending)
        return SourceFile(self.path, _BOM * self.content.startswith(_BOM) + content)


@dataclass(frozen=True)
class Edit:
    """New lines in place of `file.lines[start:end]`."""

    file: SourceFile
    start: int
    end: int
    lines: tuple[str, ...]

    def overlaps(self, other: "Edit") -> bool:
        return self.file == other.file and self.start < other.end and other.start < self.end


def edited_files(edits: Sequence[Edit]) -> dict[SourceFile, SourceFile]:
    return {file: file.edited(own) for file, own in grouped(edits, lambda edit: edit.file).items()}


def name_in(root: Path, file: SourceFile) -> str:
    return Path(os.path.relpath(file.path, root)).as_posix()


def patch(edits: Sequence[Edit], root: Path, remarks: Sequence[str] = ()) -> bytes:
    """A unified diff with paths from `root`. The remarks stand before it, where `git apply` skips them."""
    lines = [f"# {' '.join(remark.split())}\n" for remark in remarks]
    for old, new in sorted(edited_files(edits).items(), key=lambda pair: pair[0].path):
        # A tab ends a name that has a space in it.
        name = name_in(root, old) + "\t" * (" " in name_in(root, old))
        for line in difflib.unified_diff(list(_saved(old)), list(_saved(new)), f"a/{name}", f"b/{name}"):
            lines.append(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n")
    return "".join(lines).encode(errors="surrogateescape")


def _saved(file: SourceFile) -> Iterator[str]:
    *lines, last = file.content.split("\n")
    yield from (f"{line}\n" for line in lines)
    if last:
        yield last
