"""Convert the cases of `claude plugin eval`: graders become hidden checks and expectations for the judge."""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from orchestrator.authoring.importing.converted import ANSWER, Converted, read_text
from orchestrator.errors import BadInput

_CHECKS = b'''\
"""The case's graders of the types `regex` and `file_exists`."""

import json
import re
from pathlib import Path

import pytest

GRADERS = json.loads(Path(__file__).with_name("graders.json").read_text("utf-8"))


@pytest.mark.parametrize("grader", GRADERS, ids=lambda grader: grader["name"])
def test_grader(grader, workspace):
    if grader["type"] == "file_exists":
        assert any(workspace.glob(grader["path"])) == grader["exists"]
        return
    count = len(re.findall(grader["pattern"], (workspace / grader["file"]).read_text("utf-8", "replace")))
    assert {"contains": count > 0, "not_contains": count == 0, f"count:{count}": True}.get(grader["match"])
'''


def case_folders(path: Path) -> list[Path]:
    """`path` is a plugin, its `evals/`, or one case."""
    files = (file for file in (path / "evals" if (path / "evals").is_dir() else path).rglob("*"))
    return sorted({file.parent for file in files if file.name in ("case.yaml", "prompt.md")})


def convert(path: Path, folders: list[Path]) -> Converted:
    converted = Converted("claude plugin eval")
    for folder in folders:
        try:
            _add_case(converted, folder)
        except (KeyError, TypeError, AttributeError, yaml.YAMLError) as error:
            raise BadInput(
                f"{folder} is not a valid case ({error!r}). Try it with `claude plugin eval`."
            ) from None
    plugin = next((one for one in (path, *path.parents[:3]) if any(one.glob("skills/*/SKILL.md"))), None)
    converted.add_skills(
        [file.parent for file in sorted(plugin.glob("skills/*/SKILL.md"))] if plugin else [path]
    )
    converted.notes.append(
        "A task passes when all of its graders do. Weights, hooks, agents and mocks are not read."
    )
    return converted


def _add_case(converted: Converted, folder: Path) -> None:
    case = yaml.safe_load(read_text(folder / "case.yaml")) if (folder / "case.yaml").is_file() else {}
    _, prompt = _markdown(folder / "prompt.md") if (folder / "prompt.md").is_file() else ({}, "")
    graders, context = list(case.get("graders") or ()), case.get("context") or {}
    for path in sorted(folder.glob("graders/*.md")):
        settings, body = _markdown(path)
        graders.append({"name": path.stem, "criteria": body, **settings})
    task: dict[str, Any] = {
        "prompt": f"{prompt or case['execution']['prompt'].strip()}\n\n{ANSWER}\n",
        "metrics": [],
    }
    checks, expectations = [], []
    for grader in graders:
        target = grader.get("target") or grader.get("focus") or "last_message"
        file = target.get("path") if isinstance(target, dict) else "answer.md" * (target == "last_message")
        if grader["type"] == "llm" and file:
            expectations.append(
                grader["criteria"] if file == "answer.md" else f"In {file}: {grader['criteria']}"
            )
        elif grader["type"] == "regex" and file and (pattern := _pattern(grader)):
            own = {"file": file, "pattern": pattern, "match": grader.get("match", "contains")}
            checks.append({"name": grader["name"], "type": "regex", **own})
        elif grader["type"] == "file_exists":
            checks.append({"exists": True, **grader})
        elif grader["type"] == "tool_used" and grader["tool"] == "Skill":
            task["should_trigger"] = grader.get("max") != 0
        else:
            converted.notes.append(
                f"{folder.name}: the {grader['type']} grader {grader['name']} is left out."
            )
    needs = context.keys() & {"scaffold_script", "history_file"}
    if needs or not (checks or expectations):
        why = f"it needs its {min(needs)}" if needs else "no grader of its result is left"
        converted.notes.append(f"{folder.name} is left out: {why}.")
        return
    files: dict[str, bytes | Path] = {
        f"starter/{Path(name).name}/{path}": file
        for name in context.get("add_dirs") or ()
        for path, file in converted.files_in(folder / name, (), folder).items()
    }
    if checks:
        files |= {
            "checks/test_graders.py": _CHECKS,
            "checks/graders.json": json.dumps(checks, indent=1).encode(),
        }
    if expectations:
        task |= {"rubric": "\n".join(expectations), "expectations": expectations}
    converted.add_task(folder.name, task, files)


def _markdown(file: Path) -> tuple[dict[str, Any], str]:
    """Return the front matter and the body."""
    found = re.match(r"\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)", text := read_text(file), re.S | re.M)
    return (yaml.safe_load(found[1]) or {}, found[2].strip()) if found else ({}, text.strip())


def _pattern(grader: dict[str, Any]) -> str | None:
    """Return a grader's JavaScript pattern for Python, or None if Python cannot read it."""
    flags = "".join(flag for flag in grader.get("flags", "") if flag in "ims")
    pattern = f"(?a{flags})" + re.sub(r"\(\?<(?=\w)", "(?P<", grader.get("pattern") or grader["criteria"])
    try:
        return re.compile(pattern).pattern
    except re.error:
        return None
