"""`orchestrate init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from orchestrator.cli import options


def command(
    package: Annotated[
        str, Argument(metavar="PACKAGE", help="NAME, NAME==VERSION, npm:NAME, or a project's path.")
    ],
    more_files: Annotated[list[Path] | None, Argument(hidden=True)] = None,
    docs: options.Docs = None,
    since: Annotated[
        str | None,
        Option(
            "--since", metavar="VERSION", help="What is new is what came after this. Default: a year ago."
        ),
    ] = None,
    topic_files: Annotated[
        list[Path] | None,
        Option("--from", metavar="FILE...", help="Add topics from issues, commits or transcripts."),
    ] = None,
    beside: Annotated[
        list[str] | None,
        Option("--with", metavar="PACKAGE", help="Another package that tasks may use. Repeatable."),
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
        Option("--assistant", metavar="A", help="Writes the tasks: a name, or {kind: NAME, OPTION: VALUE}."),
    ] = None,
    screen: Annotated[
        bool, Option("--screen/--no-screen", help="Find which of the written tasks need the docs.")
    ] = True,
    budget: options.Budget = None,
    base_url: options.BaseUrl = None,
    jobs: options.Jobs = None,
    sandbox: options.Sandbox = None,
    yes: options.Yes = False,
) -> None:
    """Write a study for a library, and have an assistant write its tasks, or else write drills."""
    import shlex

    from orchestrator.authoring.files import OWN_FOLDER, SKILL, STUDY, SUITE, TOPICS, default_folder
    from orchestrator.authoring.init import Request, init
    from orchestrator.authoring.review import init_review
    from orchestrator.errors import BadInput
    from orchestrator.report.console import console, say
    from orchestrator.report.figures import counted
    from orchestrator.report.sheet import show
    from orchestrator.study import Study

    if more_files and not topic_files:
        raise BadInput(f"init takes one package. To add {more_files[0]} to its environment, use --with.")
    flags = options.given(
        docs=docs, models=model, budget=budget, base_url=base_url, jobs=jobs, sandbox=sandbox
    )
    folder, files = out or default_folder(), [*(topic_files or ()), *(more_files or ())]
    if moved := not out and folder == OWN_FOLDER:
        say(f"Here setuptools would take suite/ and runs/ for packages, so they go into {folder}/.")
    settings = Study.from_flags(**flags)
    made = init(
        Request(package, folder, settings, assistant, since, max_tasks, files, beside or (), screen, yes)
    )
    show(init_review(made), console())
    tasks = counted(len(made.tasks), "valid task" if made.has_author else "drill")
    print(f"Wrote {folder / STUDY}, {folder / SUITE / TOPICS}, and {tasks} in {folder / SUITE}.")
    if not made.has_author:
        print(f'To test your docs, ask your assistant to write the tasks: "Follow {folder / SKILL}".')
    elif all(task.drill for task in made.tasks):
        say(f"The assistant wrote no valid task. Its transcripts are in {folder / 'runs/authoring/runs'}.")
        raise Exit(1)
    start = f"cd {folder} && orchestrate --study {STUDY}"
    print(f"Read them, then: {start if moved else f'orchestrate --study {shlex.quote(str(folder / STUDY))}'}")
