"""Copy the user's own scripts, such as an assistant or a docs server, to a Dask worker."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from contexts.attachment import Attachment
from contexts.json_values import with_texts
from orchestrator.cache import cache_folder, write_atomically
from orchestrator.engine.spec import TrialSpec
from orchestrator.study import Declaration

_COMPILED = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


@dataclass(frozen=True)
class UserFiles:
    files: Mapping[str, tuple[bytes, int]]
    """Content and mode, by absolute path."""

    @classmethod
    def pack(cls, paths: Iterable[str]) -> "UserFiles":
        """A compiled program is left out: it has to be installed on the worker."""
        read = {path: Path(path).read_bytes() for path in paths if Path(path).is_file()}
        scripts = {path: content for path, content in read.items() if not content.startswith(_COMPILED)}
        return cls({path: (content, Path(path).stat().st_mode & 0o777) for path, content in scripts.items()})

    def unpack(self) -> Path | None:
        """The folder that stands for `/`, or None where this machine has the same files in their places."""
        if all(
            Path(p).is_file() and Path(p).read_bytes() == content for p, (content, _) in self.files.items()
        ):
            return None
        root = (
            cache_folder()
            / "user-files"
            / hashlib.sha256(repr(sorted(self.files.items())).encode()).hexdigest()
        )
        for path, (content, mode) in self.files.items():
            write_atomically(root / path[1:], content)
            (root / path[1:]).chmod(mode)
        return root


def relocated(spec: TrialSpec, root: Path) -> TrialSpec:
    def moved(text: str) -> str:
        named = re.fullmatch(r"(--[\w-]+=)?/([^\0\n]{1,250})", text)
        return f"{named[1] or ''}{root / named[2]}" if named and (root / named[2]).exists() else text

    servers = Attachment.model_validate(
        with_texts(spec.attachment.model_dump(include={"servers"}), moved)
    ).servers
    return replace(
        spec,
        assistant=Declaration.model_validate(with_texts(spec.assistant.model_dump(), moved)),
        attachment=spec.attachment.model_copy(update={"servers": servers}),
    )
