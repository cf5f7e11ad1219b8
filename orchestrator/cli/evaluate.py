"""`orchestrate evaluate`: score a run again, or a folder of code."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from orchestrator.cli import options


def command(
    typed: Context,
    target: Annotated[
        str,
        Argument(metavar="RUN|FOLDER", help="A run, or a folder of PAIR/FILE or PAIR/TASK/ trees."),
    ],
    suite: options.Suite = None,
    experiment: Annotated[
        list[str] | None, Option("--experiment", metavar="E", help="Only this pair.")
    ] = None,
    script: Annotated[list[str] | None, Option("--script", metavar="F", help="Only this script.")] = None,
    task: options.Tasks = None,
    as_of: options.AsOf = None,
    judge: options.Judge = None,
    script_model: options.ScriptModel = None,
    run_name: Annotated[
        str | None,
        Option("--run-name", metavar="NAME", help="Name the new run. A RUN is copied to it first."),
    ] = None,
    runs_dir: options.RunsDir = options.RUNS,
    jobs: options.Jobs = None,
    budget: options.Budget = None,
    base_url: options.BaseUrl = None,
    sandbox: options.Sandbox = None,
    yes: options.Yes = False,
) -> None:
    """Score a run again, keeping its earlier scores, or score code that was made elsewhere."""
    from orchestrator.cli.outcome import summarise
    from orchestrator.store.run_folder import find_run
    from orchestrator.store.writer import new_run_path
    from orchestrator.workflows.evaluate.rescore import Selection, evaluate_folder, evaluate_run

    flags, path, folder = options.settings(typed), new_run_path(runs_dir, run_name), Path(target)
    tasks = [name for one in task or () for name in one.split(",")]
    selection = Selection(experiment or (), [*(script or ()), *tasks])
    if folder.is_dir() and not (folder / "meta.json").exists():
        summarise(lambda: evaluate_folder(folder, flags, selection, path, yes=yes))
    else:
        run = find_run(target, runs_dir)
        summarise(lambda: evaluate_run(run, flags, selection, copy_to=path if run_name else None, yes=yes))
