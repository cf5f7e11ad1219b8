"""Recognise the format of the user's tasks, convert them, and write the suite into a new folder."""

import re
from pathlib import Path

from contexts.corpus.snapshot import check_vacant
from orchestrator.authoring.importing import agent_eval, plugin_evals, skill_evals
from orchestrator.authoring.importing.converted import Converted
from orchestrator.errors import BadInput
from orchestrator.output import write_new
from prompts.files import read_file
from prompts.saving import as_yaml

_LIBRARY = re.compile(r"(npm|pypi):((?:(?<=npm:)@\w[\w.-]*/)?[A-Za-z0-9][\w.-]*)(.*)")


def import_tasks(path: Path, out: Path, library: str | None = None) -> Converted:
    check_vacant(out)
    converted = _convert(path.expanduser().resolve())
    if not converted.tasks:
        raise BadInput("\n".join([f"no task in {path} can be imported.", *converted.notes]))
    if converted.format == "agent-eval" and library and not library.startswith("npm:"):
        raise BadInput("agent-eval's tasks are npm projects. Write --library npm:NAME.")
    converted.library = library or converted.library
    # A skill needs no library. Its environment then holds only pytest, which every Python one has.
    if not (named := _LIBRARY.fullmatch(converted.library or "pypi:pytest")):
        raise BadInput(f'"{converted.library}" names no library. Write --library npm:NAME or pypi:NAME.')
    ecosystem, name, version = named.groups()
    spec = {"name": name, "ecosystem": ecosystem, "requirements": [name + version]}
    libraries = {name: spec} if converted.library else {converted.subject: spec | {"modules": [name]}}
    about = {"description": f"Imported from {converted.format}.", "libraries": libraries}
    # suite.yaml comes last, so that an import that was killed leaves no suite with tasks missing.
    files = {**converted.files, "suite.yaml": as_yaml(about)}
    write_new(out, ((name, read_file(one) if isinstance(one, Path) else one) for name, one in files.items()))
    return converted


def _convert(path: Path) -> Converted:
    if not path.exists():
        raise BadInput(f"{path} does not exist. Name an agent-eval folder, or a skill's evals.json.")
    if file := skill_evals.evals_file(path):
        return skill_evals.convert(file)
    if folders := agent_eval.eval_folders(path):
        return agent_eval.convert(path, folders)
    if folders := plugin_evals.case_folders(path):
        return plugin_evals.convert(path, folders)
    raise BadInput(
        f"{path} holds neither agent-eval's evals/NAME/PROMPT.md, nor a skill's evals/evals.json, "
        "nor a plugin's evals/CASE/prompt.md or case.yaml. "
        "Other formats must be rewritten as docs/suites.md shows."
    )
