"""Build an Agent Skill's files, or read a skill from the user's folder as Claude Code would."""

import base64
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import yaml

from contexts.attachment import Skill
from contexts.errors import ContextError
from contexts.naming import slug

_MOST_BYTES = 50 * 2**20
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)", re.S)
_UNQUOTED = re.compile(r"^([\w-]+): +(?![\"']|\[[^][]*\]$)(.*(?:[][{}*&#!|>%@`]|: ).*)$", re.M)
_KEEPS_IT_UNLISTED = re.compile(r"^(disable-model-invocation|paths):.*\n?(?:[ \t-].*\n?)*", re.M)
_ANSWER_KEYS = ("evals", "evals.json")
_SUITE_OR_RUN = ("suite.yaml", "inputs/plan.jsonl")


def write_skill(name: str, description: str, body: str, files: Mapping[str, str]) -> Skill:
    front = yaml.safe_dump({"name": name, "description": description}, sort_keys=False, width=2000)
    return Skill(
        name=name, description=description, files={"SKILL.md": f"---\n{front}---\n\n{body}", **files}
    )


def read_skill(path: Path) -> tuple[Skill, list[str]]:
    """Return the skill in a folder, and notes on how it differs from the folder."""
    folder = path.parent if path.name == "SKILL.md" else path
    if not (folder / "SKILL.md").is_file():
        raise ContextError(f"{folder} is not a skill: it has no SKILL.md. Name the folder that holds one.")
    paths = {file.relative_to(folder).as_posix(): file for file in sorted(_files_in(folder))}
    if sum(file.stat().st_size for file in paths.values()) > _MOST_BYTES:
        raise ContextError(f"the skill {folder} is larger than 50 MB. Give it a folder of its own.")
    files, binary = {}, {}
    for name, file in paths.items():
        try:
            files[name] = file.read_text("utf-8-sig", errors="replace" if name == "SKILL.md" else "strict")
        except UnicodeDecodeError:
            binary[name] = base64.b64encode(file.read_bytes()).decode()
        except OSError as error:
            raise ContextError(f"cannot read {file}: {error.strerror}. Fix that, or remove it.") from None
    if "\0" in files["SKILL.md"] or not files["SKILL.md"].strip():
        raise ContextError(f"{folder / 'SKILL.md'} is empty or not UTF-8. Save the skill there as UTF-8.")
    name, description = _name_and_description(files["SKILL.md"], folder)
    files["SKILL.md"], keys = _listed(files["SKILL.md"])
    executable = tuple(name for name, file in paths.items() if file.stat().st_mode & 0o100)
    notes = [f"The skill {name} goes without `{key}`, so that the assistant can load it." for key in keys]
    return Skill(name=name, description=description, files=files, binary=binary, executable=executable), notes


def _files_in(folder: Path) -> Iterator[Path]:
    """Yield the skill's files, without hidden ones and without anything that holds a task's answer."""
    for parent, folders, names in os.walk(folder, followlinks=True):
        here = Path(parent)
        left_out = ("__pycache__", *(_ANSWER_KEYS if here == folder else ()))
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and name not in left_out
            if not any((here / name / mark).exists() for mark in _SUITE_OR_RUN)
            if not here.resolve().is_relative_to((here / name).resolve())  # a link to a folder above
        ]
        kept = (here / name for name in names if not name.startswith(".") and name not in left_out)
        yield from filter(Path.is_file, kept)


def _name_and_description(text: str, folder: Path) -> tuple[str, str]:
    """Read them from the front matter. The defaults are the folder's name and the body's first line."""
    found, front = _FRONT_MATTER.match(text), {}
    if found:
        quoted = _UNQUOTED.sub(lambda line: f"{line[1]}: {json.dumps(line[2])}", found[1])
        for attempt in (found[1], quoted):
            with suppress(yaml.YAMLError):
                front = loaded if isinstance(loaded := yaml.safe_load(attempt), dict) else {}
                break
    name, description = str(front.get("name") or ""), front.get("description")
    if not isinstance(description, str) or not description.strip():
        description = text[found.end() if found else 0 :].strip().partition("\n")[0].lstrip("# ")
    return name if re.fullmatch(r"[a-z0-9][a-z0-9-]{0,63}", name) else slug(folder.name, 64), description


def _listed(text: str) -> tuple[str, list[str]]:
    """Remove the keys that hide a skill from the model until a person calls it. Return them too."""
    if not (found := _FRONT_MATTER.match(text)):
        return text, []
    hiding = [key for key in _KEEPS_IT_UNLISTED.finditer(found[1]) if not re.search(r": +false\b", key[0])]
    for key in hiding:
        text = text.replace(key[0].rstrip("\n") + "\n", "", 1)
    return text, [key[1] for key in hiding]
