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
        Option(
            "--since", metavar="VERSION", help="Add upgrade tasks from this release, and prefer changed API."
        ),
    ] = None,
    max_tasks: Annotated[
        int, Option("--max-tasks", metavar="N", min=1, max=200, help="At most this many.")
    ] = 30,
    out: Annotated[
        Path | None,
        Option(
            "--out",
            metavar="DIR",
            help="Where study.yaml and suite/ go. Default: here, if that is safe for your build.",
        ),
    ] = None,
    model: options.ModelName = None,
    assistant: Annotated[
        str | None,
        Option("--assistant", metavar="A", help="Words the tasks: a name, or {kind: NAME, OPTION: VALUE}."),
    ] = None,
    budget: options.Budget = None,
    base_url: options.BaseUrl = None,
    jobs: options.Jobs = None,
    sandbox: options.Sandbox = None,
    yes: options.Yes = False,
) -> None:
    """Write a study and a suite for a library, from what its examples and tests do."""
    import shlex

    from orchestrator.authoring.drills.generate import init
    from orchestrator.authoring.drills.review import review
    from orchestrator.authoring.drills.wording import assistant_entry
    from orchestrator.authoring.files import OWN_FOLDER, STUDY, SUITE, default_folder
    from orchestrator.report.console import console, say
    from orchestrator.report.figures import counted
    from orchestrator.report.sheet import show
    from orchestrator.study import Study

    flags = options.given(
        docs=docs, models=model, budget=budget, base_url=base_url, jobs=jobs, sandbox=sandbox
    )
    flags |= {"assistants": [assistant_entry(assistant)]} if assistant else {}
    folder = out or default_folder()
    if moved := not out and folder == OWN_FOLDER:
        say(f"Here setuptools would take suite/ and runs/ for packages, so they go into {folder}/.")
    made = init(package, folder, Study.from_flags(**flags), since=since, most=max_tasks, yes=yes)
    show(review(made, since), console())
    print(f"Wrote {folder / STUDY}, and {counted(len(made.made), 'valid task')} in {folder / SUITE}.")
    start = f"cd {folder} && orchestrate --study {STUDY}"
    print(f"Read them, then: {start if moved else f'orchestrate --study {shlex.quote(str(folder / STUDY))}'}")
