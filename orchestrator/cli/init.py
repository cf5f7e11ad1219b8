"""`orchestrate init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from orchestrator.cli import options


def command(
    package: Annotated[
        str, Argument(metavar="PACKAGE", help="NAME, NAME==VERSION, npm:NAME, or a project's path.")
    ],
    docs: options.Docs = None,
    since: Annotated[
        str | None,
        Option("--since", metavar="VERSION", help="Prefer API that has changed since this release."),
    ] = None,
    max_tasks: Annotated[
        int, Option("--max-tasks", metavar="N", min=1, max=200, help="At most this many.")
    ] = 30,
    out: Annotated[Path, Option("--out", metavar="DIR", help="Where study.yaml and suite/ go.")] = Path(),
    model: options.ModelName = None,
    budget: options.Budget = None,
    base_url: options.BaseUrl = None,
    jobs: options.Jobs = None,
    sandbox: options.Sandbox = None,
    yes: options.Yes = False,
) -> None:
    """Write a study and a suite for a library, from the examples in its docs."""
    import shlex

    from orchestrator.report.figures import counted
    from orchestrator.study import Study
    from orchestrator.workflows.init.files import STUDY, SUITE
    from orchestrator.workflows.init.generate import init

    flags = options.given(
        docs=docs, models=model, budget=budget, base_url=base_url, jobs=jobs, sandbox=sandbox
    )
    made = init(package, out, Study.from_flags(**flags), since=since, most=max_tasks, yes=yes)
    print(f"Wrote {out / STUDY}, and {counted(len(made.tasks), 'valid task')} in {out / SUITE}.")
    if since:
        print(f"{made.on_changed_api} of them are about API that has changed since {since}.")
    if plain := sum(not task.checks for task in made.tasks):
        fix = (
            ""
            if plain < len(made.tasks)
            else " With ANTHROPIC_API_KEY set, a model words them and adds checks."
        )
        print(f"{plain} of them use the prose around their example, so they favour those docs.{fix}")
    print(f"Read them, then: orchestrate --study {shlex.quote(str(out / STUDY))}")
