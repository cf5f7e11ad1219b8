"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Run = Annotated[str, typer.Argument(metavar="RUN", help="A run's name, its path, or `latest`.")]
RunsDir = Annotated[Path, typer.Option("--runs-dir", metavar="DIR", help="Where runs are kept.")]
RunName = Annotated[
    str | None, typer.Option("--run-name", metavar="NAME", help="Default: the date and time.")
]
Suite = Annotated[
    str | None,
    typer.Option("--suite", "--cases", metavar="S", help="A shipped suite or a folder. Default: langgraph."),
]
Tasks = Annotated[
    list[str] | None,
    typer.Option("--task", "--case-id", metavar="T", help="Repeatable or comma-separated. Default: all."),
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", metavar="N", min=1, help="How many at a time. Default: 2.")
]
Budget = Annotated[float | None, typer.Option("--budget", metavar="USD", help="A cap on all that is spent.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before paid work.")]
BaseUrl = Annotated[str | None, typer.Option("--base-url", metavar="URL", help="A compatible endpoint.")]
Judge = Annotated[str | None, typer.Option("--judge", metavar="M", help="A model, openai:MODEL, or none.")]
ScriptModel = Annotated[
    str | None,
    typer.Option(
        "--script-model", metavar="M", help="Answers the scripts' calls, whichever model they name."
    ),
]
AsOf = Annotated[
    str | None,
    typer.Option("--as-of", metavar="DATE", help="Use the packages and models of that day (YYYY-MM-DD)."),
]
Sandbox = Annotated[
    str | None, typer.Option("--sandbox", metavar="auto|none", help="none: run with your own rights.")
]
Cluster = Annotated[
    str | None, typer.Option("--cluster", metavar="ADDRESS", help="local, or a Dask scheduler.")
]
Docs = Annotated[
    str | None,
    typer.Option("--docs", metavar="SOURCE", help="An llms.txt, a sitemap, a folder or package:NAME."),
]
ModelName = Annotated[str | None, typer.Option("--model", metavar="M", help="A model, or stand-in.")]
Reps = Annotated[int | None, typer.Option("--reps", metavar="N", min=1, help="Repetitions. Default: 1.")]
UntilDecided = Annotated[
    bool | None,
    typer.Option(
        "--until-decided/--no-until-decided", help="Run in blocks, and stop once the answer is settled."
    ),
]
Include = Annotated[
    list[str] | None,
    typer.Option("--include", metavar="PATTERN", help="Use only these docs pages. Repeatable."),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option("--exclude", metavar="PATTERN", help="Leave these docs pages out. Repeatable."),
]
ApiPackage = Annotated[
    str | None,
    typer.Option("--package", metavar="NAME", help="Install this package to resolve API directives."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

RUNS = Path("runs")


def given(**flags: object) -> dict[str, object]:
    """The flags that were typed, so that the others keep what a study file says."""
    return {name: value for name, value in flags.items() if value is not None}


def settings(context: typer.Context) -> dict[str, object]:
    """As `given`, for all the parameters of a command that are named as a study's settings."""
    from orchestrator.study import Study

    sources = {name: context.get_parameter_source(name) for name in Study.model_fields}
    return {name: context.params[name] for name, how in sources.items() if how and how.name != "DEFAULT"}
