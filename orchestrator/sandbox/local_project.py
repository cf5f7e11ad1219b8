"""A library that is installed from the user's own folder."""

import hashlib
import os
import re
import shutil
import tempfile
from pathlib import Path

from orchestrator.errors import BadInput

_NOT_SOURCE = {"__pycache__", "node_modules", "build", "dist", "runs", "venv"}
_OUR_FILES = ("*/suite.yaml", "*/*/study.yaml", "*/llms.txt.diff")


def project_digest(project: Path) -> str:
    if project.is_file():
        return hashlib.sha256(project.read_bytes()).hexdigest()
    if not project.is_dir():
        raise BadInput(f"the project {project} does not exist. Correct its path in suite.yaml.")
    digest = hashlib.sha256()
    for parent, folders, names in os.walk(project):
        if "suite.yaml" in names and Path(parent) != project:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if name not in _NOT_SOURCE and not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names)):
            if path.suffix in (".py", ".pyi", ".pyx", ".toml", ".cfg", ".c", ".cpp", ".h", ".rs"):
                digest.update(os.fsencode(path.relative_to(project)) + b"\0" + path.read_bytes() + b"\0")
    return digest.hexdigest()


def without_our_folders(project: Path, scratch: Path) -> Path:
    """Left to find a project's packages by itself, setuptools takes `suite/` and `runs/` for two more."""
    ours = {path.relative_to(project).parts[0] for pattern in _OUR_FILES for path in project.glob(pattern)}
    settings = project / "pyproject.toml"
    other_backend = settings.is_file() and re.search(
        rb"build-backend\W+(?!setuptools)\w", settings.read_bytes()
    )
    if not ours or other_backend:
        return project
    copy = Path(tempfile.mkdtemp(dir=scratch)).resolve() / project.name

    def left_out(folder: str, names: list[str]) -> list[str]:
        at_top = {*ours, ".git", ".venv", ".tox", "build", "venv"} if Path(folder) == project else set()
        return [name for name in names if name in at_top or name == "node_modules"]

    shutil.copytree(project, copy, symlinks=True, ignore=left_out)
    if (project / ".git").exists():
        (copy / ".git").symlink_to(project / ".git")  # a version may come from its tags
    return copy
