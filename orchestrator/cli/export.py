"""`orchestrate export`: write a run's transcripts in a format that other tools read."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from orchestrator.cli import options


def command(
    run: options.Run,
    out: Annotated[Path, Option("--out", metavar="DIR", help="Gets a JSON file for each trial.")],
    form: Annotated[Literal["atif"], Option("--format", help="Harbor's trajectory format.")] = "atif",
    runs_dir: options.RunsDir = options.RUNS,
) -> None:
    """Write each trial's transcript and result for other tools."""
    from orchestrator.store.run_folder import find_run
    from orchestrator.workflows.export import export_atif

    print(f"{len(export_atif(find_run(run, runs_dir), out))} {form} files in {out}")
