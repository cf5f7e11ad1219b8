"""Print the closing summary of a command that starts or resumes a run."""

from collections.abc import Callable

from orchestrator.errors import Incomplete
from orchestrator.report.console import say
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
