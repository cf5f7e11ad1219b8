"""`Converted`: the suite that an import has made so far, and what it could not carry over."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from contexts.naming import slug
from orchestrator.errors import BadInput
from prompts.saving import as_yaml

ANSWER = "If your answer is not a file, write it to `answer.md`."


@dataclass
class Converted:
    format: str
    library: str = ""
    """The package that the tasks seem to be about, with `npm:` or `pypi:` before it. A skill has none."""
    subject: str = "skill"
    """What reports call a skill's tasks, in place of a library."""
    tasks: list[str] = field(default_factory=list)
    files: dict[str, bytes | Path] = field(default_factory=dict)
    """By path in the suite: the content, or a file to copy."""
    notes: list[str] = field(default_factory=list)

    def add_task(self, name: str, settings: Mapping[str, object], files: Mapping[str, bytes | Path]) -> None:
        """`name` is made into a task id that no other task has."""
        task = stem = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:100] or "task"
        number = 1
        while task in self.tasks:
            number += 1
            task = f"{stem}-{number}"
        self.tasks.append(task)
        own = {"task.yaml": as_yaml(dict(settings)), **files}
        self.files |= {f"tasks/{task}/{path}": content for path, content in own.items()}

    def add_skills(self, folders: Sequence[Path], *, triggers_only: bool = False) -> None:
        """Copy the skills without their evals, and write a study with and without them."""
        skills = []
        for folder in (folder for folder in folders if (folder / "SKILL.md").is_file()):
            place = "skill" if len(folders) == 1 else f"skills/{folder.name}"
            own = self.files_in(folder, ("evals", "evals.json"), folder)
            self.files |= {f"{place}/{name}": path for name, path in own.items()}
            self.subject = slug(folder.name, 60) if len(folders) == 1 else "skills"
            skills.append({"kind": "skill", "path": f"./{place}"})
        context = (
            skills[:1] if len(skills) == 1 else [{"name": "skills", "kind": "combination", "of": skills}]
        )
        study: dict[str, object] = {"suite": ".", "assistants": ["claude-code"]}
        if triggers_only:
            # A skill is loaded at the start, and the rest of the work would only cost money.
            study |= {"contexts": context, "reps": 3, "max_turns": 3}
        else:
            study |= {"contexts": ["none", *context], "pass_on": ["behaviour", "judge"]}
        if skills:
            self.files["study.yaml"] = as_yaml(study)

    def files_in(self, folder: Path, left_out: Collection[str], root: Path) -> dict[str, Path]:
        """By relative path. A link is followed only to a file within `root`."""
        found = {}
        for parent, folders, names in os.walk(folder):
            folders[:] = sorted(set(folders) - {".git", "node_modules", *left_out})
            links = [name for name in folders if Path(parent, name).is_symlink()]
            for path in (Path(parent, name) for name in sorted({*names, *links} - {".git", *left_out})):
                if path.is_file() and path.resolve().is_relative_to(root.resolve()):
                    found[path.relative_to(folder).as_posix()] = path
                else:
                    self.notes.append(f"{path} is left out: it is not a file within {root}.")
        return found


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8. Save it as UTF-8.") from None
