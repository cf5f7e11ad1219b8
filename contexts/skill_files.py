"""Build an Agent Skill's files, or read and validate a skill from the user's folder."""

import re
from collections.abc import Mapping
from pathlib import Path

import yaml

from contexts.attachment import Skill
from contexts.errors import ContextError

_MOST_BYTES = 50 * 2**20


def write_skill(name: str, description: str, body: str, files: Mapping[str, str]) -> Skill:
    front = yaml.safe_dump({"name": name, "description": description}, sort_keys=False, width=2000)
    return Skill(
        name=name, description=description, files={"SKILL.md": f"---\n{front}---\n\n{body}", **files}
    )


def read_skill(path: Path) -> tuple[Skill, list[str]]:
    """The skill in a folder, and notes on what was left out of it."""
    folder = path.parent if path.name == "SKILL.md" else path
    if not (folder / "SKILL.md").is_file():
        raise ContextError(f"{folder} is not a skill: it has no SKILL.md. Name the folder that holds one.")
    paths = [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and not any(part.startswith((".", "__pycache__")) for part in file.relative_to(folder).parts)
    ]
    if sum(file.stat().st_size for file in paths) > _MOST_BYTES:
        raise ContextError(f"the skill {folder} is larger than 50 MB. Give it a folder of its own.")
    files, left_out = {}, []
    for file in paths:
        try:
            files[file.relative_to(folder).as_posix()] = file.read_text("utf-8-sig")
        except (UnicodeDecodeError, OSError):
            left_out.append(file.relative_to(folder).as_posix())
    name, description = _front_matter(files.get("SKILL.md", ""), folder)
    notes = [f"The skill {name} goes without its files that are not UTF-8 text: {', '.join(left_out)}."]
    return Skill(name=name, description=description, files=files), notes if left_out else []


def _front_matter(text: str, folder: Path) -> tuple[str, str]:
    found = re.match(r"\s*---[ \t]*\n(.*?)\n---", text, re.S)
    try:
        front = yaml.safe_load(found[1]) if found else None
    except yaml.YAMLError:
        front = None
    if not isinstance(front, dict) or not isinstance(front.get("description"), str):
        raise ContextError(
            f"{folder / 'SKILL.md'} must be UTF-8, and start with YAML between `---` lines that has a name "
            "and a description. Put the description in quotes if it holds a colon."
        )
    name = str(front.get("name") or folder.name)
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,63}", name):
        raise ContextError(f'{folder / "SKILL.md"}: the name "{name}" may hold only a-z, 0-9 and hyphens.')
    return name, front["description"]
