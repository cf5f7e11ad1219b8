"""`orchestrate replay`: play a trial's transcript in the terminal, or rerun it from its recording."""

from typing import TYPE_CHECKING, Annotated

import typer

from orchestrator.cli import options

if TYPE_CHECKING:
    from orchestrator.store.records import Trial
    from orchestrator.store.run_folder import RunFolder


def command(
    run: options.Run,
    trials: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TRIAL [TRIAL]]", help="PAIR/TASK/REP. With none, list them."),
    ] = None,
    speed: Annotated[
        float, typer.Option("--speed", metavar="X", min=0, help="Times the recorded pace; 0 for no pauses.")
    ] = 1.0,
    full: Annotated[bool, typer.Option("--full", help="Do not shorten tool calls and results.")] = False,
    rerun: Annotated[
        bool, typer.Option("--rerun", help="Run the assistant again against the recorded replies, for free.")
    ] = False,
    runs_dir: options.RunsDir = options.RUNS,
    jobs: options.Jobs = None,
) -> None:
    """Play a trial's transcript, or two side by side; or rerun trials from their recordings."""
    from orchestrator.errors import BadInput
    from orchestrator.report.console import console
    from orchestrator.report.replay import play
    from orchestrator.store.run_folder import find_run
    from orchestrator.workflows.replay import find_trials, playable

    folder = find_run(run, runs_dir)
    chosen = find_trials(folder, trials or [])
    if rerun:
        _rerun(folder, chosen or folder.needed, jobs or folder.study.jobs)
    elif not chosen:
        _list(folder)
    elif len(chosen) > 2:
        raise BadInput(f"{len(chosen)} trials do not fit side by side. Name one or two.")
    else:
        play([playable(folder, trial) for trial in chosen], console(), speed=speed, full=full)


def _list(run: "RunFolder") -> None:
    from orchestrator.report.console import console
    from orchestrator.report.replay import trial_list
    from orchestrator.report.sheet import show
    from orchestrator.spend import STAND_IN_NOTICE

    sheet = trial_list(run.meta.name, run.results())
    notices = [STAND_IN_NOTICE] if run.meta.stand_in else []
    show([sheet, *notices] if sheet.rows else ["No trial has been run."], console())


def _rerun(run: "RunFolder", trials: "list[Trial]", jobs: int) -> None:
    from orchestrator.errors import BadInput
    from orchestrator.report.console import printable
    from orchestrator.spend import STAND_IN_NOTICE
    from orchestrator.workflows.rerun import rerun

    results = rerun(
        run, trials, jobs, lambda result: print(printable(f"{result.trial}: {result.finding}"), flush=True)
    )
    same, parted = (sum(result.same is value for result in results) for value in (True, False))
    if not same + parted:
        raise BadInput(
            f"no trial of {run.path} can be rerun. Only finished trials through the gateway have a recording."
        )
    print(f"{same} of {same + parted} trials are the same" + (f"; {parted} parted." if parted else "."))
    if run.meta.stand_in:
        print(STAND_IN_NOTICE)
    raise typer.Exit(int(parted > 0))
