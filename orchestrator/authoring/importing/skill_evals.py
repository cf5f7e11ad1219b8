"""Convert the `evals.json` of an Agent Skill: prompts with expectations to grade, or trigger tests."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from orchestrator.authoring.importing.converted import ANSWER, Converted, read_text
from orchestrator.errors import BadInput


class _Assertion(BaseModel):
    text: str = Field(validation_alias=AliasChoices("text", "description", "assertion", "check", "name"))


class _Eval(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: str
    prompt: str = Field(min_length=1)
    expected_output: str | None = None
    files: list[str] | None = None
    expectations: list[str | _Assertion] | None = Field(
        None, validation_alias=AliasChoices("expectations", "assertions")
    )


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
    converted = Converted("Agent Skills evals")
    skill = file.parents[1] if file.parent.name == "evals" else file.parent
    evals = _parse(file)
    if isinstance(evals, _Evals):
        _add_evals(converted, evals.evals, skill)
    else:
        for number, one in enumerate(evals, 1):
            converted.add_task(
                f"query-{number}", {"prompt": one.query, "should_trigger": one.should_trigger}, {}
            )
    converted.add_skills([skill], triggers_only=not isinstance(evals, _Evals))
    converted.files.pop(f"skill/{file.name}", None)
    return converted


def _add_evals(converted: Converted, evals: Sequence[_Eval], skill: Path) -> None:
    for one in evals:
        expectations = [each if isinstance(each, str) else each.text for each in one.expectations or ()]
        rubric = [one.expected_output or "", *(f"- {sentence}" for sentence in expectations)]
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
                "prompt": f"{one.prompt}\n\n{given}{ANSWER}\n",
                "metrics": ["judge"],
                "rubric": "\n".join(rubric).strip() + "\n",
                "expectations": expectations,
            },
            {f"starter/{name}": path for name, path in starter.items()},
        )
    converted.notes.append(
        "A judge grades each expectation on its own, from the text files that the assistant wrote. "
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
