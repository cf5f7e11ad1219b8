"""`orchestrate export`: write a run's transcripts, or a suite's tasks, in a format that other tools read."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from orchestrator.cli import options


def command(
    out: Annotated[
        Path, Option("--out", metavar="DIR", help="Gets a file for each trial, or a folder for each task.")
    ],
    run: Annotated[
        str | None, Argument(metavar="RUN", help="For atif: a run's name, its path, or `latest`.")
    ] = None,
    form: Annotated[
        Literal["atif", "harbor"], Option("--format", help="Harbor's format for transcripts, or for tasks.")
    ] = "atif",
    suite: Annotated[str | None, Option("--suite", metavar="S", help="For harbor: the suite.")] = None,
    task: options.Tasks = None,
    jobs: options.Jobs = None,
    sandbox: options.Sandbox = None,
    runs_dir: options.RunsDir = options.RUNS,
) -> None:
    """Write a run's transcripts and results, or a suite's tasks, for other tools."""
    from orchestrator.errors import BadInput
    from orchestrator.store.run_folder import find_run
    from orchestrator.workflows.export import export_atif

    if form == "atif" and run and not suite and not task:
        print(f"{len(export_atif(find_run(run, runs_dir), out))} {form} files in {out}")
    elif form == "harbor" and suite and not run:
        _harbor(out, options.given(suite=suite, tasks=task, jobs=jobs, sandbox=sandbox))
    else:
        raise BadInput("give a RUN for its transcripts, or --suite SUITE --format harbor for its tasks.")


def _harbor(out: Path, flags: dict[str, object]) -> None:
    from orchestrator.authoring.harbor import DIFFERENCES, export_harbor
    from orchestrator.errors import BadInput
    from orchestrator.planning.consent import agree_to_sandbox
    from orchestrator.planning.loading_suite import load_suite
    from orchestrator.planning.plan import chosen_tasks
    from orchestrator.report.console import printable
    from orchestrator.report.figures import counted
    from orchestrator.sandbox.confinement import Sandbox
    from orchestrator.study import Study

    study = Study.from_flags(**flags)
    suite, sandbox = load_suite(study.suite), Sandbox.detect(study.sandbox)
    tasks = chosen_tasks(study, suite)
    agree_to_sandbox(sandbox, trusted=True)
    left_out = export_harbor(suite, tasks, out, sandbox, study.jobs)
    reasons = [f"Left out {name}: {reason}." for name, reason in left_out.items()]
    if len(left_out) == len(tasks):
        raise BadInput("\n".join(["no task can be exported.", *reasons]))
    wrote = f"Wrote {counted(len(tasks) - len(left_out), 'Harbor task')} to {out}."
    print(printable("\n".join([wrote, *reasons, *DIFFERENCES])))
