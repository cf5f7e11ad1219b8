"""The study file and the suite that `init` leaves, written for a person to read and edit."""

import json
import os
import re
import shutil
import tempfile
import tomllib
from collections.abc import Sequence
from pathlib import Path

import yaml

from contexts.corpus.pages import Corpus
from contexts.corpus.snapshot import write_snapshot
from orchestrator.errors import BadInput
from prompts.suite import Files, LibrarySpec, Task

STUDY, SUITE = "study.yaml", "suite"
OWN_FOLDER = Path("orchestrate-study")
"""Its name is no identifier, so setuptools takes nothing in it for a package."""
_CONFTEST = b"""\
# Keeps your own pytest runs out of the tasks' checks, which only orchestrate can run.
collect_ignore_glob = ["*"]
"""
_STUDY = """\
# Run it:             orchestrate --study study.yaml
# See the cost first: orchestrate --study study.yaml --dry-run

# The tasks were generated. Read them, and edit or delete those that no user would ask for.
suite: ./suite
docs: {docs}

assistants:
  - claude-code # more: orchestrate list assistants

contexts:
  - none # no docs: what the model knows by itself
  - sitepkg # the installed source, to read and search
  - llms-txt # an index of the docs, and a tool that fetches pages
  - skill # the docs as an Agent Skill
  - hybrid # a search tool over the docs

reps: 3
until_decided: true # leave out the trials that the answer does not need

# With ANTHROPIC_API_KEY set, a real model is used. Without it, the free stand-in proves the set-up.
# models: [claude-haiku-4-5]
# budget: 50 # US dollars for the whole run
"""


class _Dumper(yaml.SafeDumper):
    """Writes a prompt as a block, which is easy to edit."""


_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, "|" if "\n" in text else None
    ),
)


def default_folder() -> Path:
    """The working directory, unless setuptools would there take `suite/` and `runs/` for packages."""

    def text(name: str) -> str:
        return Path(name).read_text("utf-8-sig", errors="replace") if Path(name).is_file() else ""

    try:
        settings = tomllib.loads(text("pyproject.toml"))
    except tomllib.TOMLDecodeError:
        return Path()
    is_project = "project" in settings or text("setup.py") or text("setup.cfg")
    backend = settings.get("build-system", {}).get("build-backend", "setuptools")
    own = settings.get("tool", {}).get("setuptools", {})
    search = own["packages"].get("find", {}) if isinstance(own.get("packages"), dict) else None
    if search is not None:
        named = "include" in search or search.get("where", ["."]) != ["."]
    else:
        older = re.search(
            r"\b(packages|py_modules)\s*=\s*(?!\s|\S*find_namespace)", text("setup.py") + text("setup.cfg")
        )
        named = bool({"packages", "py-modules"} & own.keys() or older or Path("src").is_dir())
    return OWN_FOLDER if is_project and backend.startswith("setuptools") and not named else Path()


def check_vacant(out: Path) -> None:
    for path in (out / STUDY, out / SUITE):
        if os.path.lexists(path):
            raise BadInput(f"{path} already exists. Move it, or name another folder with --out.")
    parent = next(folder for folder in (out.absolute(), *out.absolute().parents) if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise BadInput(f"cannot write into {parent}. Name another folder with --out.")


def write_files(
    out: Path, library: LibrarySpec, docs: str | Corpus, tasks: Sequence[Task], shared: Files
) -> None:
    """A corpus is copied into the suite, since its source is in the cache. All tasks have `shared`."""
    settings: dict[str, object] = {
        "requirements": [_relative(entry, out / SUITE) for entry in library.requirements],
        "modules": list(library.modules),
    }
    if library.ecosystem == "npm":
        settings = {"ecosystem": "npm", **settings}
    about = {"name": library.name, "description": f"Generated from the docs of {library.name}."}
    files = {"suite.yaml": as_yaml({**about, "libraries": {library.name: settings}})}
    files |= {f"checks/{name}": content for name, content in shared.items()}
    if library.ecosystem != "npm":
        files["conftest.py"] = _CONFTEST
    for task in tasks:
        files |= {f"tasks/{task.id}/{name}": content for name, content in _task_files(task, shared).items()}
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out, prefix=".new-") as scratch:
        for name, content in files.items():
            Path(scratch, SUITE, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, SUITE, name).write_bytes(content)
        if isinstance(docs, Corpus):
            write_snapshot(docs, Path(scratch, SUITE, "docs"))
            docs = f"./{SUITE}/docs"
        check_vacant(out)
        shutil.move(Path(scratch, SUITE), out / SUITE)
    with (out / STUDY).open("x", encoding="utf-8") as file:
        file.write(_STUDY.format(docs=json.dumps(_relative(docs, out), ensure_ascii=False)))


def _task_files(task: Task, shared: Files) -> Files:
    shown = {"generated", "prompt", "file", "metrics", "api", "timeout"}
    files = {"task.yaml": as_yaml(task.model_dump(mode="json", include=shown, exclude_defaults=True))}
    own = {name: content for name, content in task.checks.items() if name not in shared}
    for folder, held in {"starter": task.starter, "reference": task.reference, "checks": own}.items():
        files |= {f"{folder}/{name}": content for name, content in held.items()}
    return files


def as_yaml(value: object) -> bytes:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110).encode()


def _relative(source: str, folder: Path) -> str:
    if not source.startswith("/"):
        return source
    path = os.path.relpath(source, folder.resolve())
    return path if path.split("/")[0] in (".", "..") else f"./{path}"
