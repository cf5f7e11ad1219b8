"""Convert Vercel's agent-eval folders: `PROMPT.md`, a hidden `EVAL.ts`, and a project to start from."""

import json
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any

from contexts.corpus.examples.javascript import imports, package_of
from orchestrator.authoring.importing.converted import Converted, read_text
from orchestrator.ecosystems.npm.lock import read_manifest

_PROMPT, _GRADERS = "PROMPT.md", ("EVAL.ts", "EVAL.tsx")
# agent-eval does not hand these to the assistant either.
_NOT_STARTER = (_PROMPT, *_GRADERS, ".next", "build", "dist", ".DS_Store")
_SECONDS = 600


def eval_folders(path: Path) -> list[Path]:
    """`path` is a project with `evals/`, that folder, or one eval."""
    found = []
    is_project = (path / "evals").is_dir() and not (path / _PROMPT).exists()
    for parent, folders, names in os.walk(path / "evals" if is_project else path):
        folders[:] = sorted(name for name in folders if name != "node_modules" and name[0] != ".")
        if _PROMPT in names:
            found.append(Path(parent))
            folders.clear()
    return found


def convert(path: Path, folders: list[Path]) -> Converted:
    converted = Converted("agent-eval")
    evals = next(
        (one for one in (path / "evals", path, *path.parents) if one.name == "evals" and one.is_dir()), path
    )
    scripts = _required_scripts(evals.parent / "experiments", converted)
    votes = Counter[str]()
    for folder in folders:
        name = folder.relative_to(evals).as_posix() if evals in folder.parents else folder.name
        grader = next((folder / one for one in _GRADERS if (folder / one).is_file()), None)
        prompt = read_text(folder / _PROMPT).strip()
        if reason := _why_not(prompt, grader, folder):
            converted.notes.append(f"{name} is left out: {reason}.")
            continue
        assert grader
        project = read_manifest((folder / "package.json").read_bytes(), str(folder / "package.json"))
        commands = [f"npm run {script}" for script in scripts if script in (project.get("scripts") or {})]
        starter = converted.files_in(folder, _NOT_STARTER, evals.parent)
        converted.add_task(
            name,
            {"prompt": prompt + "\n", "metrics": ["behaviour"], "timeout": _SECONDS}
            | ({"commands": commands} if commands else {}),
            {f"starter/{file}": source for file, source in starter.items()}
            # The grader keeps its name, because one that searches the project skips itself by that name.
            | {
                f"checks/{grader.name}": grader,
                "checks/EVAL.test.ts": f'import "./{grader.name}";\n'.encode(),
            },
        )
        votes.update(_library_votes(project, prompt))
    converted.library = f"npm:{max(votes, key=votes.__getitem__, default='vitest')}"
    return converted


def _why_not(prompt: str, grader: Path | None, folder: Path) -> str | None:
    if not prompt:
        return f"its {_PROMPT} is empty"
    if not grader:
        return "it has no EVAL.ts"
    if not (folder / "package.json").is_file():
        return "it has no package.json"
    code = read_text(grader)
    if "__agent_eval__" in code:
        return f"its {grader.name} reads agent-eval's record of the run. Remove those tests, and import again"
    if any(package_of(one.module) == "@vercel/agent-eval" for one in imports(code).values()):
        return f"its {grader.name} uses agent-eval's own matchers. Remove those tests, and import again"
    return None


def _required_scripts(experiments: Path, converted: Converted) -> list[str]:
    """The npm scripts that every experiment requires. Experiments are code, and are not run."""
    lists = [
        re.findall(
            r"""["'`]([\w:.-]+)["'`]""",
            "".join(re.findall(r"(?m)^[^/\n]*\bscripts\s*:\s*\[([^\]]*)\]", read_text(file))),
        )
        for file in sorted(experiments.glob("*.ts"))
    ]
    if not lists:
        return []
    converted.notes.append(
        "Of experiments/, only lists of scripts are read. Name the assistant, model and repetitions when "
        "you run the suite. A `setup` function is not run."
    )
    shared = [script for script in dict.fromkeys(lists[0]) if all(script in other for other in lists)]
    if rest := sorted({script for one in lists for script in one} - set(shared)):
        converted.notes.append(
            f"Only some experiments require the scripts {json.dumps(rest)}. Add them to a task's `commands`."
        )
    return shared


def _library_votes(project: dict[str, Any], prompt: str) -> dict[str, int]:
    """A vote for each dependency, and another if the prompt names it."""
    words = set(re.findall(r"[\w@/-]+", prompt.lower()))
    return {name: 1 + (name in words) for name in project.get("dependencies") or {}}
