"""Write a run's trials in a format that other tools read."""

import json
from pathlib import Path

from orchestrator.output import write_new
from orchestrator.report.atif import trajectory
from orchestrator.store.records import Result
from orchestrator.store.run_folder import RunFolder


def export_atif(run: RunFolder, out: Path) -> list[str]:
    """Write a file for each trial, as `PAIR__TASK__REP.json`. Return their names."""

    def file(result: Result) -> tuple[str, bytes]:
        document = trajectory(run.meta, result, run.transcript(result.trial))
        return f"{result.trial.replace('/', '__')}.json", f"{json.dumps(document, indent=1)}\n".encode()

    return write_new(out, map(file, run.results()))
