"""Save a corpus as a folder of Markdown files with a manifest, and load it again."""

import hashlib
import json
import tempfile
from pathlib import Path

from contexts.corpus import limits
from contexts.corpus.lines import source_lines
from contexts.corpus.markup.markdown import page_of
from contexts.corpus.pages import Corpus, Page
from contexts.corpus.project import Project
from contexts.errors import ContextError

MANIFEST = "orchestrate-snapshot.json"
_FORMAT = 1


def check_vacant(folder: Path) -> None:
    try:
        occupied = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
    except OSError as error:
        raise ContextError(f"cannot write {folder}: {error.strerror}. Name another folder.") from error
    if occupied:
        raise ContextError(f"{folder} already exists, and is not an empty folder. Name a new one.")


def write_snapshot(corpus: Corpus, folder: Path) -> None:
    """The folder gets all of the snapshot or none of it."""
    check_vacant(folder)
    pages = [{**page.model_dump(exclude={"text"}), "sha256": _digest(page.text)} for page in corpus.pages]
    manifest = {"format_version": _FORMAT, **corpus.model_dump(exclude={"pages"}), "pages": pages}
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            dir=folder if folder.exists() else folder.parent, prefix="."
        ) as scratch:
            draft = Path(scratch, "snapshot")
            for page in corpus.pages:
                (draft / page.path).parent.mkdir(parents=True, exist_ok=True)
                (draft / page.path).write_bytes(page.text.encode())
            (draft / MANIFEST).write_text(json.dumps(manifest) + "\n")
            if folder.exists():
                for entry in draft.iterdir():
                    entry.rename(folder / entry.name)
            else:
                draft.rename(folder)
    except OSError as error:
        raise ContextError(f"cannot write {folder}: {error.strerror}. Name another folder.") from error


def read_snapshot(folder: Path) -> Corpus:
    """Pages may have been edited, added or removed since. Such a page's source is its file in the folder."""
    project = Project(folder, folder)
    names = [file.relative_to(folder).as_posix() for file in sorted(folder.rglob("*.md"))]
    limits.check_size(str(folder), pages=len(names))
    name = MANIFEST
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format_version"] != _FORMAT:
            raise ContextError("it is from a newer orchestrate")
        known = {entry["path"]: entry for entry in manifest["pages"]}
        order = {path: position for position, path in enumerate(known)}
        pages = []
        for name in sorted(names, key=lambda path: order.get(path, len(order))):
            if name.startswith(".") or "/." in name or not (text := project.read(folder / name)).strip():
                continue
            page = (
                Page(**known[name], text=text)
                if name in known
                else page_of(source_lines(text, name), name, name)
            )
            edited = name in known and known[name]["sha256"] != _digest(text)
            pages.append(page.model_copy(update={"source": name, "origins": ()}) if edited else page)
        return Corpus(**{**manifest, "pages": pages, "build": ""})
    except (OSError, ValueError, KeyError, TypeError, ContextError) as error:
        reason = error if isinstance(error, ContextError) else "it is damaged"
        raise ContextError(f"cannot read {folder / name}: {reason}. Take the snapshot again.") from error


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
