"""`orchestrate validate`."""

import textwrap
from typing import Annotated

import typer

from orchestrator.cli import options


def command(
    suite: Annotated[str, typer.Argument(metavar="SUITE", help="A shipped suite, or a suite's folder.")],
    task: options.Tasks = None,
    jobs: options.Jobs = None,
    as_of: options.AsOf = None,
    sandbox: options.Sandbox = None,
) -> None:
    """Prove a suite: each reference passes, and the untouched starter and each wrong solution fail."""
    from orchestrator.planning.consent import agree_to_sandbox
    from orchestrator.planning.loading_suite import load_suite
    from orchestrator.planning.plan import chosen_tasks
    from orchestrator.report.console import printable
    from orchestrator.sandbox.confinement import Sandbox
    from orchestrator.study import Study
    from orchestrator.workflows.validate import Validation, validate

    def show(result: Validation) -> None:
        lost = "; ".join(f"wrong/{name} fails {', '.join(metrics)}" for name, metrics in result.lost.items())
        lines = [f"FAILED {result.task}" if result.problems else f"ok     {result.task}  {lost}".rstrip()]
        print(
            printable("\n".join(lines + [textwrap.indent(p, " " * 7) for p in result.problems])), flush=True
        )

    study = Study.from_flags(
        **options.given(suite=suite, tasks=task, jobs=jobs, as_of=as_of, sandbox=sandbox)
    )
    loaded = load_suite(study.suite)
    tasks, isolation = chosen_tasks(study, loaded), Sandbox.detect(study.sandbox)
    agree_to_sandbox(isolation, trusted=True)
    results = validate(loaded, tasks, isolation, jobs=study.jobs, as_of=study.as_of, show=show)
    valid = sum(not result.problems for result in results)
    print(f"{valid} of {len(results)} tasks are valid.")
    raise typer.Exit(int(valid < len(results)))
