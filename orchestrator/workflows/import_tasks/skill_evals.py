"""Convert the `evals.json` of an Agent Skill: prompts, input files, and expectations that a model grades."""

import json
import os
from pathlib import Path

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from orchestrator.errors import BadInput
from orchestrator.workflows.import_tasks.converted import Converted, read_text

_ANSWER = "If your answer is not a file, write it to `answer.md`."
_STUDY = b"""\
# The tasks with and without the skill: orchestrate --study study.yaml
suite: .
assistants: [claude-code]
contexts:
  - none
  - {kind: skill, path: ./skill}
"""


class _Eval(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: str
    prompt: str = Field(min_length=1)
    expected_output: str | None = None
    files: list[str] | None = None
    expectations: list[str] | None = Field(None, validation_alias=AliasChoices("expectations", "assertions"))


class _Evals(BaseModel):
    evals: list[_Eval]


def evals_file(path: Path) -> Path | None:
    """`path` is the file, its folder, or the skill's."""
    return next(
        (file for file in (path, path / "evals.json", path / "evals/evals.json") if file.is_file()), None
    )


def convert(file: Path) -> Converted:
    # Every suite names a library. pytest is in each Python environment anyway.
    converted = Converted("Agent Skills evals", "pypi:pytest")
    skill = file.parents[1] if file.parent.name == "evals" else file.parent
    evals = _parse(file)
    for one in evals:
        rubric = [one.expected_output or "", *(f"- {sentence}" for sentence in one.expectations or ())]
        inputs = {name: Path(os.path.normpath(skill / name)) for name in one.files or ()}
        missing = [
            name
            for name, path in inputs.items()
            if not (path.is_file() and path.is_relative_to(skill) and path.resolve().is_relative_to(skill))
        ]
        if missing or not any(rubric):
            why = f"{missing[0]} is not a file in {skill}" if missing else "it expects nothing to grade by"
            converted.notes.append(f"eval {one.id} is left out: {why}.")
            continue
        starter = {path.relative_to(skill).as_posix(): path for path in inputs.values()}
        given = f"The input files are {', '.join(f'`{name}`' for name in starter)}. " if starter else ""
        converted.add_task(
            f"eval-{one.id}",
            {
                "prompt": f"{one.prompt}\n\n{given}{_ANSWER}\n",
                "metrics": ["judge"],
                "rubric": "\n".join(rubric).strip() + "\n",
            },
            {f"starter/{name}": path for name, path in starter.items()},
        )
    converted.notes.append(
        "A judge grades each task's expectations together, from the text files that the assistant wrote. "
        "It sees neither the steps taken nor files such as PDFs."
    )
    if unknown := sorted({key for one in evals for key in one.model_extra or ()}):
        converted.notes.append(f"These keys are not read: {', '.join(unknown)}.")
    if (skill / "SKILL.md").is_file():
        # Without its evals, from which the assistant could read what is expected.
        own = converted.files_in(skill, ("evals", file.name), skill)
        converted.files |= {"study.yaml": _STUDY, **{f"skill/{name}": path for name, path in own.items()}}
    return converted


def _parse(file: Path) -> list[_Eval]:
    try:
        value = json.loads(read_text(file))
    except (ValueError, RecursionError) as error:
        raise BadInput(
            f"{file} is not valid JSON: {error}. Name an evals.json, or an agent-eval folder."
        ) from None
    if not isinstance(value, dict):
        raise BadInput(
            f'{file} has no "evals". Name an evals.json; lists of trigger tests cannot be imported.'
        )
    try:
        return _Evals.model_validate(value).evals
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadInput(
            f"{file}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}. Correct it."
        ) from None
