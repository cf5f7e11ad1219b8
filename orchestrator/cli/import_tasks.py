"""`orchestrate import`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    path: Annotated[
        Path, Argument(metavar="PATH", help="An agent-eval folder, a plugin, or a skill or its evals.json.")
    ],
    out: Annotated[Path, Option("--out", metavar="DIR", help="A new or empty folder for the suite.")],
    library: Annotated[
        str | None,
        Option("--library", metavar="NAME", help="What the tasks are about: npm:NAME or pypi:NAME."),
    ] = None,
) -> None:
    """Convert Vercel's agent-eval, `claude plugin eval` or an Agent Skill's evals into a suite."""
    import shlex

    from orchestrator.authoring.importing.convert import import_tasks
    from orchestrator.report.console import printable
    from orchestrator.report.figures import counted

    made = import_tasks(path, out, library)
    lines = [f"Wrote {counted(len(made.tasks), 'task')} from {made.format} to {out}."]
    if made.library and not library:
        lines.append(f"The suite's library is {made.library}. Name another with --library, or in suite.yaml.")
    lines += ["Not carried over:", *(f"  {note}" for note in made.notes)] if made.notes else []
    if "study.yaml" in made.files:
        lines.append(
            f"Run them with and without the skill: orchestrate --study {shlex.quote(str(out / 'study.yaml'))}"
        )
    elif made.format == "agent-eval":
        lines.append(
            f"Add a reference/ to each task, then: orchestrate validate {shlex.quote(str(out.absolute()))}"
        )
    print(printable("\n".join(lines)))
