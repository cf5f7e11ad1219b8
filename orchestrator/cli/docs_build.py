"""`orchestrate docs build`: write docs as an llms.txt, a skill or an MCP server, ready to ship."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from orchestrator.cli.options import RUNS, ApiPackage, Exclude, Include, RunsDir


def command(
    form: Annotated[
        Literal["llms-txt", "llms-full", "skill", "mcp"], typer.Option("--as", help="What to write.")
    ],
    source: Annotated[
        str | None, typer.Argument(help="An llms.txt, a sitemap, a folder of docs, or package:NAME.")
    ] = None,
    run: Annotated[
        str | None, typer.Option(help="In place of SOURCE: write exactly what this run tested.")
    ] = None,
    context: Annotated[
        str | None, typer.Option(help="Which context to write, where several would fit.")
    ] = None,
    library: Annotated[
        str | None, typer.Option(help="Which of the run's libraries; with SOURCE, the library's name.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The folder to write to. Default: named as the form.")
    ] = None,
    base_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Where the folder will be published, for the links of an llms.txt."),
    ] = None,
    package: ApiPackage = None,
    include: Include = None,
    exclude: Exclude = None,
    runs_dir: RunsDir = RUNS,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print {folder, files, context, instruction}.")
    ] = False,
) -> None:
    """Write docs in a form that is ready to ship. Nothing is overwritten."""
    import json
    import re
    from functools import partial

    from orchestrator.docs.build import from_run, from_source, write_out
    from orchestrator.errors import BadInput
    from orchestrator.planning.loading_docs import open_docs
    from orchestrator.report.console import printable, say, warn
    from orchestrator.store.run_folder import find_run

    if base_url and (form != "llms-txt" or not re.fullmatch(r"https?://[^\s()<>?#]+", base_url)):
        raise BadInput(
            "--base-url goes with --as llms-txt, and is an address such as https://example.org/docs."
        )
    if run is not None and (package or include or exclude):
        raise BadInput(
            "--run writes what the run tested, so --package, --include and --exclude do not apply."
        )
    if source is not None and run is None:
        read = partial(open_docs, source, package, include or (), exclude or ())
        chosen = from_source(read, form, context, library)
    elif run is not None and source is None:
        chosen = from_run(find_run(run, runs_dir), form, context, library)
    else:
        raise BadInput("docs build needs either a SOURCE or --run RUN. Give one of them.")
    folder, instruction = out or Path(form), chosen.attachment.instruction
    files = write_out(chosen, form, folder, base_url)
    for note in chosen.attachment.notes:
        warn(note)
    say(f"Wrote {chosen.context} as {len(files)} {'file' if len(files) == 1 else 'files'}.")
    if run and instruction:
        say(f"It was tested with this instruction: {instruction}")
    report = {"folder": str(folder), "files": files, "context": chosen.context, "instruction": instruction}
    print(json.dumps(report, indent=2) if as_json else printable(str(folder)))
