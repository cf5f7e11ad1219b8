"""The `deploy` metric: LangGraph's server, `langgraph dev`, starts and serves the script's graph.

Nothing is repaired first. One bad entry in a shared config stops the server for every graph, as it would
for a person who typed the command.
"""

import hashlib
import json

from orchestrator.ecosystems.python.langgraph_config import (
    CONFIG,
    BadConfig,
    declared_graphs,
    find_config,
    leads_to,
)
from orchestrator.errors import ScoringError
from orchestrator.sandbox.forkserver import Job, JobResult
from orchestrator.scoring.submission import Submission, variables
from orchestrator.store.records import POINTS, Measure
from prompts.files import Files

BOOT_SECONDS = 90
"""For the server's own start, on top of the task's time limit."""

_CONTROL = {
    CONFIG: json.dumps({"dependencies": ["."], "graphs": {"control": "./control.py:graph"}}).encode(),
    "control.py": (
        b"from langgraph.graph import MessagesState, StateGraph\n"
        b"builder = StateGraph(MessagesState).add_node('step', lambda state: {})\n"
        b"graph = builder.set_entry_point('step').compile()\n"
    ),
}


def measure(submission: Submission) -> Measure:
    files, script = submission.files, submission.script
    try:
        config = find_config(script, files)
        own = [entry.id for entry in declared_graphs(config, files) if leads_to(entry, script, files)]
    except BadConfig as problem:
        return Measure(value=0, evidence=str(problem))
    if not own:
        return Measure(value=0, evidence=f"{config} names no graph in {script}.")
    imported = submission.measures.get("import")
    # With folders, the config's `dependencies` could make importable what was not.
    if imported and imported.value == 0 and not any("/" in name and name.endswith(".py") for name in files):
        return Measure(value=0, evidence="The server was not started, because the script does not import.")
    outcome = _boot(submission, files, config)
    if served := [name for name in own if name in outcome.facts.get("served", ())]:
        return Measure(value=POINTS["deploy"], evidence=f"{outcome.account}\nServed: {', '.join(served)}")
    return Measure(value=0, evidence=f"{outcome.account}\nNot served: {', '.join(own)}")


def _boot(submission: Submission, files: Files, config: str) -> JobResult:
    """The scripts of one folder share a config, and so one start of the server."""

    def boot() -> JobResult:
        arguments = {"config": config, "graphs": [entry.id for entry in declared_graphs(config, files)]}
        with submission.offline_access() as access:
            env = variables(access)
            job = Job("deploy", _without_settings(files, env), arguments, env, lambda: seconds)
            outcome = submission.resources.pool.run(submission.environment, submission.spec.preload, job)
        if outcome.facts.get("served"):
            return outcome
        if files is _CONTROL:
            raise ScoringError("`langgraph dev` serves no graph at all in this environment", outcome.account)
        _boot(submission, _CONTROL, CONFIG)  # the failure is the files' only if a good graph is served
        return outcome

    seconds = submission.task.timeout + BOOT_SECONDS
    content = hashlib.sha256(ascii(sorted(files.items())).encode()).hexdigest()
    return submission.resources.once(("deploy", submission.environment.root, config, content), boot)


def _without_settings(files: Files, env: dict[str, str]) -> Files:
    """The server lets a `.env` override its environment, which would cut the graphs off from the gateway."""

    def kept(line: bytes) -> bool:
        return line.partition(b"=")[0].strip().removeprefix(b"export ").decode(errors="replace") not in env

    return {
        name: b"".join(line for line in content.splitlines(keepends=True) if kept(line))
        if name.endswith(".env")
        else content
        for name, content in files.items()
    }
