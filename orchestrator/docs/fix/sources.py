"""The user's source files behind a run's pages and contexts, and a private copy of them to try edits in."""

import os
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from contexts.corpus.pages import Page
from contexts.corpus.project import Project
from contexts.corpus.sites.built import built_folder
from contexts.corpus.snapshot import MANIFEST
from contexts.errors import ContextError
from contexts.library import Library
from orchestrator.cache import write_atomically
from orchestrator.docs.fix.edits import Edit, SourceFile, edited_files
from orchestrator.docs.own_files import OwnFiles
from orchestrator.ecosystems.python.local_project import clean_copy
from orchestrator.errors import BadInput
from orchestrator.planning.loading_docs import read_docs
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Study


class Sources:
    """Of one library. They are read as they are now, which may differ from what the run saw."""

    def __init__(self, run: RunFolder, key: str, library: Library, docs: str | None, scratch: Path) -> None:
        """`key` is the library's key in the suite, which may differ from its package's name."""
        self.key, self.library, self._scratch = key, library, scratch
        self._chosen = run.study.include, run.study.exclude
        self.origin = docs or run.meta.libraries[key].docs or ""
        path = Path(self.origin).resolve()
        is_source = path.is_dir() or (path.is_file() and path.suffix not in (".txt", ".xml"))
        self._docs = path if self.origin and is_source and not (path / MANIFEST).exists() else None
        if docs and not self._docs:
            raise BadInput(f"{docs} is not a folder of docs sources. Name the folder that you edit.")
        self._project = self._docs and Project.around(path if path.is_dir() else path.parent)
        self._own_files = OwnFiles(run, key, run.study.contexts, scratch / f"{key}-files")
        self._own = self._own_files.paths
        self._files: dict[Path, SourceFile] = {}
        self._changed: set[SourceFile] = set()

    @property
    def has_files(self) -> bool:
        return bool(self._docs or self._own)

    @property
    def own_names(self) -> list[str]:
        return list(self._own)

    @property
    def folders(self) -> list[Path]:
        return [
            *([self._project.root] if self._project else []),
            *(path.parent for path in self._own_files.named),
        ]

    @cached_property
    def pages(self) -> dict[str, Page]:
        """The pages of the docs, and the user's own files as pages."""
        return self._pages(self._docs, ())

    def pages_with(self, edits: Sequence[Edit]) -> dict[str, Page]:
        self._lay_out(edits)
        return self._pages(self._docs and self._copy_of(self._docs), edits)

    def _pages(self, docs: Path | None, edits: Sequence[Edit]) -> dict[str, Page]:
        own = {name: self._read(path).edited(edits).text for name, path in self._own.items()}
        pages = {name: Page(path=name, title=name, text=text, source=name) for name, text in own.items()}
        return (read_docs(str(docs), self.library, *self._chosen).by_path if docs else {}) | pages

    def file(self, name: str) -> SourceFile | None:
        """The file that a page's `source` or `origin` names. A docstring's is looked for in the project."""
        if name in self._own:
            return self._read(self._own[name])
        project = self._project
        for base in (project.docs, project.root / "src", project.root) if project else ():
            try:
                assert project
                project.read(base / name)
            except ContextError:
                continue
            return self._read((base / name).resolve())
        return None

    def shows_edits_of(self, name: str) -> bool:
        """False for a docstring, which pages take from the installed library."""
        return name in self._own or bool(self._project and (self._project.docs / name).is_file())

    def _read(self, path: Path) -> SourceFile:
        if path not in self._files:
            self._files[path] = SourceFile.read(path)
        return self._files[path]

    def study_with(self, study: Study, edits: Sequence[Edit]) -> Study:
        """The study on the edited copy. That holds until the next call."""
        self._lay_out(edits)
        docs = str(self._copy_of(self._docs)) if self._docs else study.docs
        return self._own_files.on_copies(study).model_copy(update={"docs": docs})

    def _lay_out(self, edits: Sequence[Edit]) -> None:
        edited = edited_files(edits)
        for file in self._changed | edited.keys():
            content = edited.get(file, file).content.encode(errors="surrogateescape")
            self._own_files.write(file.path, content)
            if self._project and file.path.is_relative_to(self._project.root):
                write_atomically(self._copy_of(file.path), content)
                if file.path.exists():  # it keeps its age, by which a built site fills its gaps or not
                    shutil.copystat(file.path, self._copy_of(file.path))
        self._changed = set(edited)

    def _copy_of(self, path: Path) -> Path:
        assert self._project
        return self._project_copy / path.relative_to(self._project.root)

    @cached_property
    def _project_copy(self) -> Path:
        assert self._project
        copy = clean_copy(self._project.root, self._scratch)
        if not (docs := copy / self._project.docs.relative_to(self._project.root)).exists():
            shutil.copytree(self._project.docs, docs)
        # A clean copy leaves out hidden folders and build output, on which the pages may depend.
        built = built_folder(self._project)
        for file in (*self._project.docs.glob(".v*press/config*"), *(built.rglob("*.html") if built else ())):
            if file.is_file():
                (target := copy / file.relative_to(self._project.root)).parent.mkdir(
                    parents=True, exist_ok=True
                )
                shutil.copy2(file, target)
        return copy


def patch_root(folders: Sequence[Path]) -> Path:
    """Where `git apply` is to be run: the top of the repository that holds all of them, if there is one."""
    common = Path(os.path.commonpath(folders))
    return next((folder for folder in (common, *common.parents) if (folder / ".git").exists()), common)
