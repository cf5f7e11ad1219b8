"""Hash and copy the user's local project, so that it can be installed as the library under test.

It is built from a copy. In place, a build leaves files behind, keeps modules that were deleted, and can
take a suite's solutions or a run's trials for packages of the library.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from orchestrator.errors import BadInput

_MADE_BY_TOOLS = ("__pycache__", "node_modules")
_MADE_BY_BUILDS = ("build", "dist", "target")
FIX_MARK = ".docs-fix"
# One of these marks a folder as a suite, a run, the output of a search for edits, or an environment.
_MARKS = (
    "suite.yaml",
    "inputs/plan.jsonl",
    "indexes/round-0-llms-txt.txt",
    FIX_MARK,
    "pyvenv.cfg",
)
_LARGEST_READ = 5 * 2**20


def project_digest(project: Path) -> str:
    """A hash of every file that could affect the project's build."""
    if not project.exists():
        raise BadInput(f"the project {project} does not exist. Correct its path in suite.yaml.")
    digest = hashlib.sha256()
    for path in _sources(project) if project.is_dir() else [project]:
        name, status = path.relative_to(project), path.stat()
        if name.parts[:1] not in (("docs",), ("study.yaml",)) or path.suffix == ".py":
            content = path.read_bytes() if status.st_size <= _LARGEST_READ else b"%d" % status.st_mtime_ns
            digest.update(os.fsencode(name) + b"\0" + content + b"\0")
    return digest.hexdigest()


def clean_copy(project: Path, scratch: Path) -> Path:
    if project.is_file():
        return project
    # A build may read the repository's tags, or a file above the project, so those are linked to.
    top = next((folder for folder in (project, *project.parents) if (folder / ".git").exists()), project)
    mirror = Path(tempfile.mkdtemp(dir=scratch)).resolve() / top.name
    copy = mirror / project.relative_to(top)
    copy.mkdir(parents=True)
    for path in _sources(project):
        (copy / path.relative_to(project)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, copy / path.relative_to(project))
    above = [entry for folder in project.parents if folder.is_relative_to(top) for entry in folder.iterdir()]
    for entry in (*above, top / ".git"):
        if entry.exists() and not os.path.lexists(link := mirror / entry.relative_to(top)):
            link.symlink_to(entry)
    return copy


def _sources(project: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(project, followlinks=True):
        folders[:] = sorted(name for name in folders if _is_source(Path(parent, name), project))
        paths = (Path(parent, name) for name in sorted(names) if name != ".git")
        yield from (path for path in paths if path.is_file() and os.access(path, os.R_OK))


def _is_source(folder: Path, project: Path) -> bool:
    name = folder.name
    if name.startswith(".") or name in _MADE_BY_TOOLS or name.endswith(".egg-info"):
        return False
    if folder.is_symlink() and folder.parent.resolve().is_relative_to(folder.resolve()):
        return False
    if (folder / "__init__.py").exists():
        return True
    built = folder.parent == project and name in _MADE_BY_BUILDS
    return not built and not any((folder / mark).exists() for mark in _MARKS)
