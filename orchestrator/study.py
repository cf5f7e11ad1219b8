"""`Study`: the settings of an experiment, read from flags or a YAML file and validated."""

import hashlib
import re
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    PositiveFloat,
    PositiveInt,
    PrivateAttr,
    ValidationError,
    field_validator,
    model_validator,
)

from orchestrator.errors import BadInput
from orchestrator.spend import STAND_IN, Price
from prompts.loader import anchored_source, shipped_suites
from prompts.suite import NAME_PATTERN, Metric
from prompts.yaml_file import Location, YamlError, YamlFile, first_problem


def _parsed(entry: object) -> object:
    """Read a flag's value that is a declaration in YAML's one-line form."""
    try:
        return yaml.safe_load(entry) if isinstance(entry, str) and entry.startswith("{") else entry
    except yaml.YAMLError:
        raise BadInput(f'{entry} is not YAML. Write it as in "{{kind: codex, effort: low}}".') from None


def _listed(value: object) -> object:
    """One name, or names with commas between them, where a list is expected."""
    if value is None:
        return []
    entries = map(_parsed, value if isinstance(value, list | tuple) else [value])
    parts = [
        [p.strip() for p in entry.split(",")] if isinstance(entry, str) else [entry] for entry in entries
    ]
    return [part for group in parts for part in group if part != ""]


Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class Declaration(BaseModel):
    """An assistant or a context under its name. Every further key is an option of its kind."""

    model_config = ConfigDict(frozen=True, extra="allow")

    name: str
    kind: str

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, value: object) -> object:
        given = {"name": value} if isinstance(value, str) else value
        if not isinstance(given, dict):
            raise ValueError("each entry is a name, or {name: ..., kind: ...} with its options.")
        name = given.get("name", given.get("kind"))
        return given if name is None else {"name": name, "kind": name, **given}

    @field_validator("name")
    @classmethod
    def _plain_name(cls, name: str) -> str:
        if not re.fullmatch(NAME_PATTERN, name) or len(name) > 64:
            meant = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:64] or "mine"
            raise ValueError(f'"{name}" may hold only a-z, 0-9 and hyphens, 64 at most. Try "{meant}".')
        return name

    @property
    def options(self) -> dict[str, JsonValue]:
        return dict(self.model_extra or {})


class Hypothesis(BaseModel):
    """A comparison that is stated before the run, and answered first in the report."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    a: str
    """A pair, context, assistant or model."""
    b: str
    """What it is compared with, of the same kind."""
    expect: Literal["better", "worse", "equivalent"] = "better"
    """How `a` is expected to do against `b`."""
    metric: Literal["pass_rate", "total"] | Metric = "pass_rate"
    margin: float = Field(0.1, gt=0, lt=1)
    """The largest difference that counts as none, as a share of the metric's range."""


class ModelLimits(BaseModel):
    """In tokens. Default: what the model's server states, or else what is known of the model."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    window: int | None = Field(None, ge=64)
    """The context window."""
    max_output: PositiveInt | None = None
    """The longest reply, thinking included."""


class Study(BaseModel):
    """Assistants × contexts × models × tasks × repetitions, and how to run and score them."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    assistants: Annotated[tuple[Declaration, ...], BeforeValidator(_listed)] = ()
    """Who does the work: names, or `{name, kind, ...options}`. Default: `claude-code`."""
    contexts: Annotated[tuple[Declaration, ...], BeforeValidator(_listed)] = ()
    """How the docs are handed over: names, or `{name, kind, ...options}`."""
    suite: str = "langgraph"
    """A shipped suite, or a suite's folder."""
    tasks: Names = ()
    """Default: all of the suite's tasks, or after `screen` those that need the docs."""
    all_tasks: bool = False
    """Whether to run also the tasks that screening would leave out."""
    parameters: dict[str, str] = {}
    """Values for the suite's parameters, such as the `model` that the scripts are to call."""
    packages: dict[str, str] = {}
    """By library, what to install in place of the suite's choice: `NAME==VERSION`, or a project's path."""
    docs: str | dict[str, str] | None = None
    """An llms.txt, a sitemap, a folder or `package:NAME`; or one for each library. Default: the suite's."""
    include: Names = ()
    """The docs pages to use, by patterns as in .gitignore. Default: all."""
    exclude: Names = ()
    """Docs pages to leave out, such as `changelog.md` or `blog/`."""
    models: Names = ()
    """Default: a pinned model of each assistant's provider if its key is set, or else the stand-in."""
    reps: PositiveInt = 1
    """Repetitions of each pair and task."""
    until_decided: bool = False
    """Whether to run in blocks, and leave out the trials that the answer does not need."""
    timeout: PositiveFloat = 600
    """Seconds that an assistant gets for a trial."""
    max_turns: PositiveInt = 50
    """Replies of the model that an assistant gets for a trial."""
    library_installed: bool = False
    """Whether every pair works with the library installed, and so can run it and read its source."""
    disguise: bool = False
    """Whether to rename the library and its API everywhere, so that only the docs can teach it."""
    jobs: PositiveInt = 2
    """Trials at a time."""
    budget: PositiveFloat | None = None
    """US dollars for the whole run, across resumes."""
    prices: dict[str, Price] = {}
    """By model, in place of the published prices: `{input, output, cache_read, cache_write}` per million."""
    limits: dict[str, ModelLimits] = {}
    """By model, in tokens: `{window, max_output}`. Default: what its server states."""
    base_url: str | None = None
    """A compatible endpoint in place of the provider's own."""
    score: bool = True
    """Whether to score the trials and write the report."""
    judge: str | None = None
    """The judge's model, `openai:MODEL`, or `none`. Default: a pinned model if the run uses a real one."""
    script_model: str | None = None
    """A live model that answers the scripts' calls, whichever model they name; or `stand-in`."""
    as_of: date | None = None
    """Use the packages and the models of that day."""
    pass_on: Annotated[tuple[Metric, ...], BeforeValidator(_listed)] = ()
    """The metrics that make a pass. Default: all that a task declares, the judge aside."""
    fail_on_deprecated: bool = False
    """Whether using deprecated API of the library fails a trial. It is reported either way."""
    hypotheses: tuple[Hypothesis, ...] = ()
    """Comparisons to answer first: `{a, b, expect, metric, margin}`."""
    sandbox: Literal["auto", "none"] = "auto"
    """`none` runs assistants and their code with your own rights."""
    allow_hosts: Names = ()
    """Hosts that assistants may reach from the sandbox, such as `example.org` or `*.example.org:8443`."""
    cluster: str | None = None
    """`local`, or the address of a Dask scheduler."""
    seed: int = 0
    """Fixes the order of the trials, and the names of a disguise."""

    _file: YamlFile | None = PrivateAttr(None)
    _unchosen: tuple[Declaration, ...] = PrivateAttr(())
    _folder: Path = PrivateAttr(default_factory=Path.cwd)

    @field_validator("base_url")
    @classmethod
    def _plain_address(cls, url: str | None) -> str | None:
        if url is not None and not re.fullmatch(r"https?://[^\s/@?#]+(/[^\s?#]*)?", url):
            raise ValueError(
                "give an address such as http://localhost:8080, with no password or query in it."
            )
        return url

    @field_validator("allow_hosts")
    @classmethod
    def _plain_hosts(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        for host in hosts:
            named = re.fullmatch(r"(\*\.)?[a-zA-Z0-9_.-]+(:(\d{1,5}))?", host)
            if not named or not 0 < int(named[3] or 443) < 2**16:
                raise ValueError(f'"{host}" is no host. Write it as example.org or *.example.org:8443.')
            if host in ("localhost", "127.0.0.1"):
                raise ValueError(f"say which port of this machine is meant, as in {host}:8080.")
        return hosts

    @field_validator("cluster")
    @classmethod
    def _cluster_address(cls, address: str | None) -> str | None:
        if address and not re.fullmatch(r"local|(tls|tcp)://[^\s/@]+:\d+", address):
            raise ValueError("give `local`, or a scheduler's address such as tls://HOST:8786.")
        return address

    @classmethod
    def from_file(cls, path: str | Path, **overrides: Any) -> Self:
        """Read a study file, whose paths are relative to itself. Keywords replace what it says."""
        try:
            file = YamlFile.parse(str(path), Path(path).read_bytes())
        except OSError as error:
            raise BadInput(f"cannot read the study file {path}: {error.strerror}. Check the path.") from None
        except YamlError as error:
            raise BadInput(str(error)) from None
        folder = Path(path).absolute().parent
        written = {key: value for key, value in file.data.items() if value is not None}
        fields = {**_anchored(written, folder), **_anchored(overrides, Path.cwd())}
        for key in ("assistants", "contexts"):
            if key in overrides:
                fields[key] = _picked(overrides[key], written.get(key))
        study = cls._checked(fields, YamlFile(file.name, _without(written, overrides), file.root))
        study._folder = folder
        if "contexts" in overrides:
            study._unchosen = cls._checked({"contexts": written.get("contexts")}, file).contexts
        # Or the flag would do nothing, or would leave a run that is meant to be free with a model to pay.
        all_own = all("model" in entry.options for entry in study.assistants)
        if "models" in overrides and (all_own or study.models == (STAND_IN,)):
            shared = [Declaration.model_validate(e.model_dump(exclude={"model"})) for e in study.assistants]
            study = study.model_copy(update={"assistants": tuple(shared)})
        return study

    @classmethod
    def from_flags(cls, **fields: Any) -> Self:
        return cls._checked(_anchored(fields, Path.cwd()), None)

    @classmethod
    def _checked(cls, fields: dict[str, Any], file: YamlFile | None) -> Self:
        try:
            study = cls.model_validate(fields)
        except ValidationError as error:
            keys = [
                *cls.model_fields,
                *Hypothesis.model_fields,
                *Price.model_fields,
                *ModelLimits.model_fields,
            ]
            raise _located(file, *first_problem(error, keys)) from None
        study._file = file
        return study

    def with_limits(self, given: Mapping[str, object]) -> Self:
        """The same study with these limits for each of its models."""
        if not self.named_models:
            raise BadInput("--window and --max-output need a model to apply to. Name it with --model.")
        own = {
            name: self.limits.get(name, ModelLimits()).model_copy(update=given) for name in self.named_models
        }
        return self.model_copy(update={"limits": self.limits | own})

    def without_tools(self) -> Self:
        """The same study with `tools: none` on each context."""
        contexts = [
            Declaration.model_validate({**entry.model_dump(), "tools": "none"}) for entry in self.contexts
        ]
        return self.model_copy(update={"contexts": tuple(contexts)})

    def detached(self) -> Self:
        """The same settings, with no tie to the file that they were read from."""
        study = self.model_copy()
        study._file = None
        return study

    @property
    def folder(self) -> Path:
        """What paths in the options of assistants and contexts are relative to."""
        return self._folder

    @property
    def unchosen(self) -> tuple[Declaration, ...]:
        """The study file's contexts, where a flag chose among them. A combination may name any."""
        return self._unchosen

    @property
    def named_models(self) -> tuple[str, ...]:
        own = (entry.options.get("model") for entry in self.assistants)
        return (*self.models, *(model for model in own if isinstance(model, str)))

    @property
    def file(self) -> Path | None:
        return self._folder / Path(self._file.name).name if self._file else None

    def error(self, location: Location, message: str) -> BadInput:
        """An error that names the line of the study file, if the value came from one."""
        return _located(self._file, location, message)

    def fingerprint(self) -> dict[str, str]:
        """A digest of each setting that bears on the results."""
        return _fingerprint(self.model_dump(mode="json", exclude_defaults=True))

    def to_yaml(self) -> str:
        return yaml.safe_dump(self.model_dump(mode="json"), sort_keys=False, allow_unicode=True)


def file_fingerprint(path: Path) -> dict[str, str]:
    """As `Study.fingerprint`, of what a file says, whatever flags were given beside it."""
    try:
        return _fingerprint(YamlFile.parse(str(path), path.read_bytes()).data)
    except YamlError as error:
        raise BadInput(str(error)) from None


def _fingerprint(settings: Mapping[str, Any]) -> dict[str, str]:
    return {
        key: hashlib.sha256(yaml.safe_dump(value).encode()).hexdigest()[:16]
        for key, value in settings.items()
        if key not in ("jobs", "budget", "prices", "cluster")
    }


def _located(file: YamlFile | None, location: Location, message: str) -> BadInput:
    if file and location and location[0] in file.data:
        return BadInput(str(file.error(location, message)))
    return BadInput(message)


def _without(fields: Mapping[str, Any], keys: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key not in keys}


def _picked(names: object, declared: object) -> list[object]:
    """`--context small-chunks` beside a study file means the context that the file declares so."""
    entries, wanted = _listed(declared), _listed(names)
    assert isinstance(entries, list) and isinstance(wanted, list)
    own = [entry for entry in entries if isinstance(entry, dict)]
    chosen = [
        [entry for entry in own if entry.get("name", entry.get("kind")) == name] or [name] for name in wanted
    ]
    return [entry for named in chosen for entry in named]


def _anchored(fields: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    anchored, suite, docs = dict(fields), fields.get("suite"), fields.get("docs")
    # A bare word that names no folder stays as typed, so that the error can suggest a shipped suite.
    if (
        isinstance(suite, str)
        and suite not in shipped_suites()
        and ("/" in suite or (folder / suite).exists())
    ):
        anchored["suite"] = anchored_source(folder, suite)
    if isinstance(docs, str) and docs:
        anchored["docs"] = anchored_source(folder, docs)
    elif isinstance(docs, dict):
        anchored["docs"] = {name: anchored_source(folder, str(source)) for name, source in docs.items()}
    if isinstance(packages := fields.get("packages"), dict):
        anchored["packages"] = {
            name: anchored_source(folder, given) if str(given).startswith((".", "~")) else given
            for name, given in packages.items()
        }
    return anchored
