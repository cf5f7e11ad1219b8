"""`orchestrate list`: print the assistants, contexts, suites, tasks or runs."""

import json
from collections.abc import Callable, Mapping
from typing import Annotated, Literal

from typer import Argument

from orchestrator.cli import options

_ONLY_IN_JSON = ("prompt", "path", "installed")


def command(
    what: Annotated[Literal["assistants", "contexts", "suites", "tasks", "runs"], Argument()],
    suite: options.Suite = None,
    runs_dir: options.RunsDir = options.RUNS,
    as_json: options.Json = False,
) -> None:
    """List the assistants, contexts, suites, a suite's tasks, or your runs."""
    from orchestrator.report.console import console, say
    from orchestrator.report.sheet import ReportTable, show
    from orchestrator.workflows import listing

    listers: dict[str, Callable[[], listing.Rows]] = {
        "assistants": listing.list_assistants,
        "contexts": listing.list_contexts,
        "suites": listing.list_suites,
        "tasks": lambda: listing.list_tasks(suite or "langgraph"),
        "runs": lambda: listing.list_runs(runs_dir),
    }
    rows = listers[what]()
    if as_json:
        print(json.dumps(rows, indent=2))
    elif not rows:
        say(f"There is no run in {runs_dir}/.")
    elif what == "assistants":
        print("\n\n".join(_assistant(row) for row in rows))
    else:
        keys = [key for key in rows[0] if key not in _ONLY_IN_JSON]
        cells = [[_cell(row[key]) for key in keys] for row in rows]
        show([ReportTable(what.capitalize(), keys, cells, labels=len(keys))], console())


def _assistant(row: Mapping[str, object]) -> str:
    details = {
        "version": row["version"] if row["installed"] else "not installed",
        "tested": row["tested_version"],
        "credential": row["credential"],
        "install": row["install"],
    }
    lines = [f"    {label:<12}{value}" for label, value in details.items() if value]
    return "\n".join([f"{row['name']}: {row['summary']}", *lines])


def _cell(value: object) -> str:
    return ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)
