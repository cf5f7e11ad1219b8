"""Print the closing summary of a command that starts or resumes a run."""

from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import typer

from orchestrator.errors import Incomplete
from orchestrator.report.check import JUNIT, VERDICT, Check, check_blocks
from orchestrator.report.console import say
from orchestrator.report.sheet import as_text
from orchestrator.report.summary import print_summary
from orchestrator.store.run_folder import RunFolder


def summarise(work: Callable[[], RunFolder]) -> RunFolder:
    """Do the work and print its table, also when it stops short."""
    try:
        run = work()
    except Incomplete as error:
        if error.run:
            print_summary(RunFolder(error.run))
        raise
    print_summary(run)
    say(f"Branches: {run.repository.path}")
    if (run.path / "report.html").exists():
        say(f"Report: {run.path / 'report.html'}")
    return run


def exit_with_verdict(found: Check, path: Path) -> NoReturn:
    print(as_text(check_blocks(found)), end="")
    say(f"Markdown: {path / VERDICT}\nJUnit: {path / JUNIT}\nReport: {path / 'report.html'}")
    raise typer.Exit(int(found.failed))
