"""`orchestrate validate`."""

import textwrap
from typing import Annotated

import typer

from orchestrator.cli import options


def command(
    suite: Annotated[str, typer.Argument(metavar="SUITE", help="A shipped suite, or a suite's folder.")],
    task: options.Tasks = None,
    mutants: Annotated[
        int, typer.Option("--mutants", metavar="N", min=0, help="The most mutants of each reference.")
    ] = 8,
    jobs: options.Jobs = None,
    as_of: options.AsOf = None,
    sandbox: options.Sandbox = None,
) -> None:
    """Prove a suite: references pass, starters and junk fail. Report how many mutants each task catches."""
    from orchestrator.authoring.proof import Validation, validate
    from orchestrator.planning.consent import agree_to_sandbox
    from orchestrator.planning.loading_suite import load_suite
    from orchestrator.planning.plan import chosen_tasks
    from orchestrator.report.console import printable
    from orchestrator.sandbox.confinement import Sandbox
    from orchestrator.study import Study

    def show(result: Validation) -> None:
        facts = [f"strength {result.caught}/{result.mutants}"] if result.mutants else []
        facts += [f"wrong/{name} fails {', '.join(metrics)}" for name, metrics in result.lost.items()]
        first = f"FAILED {result.task}" if result.problems else f"ok     {result.task}  {'; '.join(facts)}"
        details = [textwrap.indent(line, " " * 7) for line in (*result.problems, *result.weaknesses)]
        print(printable("\n".join([first.rstrip(), *details])), flush=True)

    study = Study.from_flags(
        **options.given(suite=suite, tasks=task, jobs=jobs, as_of=as_of, sandbox=sandbox)
    )
    loaded = load_suite(study.suite)
    tasks, isolation = chosen_tasks(study, loaded), Sandbox.detect(study.sandbox)
    agree_to_sandbox(isolation, trusted=True)
    results = validate(
        loaded, tasks, isolation, jobs=study.jobs, as_of=study.as_of, most_mutants=mutants, show=show
    )
    if tried := sum(result.mutants for result in results):
        caught = sum(result.caught for result in results)
        print(f"They catch {caught} of {tried} mutants ({caught / tried:.0%}).")
    valid = sum(not result.problems for result in results)
    print(f"{valid} of {len(results)} tasks are valid.")
    raise typer.Exit(int(valid < len(results)))
