"""Read files for a docs folder, refusing those outside its project or likely to hold secrets."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from contexts.corpus.documents import read_file
from contexts.corpus.lines import Line, source_lines
from contexts.errors import ContextError, NotAPage

_ROOT_MARKERS = (".git", "pyproject.toml", "setup.py"), ("mkdocs.yml", "mkdocs.yaml", "package.json")
_SECRET_NAME = re.compile(
    r"\.(?!github$|well-known$).*|.*\.(env|pem|key|p12|pfx|tfvars|tfstate)|id_(rsa|dsa|ecdsa|ed25519)"
    r"|(.*[_.-])?(secrets?|credentials?|tokens?|api[_-]?keys?)(\.(json|ya?ml|toml|ini|cfg|txt))?",
    re.I,
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----\s+[\w+/]{40}")


@dataclass(frozen=True)
class Project:
    docs: Path
    root: Path
    named_folders: tuple[Path, ...] = ()
    """Where the site's settings say that included files are."""

    @classmethod
    def around(cls, docs: Path) -> "Project":
        """The nearest folder that looks like a project's root, or else the docs folder alone."""
        folders = [folder for folder in (docs, *docs.parents[:4]) if not Path.home().is_relative_to(folder)]
        marked = (f for names in _ROOT_MARKERS for f in folders if any((f / n).exists() for n in names))
        return cls(docs, next(marked, docs))

    @property
    def folders(self) -> list[Path]:
        """The docs folder, and each above it up to the project's root."""
        return [one for one in (self.docs, *self.docs.parents) if one.is_relative_to(self.root)]

    def name_of(self, file: Path) -> str:
        return Path(os.path.relpath(file, self.docs)).as_posix()

    def read(self, file: Path) -> str:
        """The file's text, which will reach a model and the run folder. Raises ContextError if refused."""
        try:
            real = Path(os.path.realpath(file))
        except ValueError as error:
            raise ContextError("not a file name") from error
        if not real.is_relative_to(self.root):
            raise NotAPage("outside the project")
        inside = real.relative_to(self.docs if real.is_relative_to(self.docs) else self.root)
        if any(part[0] == "." and _SECRET_NAME.fullmatch(part) for part in inside.parts):
            raise NotAPage("a hidden file, which may hold secrets")
        if _SECRET_NAME.fullmatch(real.name) or _PRIVATE_KEY.search(text := read_file(real).text):
            raise NotAPage("it may hold secrets")
        return text

    def included(self, target: str, by: Line) -> list[Line]:
        """Each tool has its own rule for what a path is relative to, so look from the page outwards."""
        page = self.docs / by.file
        bases = [page.parent, *self.folders, self.root / "src", *self.named_folders]
        relative = re.sub(r"^(@\w*|~|<rootDir>)?/", "", target)
        files = [Path(os.path.normpath(base / relative)) for base in bases[relative != target :]]
        others = (file for file in files if file != page and os.path.isfile(file))  # noqa: PTH113
        file = next(others, files[0])
        return source_lines(self.read(file).removesuffix("\n"), self.name_of(file))
