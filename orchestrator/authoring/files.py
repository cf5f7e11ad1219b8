"""Write what `init` leaves for a person to read and edit: the study, the suite, the topics and the skill."""

import json
import os
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from contexts.corpus.pages import Corpus
from contexts.corpus.snapshot import write_snapshot
from contexts.library import Library
from orchestrator.authoring.topics import Topic, as_markdown
from orchestrator.cache import write_atomically
from orchestrator.errors import BadInput
from orchestrator.output import write_new
from orchestrator.planning.loading_suite import load_suite
from orchestrator.planning.plan import Plan
from prompts.saving import as_yaml
from prompts.suite import LibrarySpec, Task

STUDY, SUITE, TOPICS = "study.yaml", "suite", "topics.md"
BRIEF = Path(__file__).with_name("SKILL.md")
SKILL = Path(".claude/skills/write-tasks/SKILL.md")
OWN_FOLDER = Path("orchestrate-study")
"""Its name is no identifier, so setuptools takes nothing in it for a package."""
_CONFTEST = b"""\
# Keeps your own pytest runs out of the tasks' checks, which only orchestrate can run.
collect_ignore_glob = ["*"]
"""
_STUDY = """\
# Run it:             orchestrate --study study.yaml
# See the cost first: orchestrate --study study.yaml --dry-run

# Read the tasks, and edit or delete those that no user would ask for.
suite: ./suite
docs: {docs}

# For more: orchestrate list assistants
{who}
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


def write_study(
    out: Path, library: LibrarySpec, source: str | None, corpus: Corpus, author: Plan | None
) -> None:
    """Write study.yaml, and a suite with no tasks. Docs that are not a local folder are copied into it."""
    is_local = bool(source and Path(source).is_dir())
    settings: dict[str, object] = {
        "ecosystem": library.ecosystem,
        "requirements": [_relative(entry, out / SUITE) for entry in library.requirements],
        "modules": list(library.modules),
        "docs": _relative(str(source), out / SUITE) if is_local else "./docs",
    }
    suite = as_yaml({"name": library.name, "libraries": {library.name: settings}})
    check_vacant(out)
    write_new(out / SUITE, [("suite.yaml", suite), ("conftest.py", _CONFTEST)])
    if not is_local:
        write_snapshot(corpus, out / SUITE / "docs")
    docs = json.dumps(_relative(source or f"./{SUITE}/docs", out), ensure_ascii=False)
    who: dict[str, object] = {"assistants": ["claude-code"]}
    if author:
        [declared] = author.study.assistants
        who = {"assistants": [declared.model_dump()]}
        who |= {} if "model" in declared.options else {"models": list(author.models)}
        who |= {"base_url": author.study.base_url} if author.study.base_url else {}
    write_new(out, [(STUDY, _STUDY.format(docs=docs, who=as_yaml(who).decode()).encode())])


def write_topics(out: Path, library: Library, since: str | None, topics: Sequence[Topic]) -> None:
    """Write the topics, and the skill with which a person's own assistant writes tasks on them."""
    docs = _relative(library_in(out, library.name).docs or "", out / SUITE)
    heading = (
        f"For {library.name} {library.version}{f', where new means since {since}' if since else ''}. "
        f"The docs are in `{docs}`, seen from this folder. Where this file was written, the library is "
        f"installed in `{library.site_packages}`, and `{library.python}` runs it."
    )
    write_atomically(out / SUITE / TOPICS, as_markdown(heading, topics).encode(errors="replace"))
    if not (out / SKILL).exists():
        write_atomically(out / SKILL, BRIEF.read_bytes())


def library_in(out: Path, name: str) -> LibrarySpec:
    """Return the library of the suite that an earlier `init` wrote."""
    libraries = load_suite((out / SUITE).absolute(), may_be_empty=True).libraries
    if name not in libraries:
        raise BadInput(f"{out / SUITE} already exists, for another library. Name another folder with --out.")
    return libraries[name]


def tasks_in(suite: Path) -> list[Task]:
    return list(load_suite(suite.absolute(), may_be_empty=True).tasks.values())


def _relative(source: str, folder: Path) -> str:
    if not source.startswith("/"):
        return source
    path = os.path.relpath(source, folder.resolve())
    return path if path.split("/")[0] in (".", "..") else f"./{path}"
