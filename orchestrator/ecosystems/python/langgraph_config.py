"""Read which graphs a trial's `langgraph.json` declares, and in which files."""

import json
import posixpath
import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from orchestrator.ecosystems.scripts import loosely
from prompts.files import Files

CONFIG = "langgraph.json"


@dataclass(frozen=True)
class DeclaredGraph:
    """An entry under `graphs`."""

    id: str
    file: str
    variable: str


class BadConfig(Exception):
    """There is no `langgraph.json` that could serve anything."""


def find_config(script: str, files: Files) -> str:
    for folder in PurePosixPath(script).parents:
        if (name := (folder / CONFIG).as_posix()) in files:
            return name
    raise BadConfig(f"There is no {CONFIG}.")


def declared_graphs(config: str, files: Files) -> list[DeclaredGraph]:
    try:
        content = json.loads(files[config])
    except (ValueError, RecursionError) as error:
        raise BadConfig(f"{config} is not JSON: {error}.") from None
    graphs = content.get("graphs") if isinstance(content, dict) else None
    if not isinstance(graphs, dict) or not graphs:
        raise BadConfig(f'{config} has no "graphs" that maps names to FILE:VARIABLE.')
    declared = []
    for name, entry in graphs.items():
        target, _, variable = str(entry.get("path") if isinstance(entry, dict) else entry).partition(":")
        file = target if target.endswith(".py") else target.replace(".", "/") + ".py"
        declared.append(DeclaredGraph(name, posixpath.normpath(posixpath.join(config, "..", file)), variable))
    return declared


def graph_variables(script: str, files: Files) -> list[str]:
    """The script's variables that the config names, even if it misspells the file's name."""
    try:
        declared = declared_graphs(find_config(script, files), files)
    except BadConfig:
        return []
    return [entry.variable for entry in declared if loosely(entry.file) == loosely(script)]


def leads_to(entry: DeclaredGraph, script: str, files: Files) -> bool:
    """Whether the entry's file is the script, a copy of it, or a wrapper that builds no graph of its own."""
    if entry.file == script or files.get(entry.file) == files[script]:
        return True
    source = files.get(entry.file, b"").decode(errors="replace")
    stem = re.escape(PurePosixPath(script).stem)
    loads = rf"""(?m)^\s*(from|import)\s+\.?{stem}\b|import_module\(["']{stem}["']|["'/]{stem}\.py["']"""
    return bool(re.search(loads, source)) and not re.search(r"\.compile\(|create_\w*agent\(", source)
