"""Write a run's trials in a format that other tools read."""

import json
from pathlib import Path

from orchestrator.errors import BadInput
from orchestrator.report.atif import trajectory
from orchestrator.store.run_folder import RunFolder


def export_atif(run: RunFolder, out: Path) -> list[Path]:
    """A file for each trial, as `PAIR__TASK__REP.json`."""
    results = {out / f"{result.trial.replace('/', '__')}.json": result for result in run.results()}
    for path in (path for path in results if path.exists()):
        raise BadInput(f"{path} already exists. Choose another --out, or remove the earlier export.")
    # A half-written export would stand in the way of the next try.
    for result in results.values():
        run.transcript(result.trial)
    try:
        out.mkdir(parents=True, exist_ok=True)
        for path, result in results.items():
            document = trajectory(run.meta, result, run.transcript(result.trial))
            path.write_text(json.dumps(document, indent=1) + "\n", encoding="ascii")
    except OSError as error:
        raise BadInput(f"cannot write to {out}: {error.strerror}. Choose another --out.") from None
    return list(results)
