"""`OwnFiles`: the user's files that contexts hand over, such as a skill, with private copies to change."""

import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from contexts.json_values import with_texts
from contexts.own_files import own_paths
from orchestrator.cache import write_atomically
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Declaration, Study


class OwnFiles:
    def __init__(self, run: RunFolder, library: str, contexts: Sequence[Declaration], scratch: Path) -> None:
        self._scratch = scratch
        self.paths: dict[str, Path] = {}
        """By the name that the run has for each."""
        self.named: set[Path] = set()
        """The files and folders that the contexts' options name."""
        for context in contexts:
            given = run.attachment(context.name, library)
            names = [run.with_real_names(file.name) for file in given.own_files] if given else []
            for named in own_paths(context.options):
                for name in names:
                    its_own = named.is_file() or name.partition("/")[0] == named.name
                    if its_own and (named.parent / name).is_file():
                        self.paths[name] = named.parent / name
                        self.named.add(named)

    def write(self, path: Path, content: bytes) -> None:
        """Change the copies of a file, if it has any."""
        for named, copy in self._copies.items():
            if path.is_relative_to(named.parent if named.is_file() else named):
                write_atomically(own := copy.parent / path.relative_to(named.parent), content)
                shutil.copymode(path, own)

    def on_copies(self, study: Study) -> Study:
        """Return the study with contexts that name the copies."""
        moved = (with_texts(entry.model_dump(), self._moved) for entry in study.contexts)
        return study.model_copy(update={"contexts": tuple(map(Declaration.model_validate, moved))})

    def _moved(self, text: str) -> str:
        named = next(iter(own_paths(text)), None)
        return str(self._copies[named]) if named in self.named else text

    @cached_property
    def _copies(self) -> dict[Path, Path]:
        copies = {}
        for number, named in enumerate(sorted(self.named)):
            copy = copies[named] = self._scratch / str(number) / named.name
            copy.parent.mkdir(parents=True)
            if named.is_dir():
                shutil.copytree(
                    named, copy, ignore=shutil.ignore_patterns(".*"), ignore_dangling_symlinks=True
                )
            else:
                # An instruction file goes with those that it imports.
                for name in (name for name in self.paths if (named.parent / name).is_file()):
                    (copy.parent / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(named.parent / name, copy.parent / name)
        return copies
