"""`orchestrate resume`: continue an unfinished run."""

from typing import Annotated

from typer import Option

from orchestrator.cli import options


def command(
    run: options.Run,
    runs_dir: options.RunsDir = options.RUNS,
    jobs: options.Jobs = None,
    budget: options.Budget = None,
    cluster: options.Cluster = None,
    # The run was agreed to when it began. Scripts that pass --yes everywhere should work all the same.
    yes: Annotated[bool, Option("--yes", "-y", hidden=True)] = False,
) -> None:
    """Run only what a run still lacks, and check that it is whole."""
    from orchestrator.cli.outcome import exit_with_verdict, summarise
    from orchestrator.store.run_folder import find_run
    from orchestrator.study import Study
    from orchestrator.workflows.check import resume_check
    from orchestrator.workflows.resume import resume_run

    checked = Study.from_flags(**options.given(budget=budget, cluster=cluster))
    found = find_run(run, runs_dir, ("study", "check"))
    if found.meta.purpose == "check":
        exit_with_verdict(resume_check(found, jobs=jobs, budget=checked.budget, cluster=cluster), found.path)
    summarise(lambda: resume_run(found, jobs=jobs, budget=checked.budget, cluster=cluster))
