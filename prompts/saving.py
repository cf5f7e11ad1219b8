"""Write suites and tasks as the folders that `loader.py` reads."""

from collections.abc import Mapping
from pathlib import Path

import yaml

from prompts.files import Files, save_files
from prompts.suite import FOLDERS, LibrarySpec, Task


class _Dumper(yaml.SafeDumper):
    """Writes text of several lines as a block, which is easy to edit."""


_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, "|" if "\n" in text else None
    ),
)


def as_yaml(value: object) -> bytes:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110).encode()


def task_files(task: Task) -> Files:
    """Return the task's folder, by paths from the suite's."""
    keys = task.model_dump(mode="json", by_alias=True, exclude={"id", *FOLDERS}, exclude_defaults=True)
    entry = keys.pop("entry", {})
    files = {"task.yaml": as_yaml(keys | entry | {"metrics": list(task.metrics)})}
    folders = {"starter": task.starter, "reference": task.reference, "checks": task.checks}
    folders |= {f"wrong/{name}": held for name, held in task.wrong.items()}
    folders |= {f"right/{name}": held for name, held in task.right.items()}
    for folder, held in folders.items():
        files |= {f"{folder}/{name}": content for name, content in held.items()}
    return {f"tasks/{task.id}/{name}": content for name, content in files.items()}


def save_suite(folder: Path, libraries: Mapping[str, LibrarySpec], files: Files, **keys: object) -> None:
    """Write the files, and a `suite.yaml` with these libraries and further `keys`."""
    specs = {
        name: spec.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        for name, spec in libraries.items()
    }
    save_files(folder, files | {"suite.yaml": as_yaml({**keys, "libraries": specs})})
