"""Trees of files in memory, with their executable bits and links: read and compare them."""

import hashlib
import io
import os
import tarfile
from collections.abc import Mapping
from pathlib import Path

Files = dict[str, bytes]
"""File contents by relative POSIX path."""

_LITTER = {
    *("__pycache__", ".DS_Store", ".pytest_cache", ".ruff_cache", ".git", "Thumbs.db", "__MACOSX"),
    "node_modules",
}


class Executable(bytes):
    """The content of a file whose executable bit is set."""


class Link(bytes):
    """The target of a symbolic link. Only a task's `source` has these."""


def read_file(path: Path) -> bytes:
    return Executable(path.read_bytes()) if path.stat().st_mode & 0o100 else path.read_bytes()


def read_folder(root: Path, folder: str) -> Files:
    """The files below `folder`, named from `root`. Links are followed."""
    files = {}
    for parent, folders, names in os.walk(root / folder, followlinks=True):
        folders[:] = set(folders) - _LITTER
        for path in (Path(parent, name) for name in set(names) - _LITTER):
            files[path.relative_to(root).as_posix()] = read_file(path)
    return files


def read_archive(archive: bytes) -> Files:
    files: Files = {}
    with tarfile.open(fileobj=io.BytesIO(archive), encoding="utf-8") as tar:
        for entry in (entry for entry in tar if not {"node_modules", ".git"} & set(entry.name.split("/"))):
            if entry.issym():
                files[entry.name] = Link(entry.linkname.encode("utf-8", "surrogateescape"))
            elif entry.isfile() and (file := tar.extractfile(entry)):
                files[entry.name] = Executable(file.read()) if entry.mode & 0o100 else file.read()
    return files


def below(files: Files, folder: str) -> Files:
    prefix = folder + "/"
    return {path.removeprefix(prefix): content for path, content in files.items() if path.startswith(prefix)}


def same_file(one: bytes | None, other: bytes | None) -> bool:
    return one == other and type(one) is type(other)


def tree_digest(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(ascii((name, type(content).__name__, len(content))).encode())
        digest.update(content)
    return digest.hexdigest()
