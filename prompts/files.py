"""Trees of files in memory, with their executable bits and links: read, write and compare them."""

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


def path_in(folder: Path, name: str) -> Path:
    """Return a file's path. Names are UTF-8 whatever the locale, and other bytes survive as surrogates."""
    return folder / os.fsdecode(name.encode("utf-8", "surrogateescape"))


def save_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files below `folder`. Links that are there already would be followed."""
    # Links come last, so that no file is written through one.
    for name, content in sorted(files.items(), key=lambda file: isinstance(file[1], Link)):
        if leads_out(name):
            raise ValueError(f"{name} would lie outside {folder}")
        path = path_in(folder, name)
        if isinstance(content, Link) and (
            path.exists() or not path.resolve().is_relative_to(folder.resolve())
        ):
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Link):
            path.symlink_to(os.fsdecode(content))
        else:
            path.write_bytes(content)
        if isinstance(content, Executable):
            path.chmod(0o755)


def leads_out(name: str) -> bool:
    return name.startswith("/") or ".." in name.split("/")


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
