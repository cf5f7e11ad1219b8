"""Convert the `evals.json` of an Agent Skill: prompts with expectations to grade, or trigger tests."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from orchestrator.authoring.importing.converted import Converted, read_text
from orchestrator.errors import BadInput

_ANSWER = "If your answer is not a file, write it to `answer.md`."
_STUDY = b"""\
# The tasks with and without the skill: orchestrate --study study.yaml
suite: .
assistants: [claude-code]
contexts:
  - none
  - {kind: skill, path: ./skill}
"""
_TRIGGER_STUDY = b"""\
# Whether the skill is loaded for the right prompts: orchestrate --study study.yaml
suite: .
assistants: [claude-code]
contexts:
  - {kind: skill, path: ./skill}
reps: 3
max_turns: 3  # a skill is loaded at the start, and the rest of the work would only cost money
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


class _Trigger(BaseModel):
    query: str = Field(pattern=r"\S")
    should_trigger: bool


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
    if isinstance(evals, _Evals):
        _add_evals(converted, evals.evals, skill)
    else:
        for number, one in enumerate(evals, 1):
            converted.add_task(
                f"query-{number}", {"prompt": one.query, "should_trigger": one.should_trigger}, {}
            )
    if (skill / "SKILL.md").is_file():
        # Without its evals, from which the assistant could read what is expected.
        own = converted.files_in(skill, ("evals", file.name), skill)
        converted.files["study.yaml"] = _STUDY if isinstance(evals, _Evals) else _TRIGGER_STUDY
        converted.files |= {f"skill/{name}": path for name, path in own.items()}
    return converted


def _add_evals(converted: Converted, evals: Sequence[_Eval], skill: Path) -> None:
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


def _parse(file: Path) -> _Evals | list[_Trigger]:
    try:
        value = json.loads(read_text(file))
    except (ValueError, RecursionError) as error:
        raise BadInput(
            f"{file} is not valid JSON: {error}. Name an evals.json, or an agent-eval folder."
        ) from None
    try:
        return (
            TypeAdapter(list[_Trigger]).validate_python(value)
            if isinstance(value, list)
            else _Evals.model_validate(value)
        )
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadInput(
            f"{file}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}. Correct it."
        ) from None
