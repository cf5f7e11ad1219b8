"""Load and validate a suite from its folder: `suite.yaml`, and a folder for each task under `tasks/`."""

import os
import re
import tarfile
from collections.abc import Callable, Collection, Mapping
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from pydantic import ValidationError

from prompts.ecosystems import SUITE_RULES
from prompts.files import Files, below, read_archive, read_folder
from prompts.metrics import METRICS
from prompts.suite import ApiRules, Data, Entry, LibrarySpec, Service, Source, Suite, SuiteError, Task
from prompts.yaml_file import Location, YamlError, YamlFile, first_problem, unknown

SHIPPED = Path(__file__).parent / "suites"
_FROM_FOLDERS = ("id", "starter", "checks", "reference", "wrong", "right", "tasks", "files")
_TEST = re.compile(r"(^|/)(test_[^/]*\.py|[^/]*_test\.py|[^/]*\.test\.\w+)$")
_OWN_TEMPLATES = re.compile(r"\.([cm]?[jt]sx?|svelte|vue|astro|html|mdx|(ba|z)?sh)$")
"""Files in whose language `${NAME}` already has a meaning."""

Fetch = Callable[[str, str], bytes]
"""Gives a tar archive of a repository's commit. Raises OSError."""
Parsed = TypeVar("Parsed", bound=Data)


def shipped_suites() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob("*/suite.yaml"))


def find_suite(name_or_path: str) -> Path:
    if name_or_path in shipped_suites():
        return SHIPPED / name_or_path
    path = Path(name_or_path).expanduser()
    folder = path.parent if path.name == "suite.yaml" else path
    if (folder / "suite.yaml").is_file():
        return folder.resolve()
    if folder.is_dir():
        raise SuiteError(f"{folder} has no suite.yaml. Name the folder that holds it and tasks/.")
    raise SuiteError(f"{unknown('suite', name_or_path, shipped_suites())} A suite's folder works too.")


def load_suite(
    name_or_path: str | Path,
    parameters: Mapping[str, str] | None = None,
    fetch: Fetch | None = None,
    frozen: Files | None = None,
    *,
    only: Collection[str] = (),
    may_be_empty: bool = False,
) -> Suite:
    """`fetch` is needed for tasks with a `source`, unless the folder or `frozen` is a run's copy of it.

    If the suite has all the tasks in `only`, no others are read, so a fault in one of them does not matter.
    """
    folder = find_suite(str(name_or_path))
    try:
        files = {"suite.yaml": (folder / "suite.yaml").read_bytes()}
        files |= read_folder(folder, "checks")
        named = [f"tasks/{name}" for name in only]
        for part in named if named and all((folder / one).is_dir() for one in named) else ["tasks"]:
            files |= read_folder(folder, part)
        files |= {name: content for name, content in (frozen or {}).items() if name.startswith("sources/")}
        suite = _parse_suite(folder, dict(sorted(files.items())), parameters or {}, fetch)
    except YamlError as error:
        raise SuiteError(str(error)) from None
    except OSError as error:
        raise SuiteError(f"cannot read {error.filename}: {error.strerror}.") from None
    if not suite.tasks and not may_be_empty:
        ask = ", or ask your assistant to write the tasks" * (folder / "topics.md").exists()
        raise SuiteError(f"{folder} has no task. Add tasks/NAME/task.yaml{ask}.")
    return suite


def _parse_suite(folder: Path, files: Files, overrides: Mapping[str, str], fetch: Fetch | None) -> Suite:
    file = YamlFile.parse(str(folder / "suite.yaml"), files["suite.yaml"])
    _refuse_folder_keys(file)
    known = {"libraries": _parse_libraries(folder, file), "tasks": {}, "files": files}
    suite = _validate(Suite, {"name": folder.name, **file.data, **known}, file)
    for name in overrides.keys() - suite.parameters.keys():
        raise SuiteError(f"suite {suite.name}: {unknown('parameter', name, suite.parameters)}")
    suite = suite.model_copy(update={"parameters": {**suite.parameters, **overrides}})

    in_tasks = below(files, "tasks")
    names = sorted({path.partition("/")[0] for path in in_tasks if "/" in path})

    @cache
    def source_files(source: Source) -> Files:
        if source.archive in files:
            return read_archive(files[source.archive])
        if (folder / source.archive).is_file():
            files[source.archive] = (folder / source.archive).read_bytes()
        elif fetch:
            remote = re.match(r"[\w+]+://|[\w.-]+@[\w.-]+:", source.repo)
            files[source.archive] = fetch(
                source.repo if remote else anchored_source(folder, source.repo), source.commit
            )
        else:
            raise OSError(f"{folder / source.archive} is missing. Restore it from a copy of the run.")
        return read_archive(files[source.archive])

    tasks = {
        name: _parse_task(folder / "tasks" / name, below(in_tasks, name), suite, source_files)
        for name in names
    }
    return suite.model_copy(update={"tasks": tasks, "files": files})


def _parse_libraries(folder: Path, file: YamlFile) -> dict[str, LibrarySpec]:
    declared = file.data.get("libraries")
    if not declared or not isinstance(declared, dict):
        raise file.error(["libraries"], 'name the library under test, as in "libraries: {flask: {}}".')
    libraries = {}
    for key, given in declared.items():
        name, location = str(key), ["libraries", str(key)]
        if not re.fullmatch(r"(@\w[\w.-]*/)?[A-Za-z0-9][\w.-]*", name) or not isinstance(given or {}, dict):
            raise file.error(location, f'"{name}" must be a package\'s name, followed by its settings.')
        defaults = {"name": name, "requirements": [name], "modules": ()}
        library = _validate(LibrarySpec, {**defaults, **(given or {})}, file, location)
        rules = SUITE_RULES[library.ecosystem]
        if name.startswith("@") and not rules.has_scopes:
            other = next(one for one in SUITE_RULES if SUITE_RULES[one].has_scopes)
            fix = f'Add "ecosystem: {other}" to it.'
            raise file.error(location, f'"{name}" is the name of an {other} package. {fix}')
        modules = (
            library.modules if "modules" in (given or {}) else (name.replace("-", rules.hyphen_in_imports),)
        )
        libraries[name] = library.model_copy(
            update={
                "requirements": tuple(_anchored(folder, entry) for entry in library.requirements),
                "docs": library.docs and anchored_source(folder, library.docs),
                "modules": modules,
                "preload": library.preload or modules,
            }
        )
    return libraries


def _anchored(folder: Path, requirement: str) -> str:
    return os.path.normpath(folder / requirement) if requirement.startswith(".") else requirement


def anchored_source(folder: Path, source: str) -> str:
    """A docs source as typed in a file in `folder`, made independent of the working directory."""
    if re.match(r"https?://|package:|sdist:", source, re.IGNORECASE):
        return source
    return os.path.normpath(folder.absolute() / Path(source).expanduser())


def _parse_task(folder: Path, files: Files, suite: Suite, source_files: Callable[[Source], Files]) -> Task:
    if "task.yaml" not in files:
        raise SuiteError(f"{folder} has no task.yaml. Add one, or move the folder out of tasks/.")
    file = YamlFile.parse(str(folder / "task.yaml"), files["task.yaml"])
    _refuse_folder_keys(file)
    only_library = {"library": next(iter(suite.libraries))} if len(suite.libraries) == 1 else {}
    task = _validate(Task, {**only_library, **file.data, "id": folder.name}, file)
    if task.library not in suite.libraries:
        raise file.error(["library"], unknown("library", task.library, suite.libraries))
    if PurePosixPath(task.file).is_absolute() or ".." in PurePosixPath(task.file).parts:
        raise file.error(["file"], "file: must be a path inside the workspace, such as solution.py.")
    try:
        source = source_files(task.source) if task.source else {}
    except (OSError, EOFError, tarfile.TarError) as error:
        raise file.error(["source"], f"source: {error}") from None

    starter = below(files, "starter")
    if task.file and not task.source and SUITE_RULES[suite.libraries[task.library].ecosystem].fills_starter:
        starter = _filled(starter, suite.parameters)
    shared, own = below(suite.files, "checks"), below(files, "checks")
    uses_shared = own or task.commands or task.service or any(map(_TEST.search, shared))
    task = task.model_copy(
        update={
            "prompt": _fill(task.prompt.encode(), suite.parameters).decode().strip(),
            "starter": source | starter,
            "checks": _filled(shared | own, suite.parameters) if uses_shared else {},
            "reference": _filled(below(files, "reference"), suite.parameters),
            "wrong": _solutions(_filled(below(files, "wrong"), suite.parameters)),
            "right": _solutions(_filled(below(files, "right"), suite.parameters)),
        }
    )
    return task.model_copy(update={"metrics": _metrics(task, file)})


def _solutions(files: Files) -> dict[str, Files]:
    """Group the files by their top folder."""
    return {name: below(files, name) for name, slash, _ in (path.partition("/") for path in files) if slash}


def _metrics(task: Task, file: YamlFile) -> tuple[str, ...]:
    implied = [name for name, metric in METRICS.items() if metric.needs and getattr(task, metric.needs)]
    # checks/ may hold only the scripts that the commands or the service run.
    if task.checks and (task.commands or task.service) and not any(map(_TEST.search, task.checks)):
        implied.remove("behaviour")
    metrics = tuple(dict.fromkeys([*task.metrics, *implied]))
    for name in metrics:
        if (needs := METRICS[name].needs) and name not in implied:
            part = {"rubric": "a rubric", "checks": "checks/"}.get(needs, f"`{needs}`")
            raise file.error(["metrics"], f'the metric "{name}" needs {part}. Add it, or drop the metric.')
        if METRICS[name].runs_file and not task.file:
            raise file.error(
                ["metrics"], f'the metric "{name}" runs the task\'s `file`. Add one, or drop the metric.'
            )
    return metrics


def _filled(files: Files, parameters: Mapping[str, str]) -> Files:
    return {
        path: content if _OWN_TEMPLATES.search(path) else type(content)(_fill(content, parameters))
        for path, content in files.items()
    }


def _fill(content: bytes, parameters: Mapping[str, str]) -> bytes:
    for name, value in parameters.items():
        content = content.replace(f"${{{name}}}".encode(), value.encode())
    return content


def _refuse_folder_keys(file: YamlFile) -> None:
    for key in _FROM_FOLDERS:
        if key in file.data:
            raise file.error([key], f'"{key}" comes from the folders beside this file. Remove the key.')


def _validate(model: type[Parsed], fields: dict[str, Any], file: YamlFile, at: Location = ()) -> Parsed:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        known = (
            model.model_fields
            | ApiRules.model_fields
            | Entry.model_fields
            | Source.model_fields
            | Service.model_fields
        )
        keys = {field.alias or name for name, field in known.items()}
        location, message = first_problem(error, keys - set(_FROM_FOLDERS))
        raise file.error([*at, *location], message) from None
