"""`orchestrate publish`: write a leaderboard and its history as a static site."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from orchestrator.cli import options


def command(
    runs: Annotated[
        list[str], Argument(metavar="RUN...", help="Runs to add, or the results.json of another site.")
    ],
    out: Annotated[Path, Option("--out", metavar="DIR", help="The site's folder.")] = Path("leaderboard"),
    with_transcripts: Annotated[
        bool, Option("--with-transcripts", help="Also publish each trial's prompt, messages and code.")
    ] = False,
    runs_dir: options.RunsDir = options.RUNS,
) -> None:
    """Write a static site with a leaderboard, a history, the method, the data and a badge."""
    from orchestrator.report.console import printable, say, warn
    from orchestrator.report.figures import counted
    from orchestrator.report.site.entries import why_partial
    from orchestrator.workflows.publish import publish

    published = publish(runs, runs_dir, out, with_transcripts=with_transcripts)
    for run in published:
        if run.stand_in:
            warn(f"{run.name} was made with the stand-in, not a real model. Every page says so.")
        if reason := why_partial(run, published):
            warn(f"{run.name} is in the data, and replaces no result on the site: {reason}.")
        elif run.not_run:
            warn(f"{run.name} is unfinished: {counted(run.not_run, 'trial')} did not run.")
    say(f"Published {counted(len(published), 'run')}.")
    print(printable(str(out / "index.html")))
