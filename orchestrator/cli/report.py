"""`orchestrate report`: write the report files of a run or a CSV again."""

from pathlib import Path
from typing import Annotated

import typer

from orchestrator.cli import options
from orchestrator.errors import BadInput


def command(
    source: Annotated[
        str | None, typer.Argument(metavar="[RUN|CSV]", help="A run or a CSV. Default: the latest run.")
    ] = None,
    run_folder: Annotated[
        Path | None, typer.Option(help="A folder that holds the run or the CSV; after a CSV, where to write.")
    ] = None,
    show_deployment: Annotated[
        bool, typer.Option("--show-deployment", help="Count deployment in the charts.")
    ] = False,
    runs_dir: options.RunsDir = options.RUNS,
) -> None:
    """Write the charts, a Markdown summary and report.html."""
    from orchestrator.analysis.dataset import dataset_of
    from orchestrator.report.console import say
    from orchestrator.report.files import write_reports
    from orchestrator.store.writer import writing
    from orchestrator.workflows.compare import open_source
    from orchestrator.workflows.report import write_csv_reports

    found = open_source(source or str(run_folder or "latest"), runs_dir)
    destination = run_folder if source else None
    try:
        if isinstance(found, Path):
            page, comparison = write_csv_reports(found, destination, show_deployment=show_deployment)
            remarks = [comparison.data.pass_rule, *comparison.data.notes, *comparison.data.notices]
        elif destination and destination.resolve() != found.path.resolve():
            raise BadInput("a run's report is written into the run. Give the run or --run-folder, not both.")
        else:
            with writing(found) as writer:
                writer.write_results()
                page = write_reports(writer, show_deployment=show_deployment)
            remarks = list(dataset_of(found).notices)
    except OSError as error:
        raise BadInput(
            f"cannot write {error.filename}: {error.strerror}. Use a folder that you can write to."
        ) from None
    for remark in remarks:
        say(remark)
    print(page)
