"""Scripts for the LangGraph tasks, with model-labelled expected scores.

An entry of `samples/TASK.yaml` has a `source`, or an `edit` of the task's reference solution. `loses` lists
the metrics that it should fail, `loses_2025` the same where the packages of 2025 differ, and `open` those
that could go either way.
"""

import json
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

import yaml

from orchestrator.gateway.models import DEFAULT_MODELS
from orchestrator.store.records import POINTS
from prompts.files import Files
from prompts.loader import load_suite
from prompts.suite import Task

STUDY_DAY = date(2025, 4, 2)


@dataclass(frozen=True)
class Sample:
    task: Task
    files: Files
    expected: dict


@cache
def samples(as_of=None):
    suite = load_suite("langgraph", {"model": "claude-3-5-sonnet-latest"} if as_of else {})
    found = {}
    for task in suite.tasks.values():
        text = (Path(__file__).with_name("samples") / f"{task.id}.yaml").read_text()
        text = text.replace("${openai}", "gpt-4o" if as_of else DEFAULT_MODELS["openai"])
        entries = yaml.safe_load(text.replace("${model}", suite.parameters["model"]))
        entries["reference"] = {"edit": []}
        for name, files in task.wrong.items():
            entries[name] = {"source": files[task.file].decode(), "loses": ["behaviour"]}
        found |= {f"{task.id}/{name}": _sample(task, entry, as_of) for name, entry in entries.items()}
    return found


def _sample(task, entry, as_of):
    source = entry.get("source") or task.reference[task.file].decode()
    for old, new in entry.get("edit", ()):
        assert old in source, old
        source = source.replace(old, new)
    graphs = {task.id: f"./{task.file}:{entry.get('variable', 'graph')}"}
    config = json.dumps({"dependencies": ["."], "graphs": graphs, "env": ".env"})
    files = {task.file: source, "langgraph.json": config, **entry.get("files", {})}
    loses = entry.get("loses_2025" if as_of and "loses_2025" in entry else "loses", ())
    metrics = [name for name in task.metrics if name not in ("judge", *entry.get("open", ()))]
    expected = {name: 0 if name in loses else POINTS[name] for name in metrics}
    return Sample(task, {name: text.encode() for name, text in files.items()}, expected)
