"""Suites and tasks, as plain data that can be stored and sent to another machine."""

import hashlib
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, PositiveFloat

Metric = Literal["import", "run", "judge", "deploy", "api", "behaviour"]
Files = dict[str, bytes]
"""File contents by relative POSIX path."""

NAME_PATTERN = r"^[a-z0-9][a-z0-9-]*$"
_ALWAYS_IN_DIGEST = {
    *("id", "library", "prompt", "file", "metrics", "entry", "input", "wide_input", "rubric", "api"),
    *("timeout", "generated", "starter", "checks", "reference", "wrong"),
}


class SuiteError(Exception):
    """A suite cannot be used. The message names the cause and the fix."""


class Data(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", populate_by_name=True, coerce_numbers_to_str=True, ser_json_bytes="hex"
    )


class LibrarySpec(Data):
    """A library under test, and the environment that its scripts run in."""

    name: str
    """The distribution's name, as pip knows it."""
    requirements: tuple[str, ...]
    """What to install. Default: the library's name."""
    modules: tuple[str, ...]
    """The library's top-level import names. Default: its name, with underscores."""
    library_class: str | None = Field(None, alias="class")
    """A group to report by, such as `niche`, `churned` or `control`."""
    docs: str | None = None
    """Where its docs are, unless the study says otherwise. Default: `package:NAME`."""
    python: str | None = None
    """The Python version of its environment. Default: the one that runs orchestrate."""
    preload: tuple[str, ...] = ()
    """Modules that scoring imports once for all scripts. Default: `modules`."""


class ApiRules(Data):
    require: tuple[str | tuple[str, ...], ...] = ()
    """Dotted symbols that the script must use. A nested list is met by any one of its symbols."""
    forbid: tuple[str, ...] = ()
    """Dotted symbols that the script must not use."""


class Task(Data):
    """A prompt, optional starter files, and the checks of what comes back."""

    id: str = Field(pattern=NAME_PATTERN)
    library: str
    """The library that the task is about. May be left out when the suite has only one."""
    prompt: str = Field(min_length=1)
    """What the assistant is asked. `${NAME}` stands for one of the suite's parameters."""
    file: str = Field(min_length=1)
    """The file that the assistant is to write."""
    metrics: tuple[Metric, ...] = ("import", "run", "api")
    """What is measured. `behaviour` is added when the task has checks, `judge` when it has a rubric."""
    entry: Literal["script", "graph"] = "script"
    """What `run` does: execute the file as a program, or invoke the LangGraph graph in it."""
    input: JsonValue = None
    """What the graph is invoked with, as the prompt states it."""
    wide_input: JsonValue = None
    """An input with every likely key, for scripts that were written without this prompt."""
    rubric: str | None = None
    """What the judge looks for in the run's output."""
    api: ApiRules = ApiRules()
    """Symbols that the script must or must not use."""
    fail_on_deprecated: bool = False
    """Using API that the library has deprecated fails the trial. Otherwise it is only recorded."""
    timeout: PositiveFloat = 60
    """Seconds that the script gets for each metric."""
    generated: str | None = None
    """How the task was generated, if it was."""
    starter: Files = {}
    """From `starter/`: files that the workspace starts with."""
    checks: Files = {}
    """From `checks/`: pytest files that the assistant never sees."""
    reference: Files = {}
    """From `reference/`: a solution that passes."""
    wrong: dict[str, Files] = {}
    """From `wrong/NAME/`: plausible solutions that must fail."""

    @property
    def digest(self) -> str:
        """Runs store it. So that it stays equal, a field that was added later counts only when it is set."""
        counted = _ALWAYS_IN_DIGEST | set(self.model_dump(exclude_defaults=True))
        return hashlib.sha256(self.model_dump_json(include=counted).encode()).hexdigest()


class Suite(Data):
    name: str
    description: str = ""
    parameters: dict[str, str] = {}
    """Values for `${NAME}` in prompts and solutions. A study can override them."""
    libraries: dict[str, LibrarySpec]
    tasks: dict[str, Task]
    files: Files = Field(repr=False)
    """The suite's folder as it was read."""
