"""The types of a suite, its libraries and its tasks, whose fields are the keys of the YAML files."""

import hashlib
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue, PositiveFloat, model_validator
from pydantic_core import to_json

from prompts.ecosystems import SUITE_RULES, EcosystemName
from prompts.files import Files, tree_digest
from prompts.metrics import METRICS
from prompts.yaml_file import unknown


def _known_metric(name: str) -> str:
    if name not in METRICS:
        raise ValueError(unknown("metric", name, METRICS))
    return name


Metric = Annotated[str, AfterValidator(_known_metric)]

NAME_PATTERN = r"^[a-z0-9][a-z0-9-]*$"
MAX_FILES = 2_000
"""The most new files that are kept from a workspace."""
FOLDERS = {"starter", "checks", "reference", "wrong", "right"}
SCREENED = "screened"
"""The name of the wrong solution that screening saves."""
_ALWAYS_IN_DIGEST = {
    *("id", "library", "prompt", "file", "metrics", "entry", "rubric", "api", "timeout", "generated"),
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
    """The distribution's name, as pip or npm knows it."""
    ecosystem: EcosystemName = "pypi"
    """Where it is installed from: `pypi` or `npm`."""
    requirements: tuple[str, ...]
    """What to install. Default: the library's name."""
    modules: tuple[str, ...]
    """The library's top-level import names. Default: its name, for PyPI with underscores."""
    library_class: str | None = Field(None, alias="class")
    """A group to report by, such as `niche`, `churned` or `control`."""
    docs: str | None = None
    """Where its docs are, unless the study says otherwise. Default: `package:NAME`.
    `sdist:FOLDER` is a folder in its source release."""
    python: str | None = None
    """The Python version of its environment. Default: the one that runs orchestrate."""
    preload: tuple[str, ...] = ()
    """Modules that scoring imports once for all scripts. Default: `modules`."""


class ApiRules(Data):
    require: tuple[str | tuple[str, ...], ...] = ()
    """Dotted symbols that the script must use. A nested list is met by any one of its symbols."""
    forbid: tuple[str, ...] = ()
    """Dotted symbols that the script must not use."""

    @property
    def features(self) -> list[str]:
        """Every symbol in `require`, alternatives included."""
        return [one for rule in self.require for one in ([rule] if isinstance(rule, str) else rule)]


class Entry(Data):
    """How the task's file is run. In `task.yaml` these keys stand beside the task's own."""

    kind: Literal["script", "graph"] = Field("script", alias="entry")
    """What `run` does: execute the file as a program, or invoke the LangGraph graph in it."""
    input: JsonValue = None
    """What the graph is invoked with, as the prompt states it."""
    wide_input: JsonValue = None
    """An input with every likely key, for scripts that were written without this prompt."""


class Source(Data):
    repo: str = Field(min_length=1)
    commit: str = Field(pattern=r"^\w[\w./+@-]*$")

    @property
    def archive(self) -> str:
        """Where a run's frozen copy of the suite keeps the commit's files."""
        return f"sources/{hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:16]}.tar.gz"


class Service(Data):
    command: str = Field(min_length=1)
    port: int = Field(8000, ge=1024, le=65535)

    @model_validator(mode="before")
    @classmethod
    def _from_command(cls, given: object) -> object:
        return {"command": given} if isinstance(given, str) else given


class Task(Data):
    """A prompt, optional starter files, and the checks of what comes back."""

    id: str = Field(pattern=NAME_PATTERN)
    library: str
    """The library that the task is about. May be left out when the suite has only one."""
    prompt: str = Field(min_length=1)
    """What the assistant is asked. `${NAME}` stands for one of the suite's parameters."""
    file: str = Field("", min_length=1)
    """The file that the assistant is to write. Default: none, and the task is to change a project."""
    metrics: tuple[Metric, ...] = ("import", "run", "api")
    """What is measured. Default: `api`, with a `file` also `import` and `run`.
    Checks add `behaviour`, a rubric adds `judge`, and commands add `commands`."""
    entry: Entry = Entry()
    rubric: str | None = None
    """What the judge looks for in the run's output, or with no `file` in the changed files."""
    expectations: tuple[str, ...] = ()
    """Statements that the judge grades one by one, in place of the `rubric`. The score is the share met."""
    api: ApiRules = ApiRules()
    """Symbols that the script must or must not use."""
    fail_on_deprecated: bool = False
    """Using API that the library has deprecated fails the trial. Otherwise it is only recorded."""
    timeout: PositiveFloat = 60
    """Seconds that the script gets for each metric, and for each command."""
    generated: str | None = None
    """How the task was generated, if it was."""
    commands: tuple[Annotated[str, Field(pattern=r"\S")], ...] = ()
    """Shell commands that must succeed on the trial's files, such as `mypy .` or `npm run build`."""
    source: Source | None = None
    """`{repo, commit}`: a git repository's path or URL, and the commit whose files the task starts from."""
    service: Service | None = None
    """`{command, port}`: a server that runs beside the assistant and the checks. Default port: 8000."""
    should_trigger: bool | None = None
    """Whether an assistant ought to load a skill for this prompt by itself. It is then not told to."""
    pages: tuple[str, ...] = ()
    """The docs pages that suffice to solve it. `screen` puts them in the prompt."""
    topic: str | None = None
    """The topic in `topics.md` that it was written for."""
    drill: bool = False
    """Whether it was made from a docs example with no model. Reports label such tasks."""
    starter: Files = {}
    """From `starter/`, laid over `source`: files that the workspace starts with."""
    checks: Files = {}
    """From `checks/`: tests that the assistant never sees."""
    reference: Files = {}
    """From `reference/`: a solution that passes."""
    wrong: dict[str, Files] = {}
    """From `wrong/NAME/`: plausible solutions that must fail."""
    right: dict[str, Files] = {}
    """From `right/NAME/`: other correct solutions, which must pass."""

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: dict[str, Any]) -> dict[str, Any]:
        if "file" not in given:
            given = {"metrics": ("api",), **given}
        if isinstance(given.get("entry"), Entry | dict):
            return given
        entry = {key: given[key] for key in ("entry", "input", "wide_input") if key in given}
        return {key: given[key] for key in given if key not in entry} | {"entry": entry}

    @property
    def is_project(self) -> bool:
        """Whether its trials store only the files that they changed, and not their whole workspace."""
        return not self.file or self.source is not None or len(self.starter) > MAX_FILES

    @property
    def is_trigger_test(self) -> bool:
        """Whether it only asks if a skill is loaded, and has nothing to score."""
        return self.should_trigger is not None and not (
            self.file or self.checks or self.rubric or self.commands
        )

    @property
    def has_reference(self) -> bool:
        return self.file in self.reference if self.file and not self.starter else bool(self.reference)

    @property
    def digest(self) -> str:
        """Runs store it, so it must stay equal: a field added after the first release counts only if set."""
        counted = _ALWAYS_IN_DIGEST | set(self.model_dump(exclude_defaults=True, exclude=FOLDERS))
        flat: dict[str, object] = {}
        # What only proves the task, and is added after it has been run, does not make it another task.
        wrong = {name: files for name, files in self.wrong.items() if name != SCREENED}
        if self.file and not self.source:
            counted |= FOLDERS - {"right"}
        else:
            trees = (self.starter, self.checks, self.reference, *wrong.values())
            flat["folders"] = [*map(tree_digest, trees), *wrong]
        task = self.model_copy(update={"wrong": wrong})
        for key, value in task.model_dump(mode="json", include=counted, by_alias=True).items():
            flat |= value if key == "entry" else {key: float(value) if key == "timeout" else value}
        return hashlib.sha256(to_json(flat)).hexdigest()


class Suite(Data):
    name: str
    description: str = ""
    parameters: dict[str, str] = {}
    """Values for `${NAME}` in prompts and solutions. A study can override them."""
    libraries: dict[str, LibrarySpec]
    tasks: dict[str, Task]
    files: Files = Field(repr=False)
    """The suite's folder as it was read, with an archive of each task's `source`."""

    def environment_name(self, task: Task) -> str:
        """The library's name, or `LIBRARY/TASK` for a task whose starter lists its own dependencies."""
        own = SUITE_RULES[self.libraries[task.library].ecosystem].manifest in task.starter
        return f"{task.library}/{task.id}" if own else task.library
