"""`orchestrate check`: did changed docs or a new version make a baseline's tasks worse?"""

from enum import StrEnum
from typing import Annotated

from typer import Option

from orchestrator.cli import options


class Inconclusive(StrEnum):
    PASS = "pass"
    FAIL = "fail"


def command(
    baseline: Annotated[str, Option("--baseline", metavar="RUN", help="The run to hold the change against.")],
    docs: options.Docs = None,
    package: Annotated[
        str | None,
        Option(
            "--package",
            metavar="P",
            help="The new version: NAME for the newest, NAME==VERSION, or a project's path.",
        ),
    ] = None,
    suite: Annotated[str | None, Option("--suite", metavar="DIR", help="Where the suite lies now.")] = None,
    on_inconclusive: Annotated[
        Inconclusive, Option("--on-inconclusive", help="Whether such a verdict exits 0 or 1.")
    ] = Inconclusive.PASS,
    margin: Annotated[
        float, Option("--margin", metavar="SHARE", min=0.001, max=1, help="The change that counts as none.")
    ] = 0.1,
    until_decided: Annotated[
        bool, Option("--until-decided", help="Stop after the first repetition that gives a verdict.")
    ] = False,
    run_name: options.RunName = None,
    runs_dir: options.RunsDir = options.RUNS,
    jobs: options.Jobs = None,
    budget: options.Budget = None,
    yes: options.Yes = False,
    sandbox: options.Sandbox = None,
) -> None:
    """Run a baseline's study on changed docs or a new version. Exit 1 if its tasks got worse."""
    from orchestrator.cli.outcome import exit_with_verdict
    from orchestrator.store.records import CheckSettings
    from orchestrator.store.run_folder import find_run
    from orchestrator.store.writer import new_run_path
    from orchestrator.workflows.check import check, study_again

    earlier = find_run(baseline, runs_dir)
    changes = options.given(docs=docs, suite=suite, jobs=jobs, budget=budget, sandbox=sandbox)
    study = study_again(earlier, package=package, until_decided=until_decided, **changes)
    asked = CheckSettings(margin=margin, fail_if_inconclusive=on_inconclusive == Inconclusive.FAIL)
    path = new_run_path(runs_dir, run_name)
    exit_with_verdict(check(earlier, study, path, asked, yes=yes), path)
