"""Write docs/commands.md from the code: ./dev python -m tests.reference"""

import ast
import importlib
import inspect
import json
from collections import defaultdict
from enum import EnumType
from itertools import pairwise
from pathlib import Path
from typing import Literal, get_args, get_origin

import typer.main
from pydantic import BaseModel

from assistants import registry as assistants
from contexts import registry as contexts
from orchestrator.cli.app import COMMANDS, DOCS_COMMANDS
from orchestrator.study import Study
from prompts.suite import Entry, LibrarySpec, Task

PAGE = Path(__file__).parents[1] / "docs/commands.md"
OPENING = """\
# Commands

<!-- Written by tests/reference.py. Edit the code, and run that. -->

With no command, `run` is meant. `RUN` is a run's name, its path, or `latest`. `SOURCE` is an llms.txt or
a sitemap (URL or path), a folder of docs, or `package:NAME`. Data goes to standard output, and progress
to standard error.

| Exit status | Meaning |
|---|---|
| 0 | Done, whatever the scores |
| 1 | A `check`, `validate` or `--rerun` that fails |
| 2 | Bad input; nothing was run |
| 3 | Incomplete; `resume` continues it |
| 4 | An unexpected error; the message names its log. `--verbose`, on any command, shows the log as it goes |
| 130, 141 | Interrupted; the reader of its output went away |
"""


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(cell.replace('|', chr(92) + '|') for cell in line)} |\n" for line in lines)


def command(name, module):
    application = typer.Typer(add_completion=False)
    application.command()(importlib.import_module(f"orchestrator.cli.{module}").command)
    built, rows = typer.main.get_command(application), []
    for parameter in (p for p in built.params if not p.hidden):
        is_option = parameter.param_type_name == "option"
        kind = parameter.type_descriptor.annotation
        listed = kind if isinstance(kind, EnumType) else get_args(kind) if get_origin(kind) is Literal else ()
        choices = "|".join(listed)
        value = choices or parameter.metavar or parameter.name.upper()
        words = [", ".join([*parameter.opts, *getattr(parameter, "secondary_opts", ())])] * is_option + [
            value
        ] * (not getattr(parameter, "is_flag", False))
        said = [parameter.help or "", "Required." * (is_option and parameter.required)]
        if parameter.default not in (None, False, ()) and "Default" not in said[0]:
            said.append(f"Default: `{parameter.default}`.")
        rows.append([f"`{' '.join(words)}`", " ".join(filter(None, said))])
    return f"## {name}\n\n{built.help}\n\n{table(['Argument', 'Meaning'], rows)}"


def fields(*models):
    return table(["Key", "Meaning"], [row for model in models for row in keys(model)])


def keys(model):
    """A field is described by the string below it. One that comes from a folder is not a key."""
    rows = []
    for field, text in pairwise(ast.parse(inspect.getsource(model)).body[0].body):
        if (
            isinstance(field, ast.AnnAssign)
            and isinstance(text, ast.Expr)
            and "From `" not in text.value.value
        ):
            info, said = model.model_fields[field.target.id], " ".join(text.value.value.split())
            literals = [
                one for one in (info.annotation, *get_args(info.annotation)) if get_origin(one) is Literal
            ]
            if (choices := [c for one in literals for c in get_args(one)]) and f"`{choices[0]}`" not in said:
                said += f" One of {', '.join(f'`{choice}`' for choice in choices)}."
            if (
                not info.is_required()
                and isinstance(info.default, str | int | float)
                and "Default" not in said
            ):
                said += f" Default: `{json.dumps(info.default).strip(chr(34))}`."
            rows.append([f"`{info.alias or field.target.id}`", said])
    return rows


def options(kinds, load):
    """List each option once, beside the kinds that have it."""
    owners = defaultdict(list)
    for kind in kinds:
        for model in reversed(load(kind).__mro__):
            if issubclass(model, BaseModel) and model is not BaseModel:
                owners[model].append(kind)
    rows = []
    for model, having in owners.items():
        label = "any" if having == list(kinds) else ", ".join(f"`{kind}`" for kind in having)
        rows += [[label, *row] for row in keys(model)]
    return table(["Kind", "Option", "Meaning"], rows)


def presets():
    for name, kind in contexts._OURS.items():
        if kind.preset:
            values = ", ".join(f"`{key}: {str(value).lower()}`" for key, value in kind.preset.items())
            yield f"- `{name}` starts from {values}.\n"


def reference():
    commands = COMMANDS | {f"docs {name}": module for name, module in DOCS_COMMANDS.items()}
    return "\n".join(
        [
            OPENING,
            *(command(name, module) for name, module in commands.items()),
            "## Study files\n\nPaths are relative to the file, and flags override it.\n",
            fields(Study),
            "## Options of assistants\n",
            options(assistants._OURS, assistants._load),
            "## Options of contexts\n",
            options(contexts._OURS, contexts._load),
            "".join(presets()),
            "## Suite files\n\n`suite.yaml` has `name`, `description`, `parameters` and `libraries`. "
            "Under each library's name:\n",
            fields(LibrarySpec),
            "`task.yaml`:\n",
            fields(Task, Entry),
        ]
    )


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
