"""`orchestrate cache`."""

from typing import Annotated

from typer import Option

from orchestrator.cli import options


def command(
    clear: Annotated[
        bool, Option("--clear", help="Remove unused environments and downloads. What was paid for stays.")
    ] = False,
    days: Annotated[
        float, Option("--days", metavar="N", min=0, help="Unused means not used for this long.")
    ] = 14,
    runs_dir: options.RunsDir = options.RUNS,
) -> None:
    """Show the size of the cache, and clear what is unused."""
    from rich.filesize import decimal

    from orchestrator.cache import cache_folder
    from orchestrator.report.console import console
    from orchestrator.report.sheet import ReportTable, show
    from orchestrator.workflows.cleaning import clear_unused, sizes

    freed = [f"Cleared {decimal(clear_unused(days, runs_dir))}."] if clear else []
    parts = sizes()
    rows = [[name, decimal(size)] for name, size in (*parts.items(), ("total", sum(parts.values())))]
    show([ReportTable(str(cache_folder()), ["part", "size"], rows), *freed], console())
