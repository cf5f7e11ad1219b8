"""Read a library as it is installed, and write its renamed copy as wheels."""

import base64
import csv
import hashlib
import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import Distribution, distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from contexts.library import Library
from orchestrator.disguise.code import PYTHON_FILES, renamed_file
from orchestrator.disguise.text import renamed_paths, renamed_text, renamed_words
from orchestrator.ecosystems.python.project import NOT_THE_LIBRARY
from orchestrator.store.renaming import Renaming
from prompts.files import Files, read_file

_WHEEL = "Wheel-Version: 1.0\nGenerator: orchestrate\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@dataclass(frozen=True)
class Installed:
    library: Library

    @cached_property
    def _all(self) -> dict[str, Distribution]:
        found = distributions(path=[str(self.library.site_packages)])
        return {canonicalize_name(one.name): one for one in found}

    @cached_property
    def _owners(self) -> set[str]:
        tops = {module.partition(".")[0] for module in self.library.modules}
        holding = {name for name, one in self._all.items() if tops & set(map(_top, _paths(one)))}
        return holding | {canonicalize_name(self.library.name)}

    @cached_property
    def copied(self) -> dict[str, Files]:
        """The files of the library's distributions and of those that depend on them, by distribution."""
        names = set(self._owners)
        while more := {name for name, one in self._all.items() if names & set(_needs(one))} - names:
            names |= more
        root = self.library.site_packages
        return {
            name: {
                path: read_file(root / path) for path in _paths(self._all[name]) if (root / path).is_file()
            }
            for name in sorted(names)
        }

    @cached_property
    def tops(self) -> list[str]:
        """The library's top-level import names, the main one first."""
        paths = (path for name in sorted(self._owners) for path in self.copied[name])
        own = {_top(path) for path in paths if path.endswith(".py")} - NOT_THE_LIBRARY
        named = [module.partition(".")[0] for module in self.library.modules]
        return list(dict.fromkeys([*named, *sorted(filter(str.isidentifier, own))]))

    @cached_property
    def files(self) -> Files:
        """Those of the library's own modules."""
        return {p: files[p] for files in self.copied.values() for p in files if _top(p) in self.tops}

    def other_code(self) -> Iterator[Path]:
        """The other packages' source files and extension modules, and the library's own compiled code."""
        for name, one in self._all.items():
            for path in _paths(one):
                is_source = path.endswith(PYTHON_FILES) and name not in self.copied
                if is_source or re.search(r"\.(cpython-[^/]*|abi3)\.so$", path):
                    yield self.library.site_packages / path

    def wheels(self, renaming: Renaming) -> Files:
        """By file name. They require nothing, so that installing them cannot bring the real library back."""
        return dict(self._wheel(name, files, renaming) for name, files in self.copied.items())

    def _wheel(self, real: str, files: Files, renaming: Renaming) -> tuple[str, bytes]:
        installed, name = self._all[real], self._new_name(real, renaming)
        stem = f"{name.replace('-', '_')}-{installed.version}"
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {installed.version}\n"
        info = {"METADATA": metadata, "WHEEL": _WHEEL}
        if entry_points := installed.read_text("entry_points.txt"):
            lines = renamed_paths(entry_points, renaming).splitlines()
            info["entry_points.txt"] = "\n".join(renamed_text(f"`{one}`", renaming)[1:-1] for one in lines)
        contents = {f"{stem}.dist-info/{path}": text.encode() for path, text in info.items()}
        for path, content in files.items():
            top, package = _top(path), ".".join(path.split("/")[:-1]) if path in self.files else None
            new_path = renaming.modules.get(top, top) + renamed_words(path.removeprefix(top), renaming)
            contents[new_path] = renamed_file(path, content, renaming, package)
        return f"{stem}-py3-none-any.whl", _zipped(contents, f"{stem}.dist-info/RECORD")

    def _new_name(self, real: str, renaming: Renaming) -> str:
        return real.replace(canonicalize_name(self.library.name), renaming.new_name)


def _paths(installed: Distribution) -> Iterator[str]:
    for file in installed.files or ():
        if not re.search(r"^\.\./|\.pyc$|^[^/]*\.dist-info/", path := file.as_posix()):
            yield path


def _top(path: str) -> str:
    return path.partition("/")[0].partition(".")[0]


def _needs(installed: Distribution) -> Iterator[str]:
    for needed in map(Requirement, installed.requires or ()):
        if "extra" not in str(needed.marker):
            yield canonicalize_name(needed.name)


def _zipped(contents: Mapping[str, bytes], record_path: str) -> bytes:
    """The same contents give the same bytes."""
    record, archive = io.StringIO(), io.BytesIO()
    for path, content in sorted(contents.items()):
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        csv.writer(record).writerow([path, f"sha256={digest}", len(content)])
    csv.writer(record).writerow([record_path, "", ""])
    with zipfile.ZipFile(archive, "w") as wheel:
        for path, content in sorted({**contents, record_path: record.getvalue().encode()}.items()):
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100644 if type(content) is bytes else 0o100755) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
