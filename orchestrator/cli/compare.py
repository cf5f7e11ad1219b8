"""`orchestrate compare`: rank the pairs of one or more runs, and test their differences."""

from typing import Annotated, Literal

import typer

from orchestrator.cli import options
from orchestrator.errors import BadInput
from prompts.metrics import METRICS

_SCORES = ("pass_rate", "total", *METRICS)


def command(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="RUN|CSV...", help="Runs or CSVs. Default: the latest run.")
    ] = None,
    by: Annotated[
        Literal["pair", "assistant", "context", "model"], typer.Option(help="What to compare.")
    ] = "pair",
    metric: Annotated[
        str, typer.Option(metavar="|".join(_SCORES), help="What to compare them on.")
    ] = "pass_rate",
    margin: Annotated[float, typer.Option(help="The largest difference that counts as none.")] = 0.1,
    bootstrap: Annotated[bool, typer.Option("--bootstrap", help="Use the percentile bootstrap.")] = False,
    seed: Annotated[int, typer.Option(help="The bootstrap's seed.")] = 0,
    as_json: options.Json = False,
    runs_dir: options.RunsDir = options.RUNS,
) -> None:
    """Rank pairs, and say which differences are real."""
    from orchestrator.analysis.paired import Method
    from orchestrator.report.comparison import comparison_blocks
    from orchestrator.report.comparison_json import comparison_json
    from orchestrator.report.console import console
    from orchestrator.report.sheet import reworded, show
    from orchestrator.workflows.compare import compare_sources, real_names

    if metric not in _SCORES:
        raise BadInput(f'unknown --metric "{metric}". Choose from: {", ".join(_SCORES)}.')
    if not 0.001 <= margin < 1:
        raise BadInput(f"--margin {margin:g} is not between 0.001 and 1. For 10 points, give 0.1.")
    method = Method(metric, margin, seed if bootstrap else None)
    comparison, failed = compare_sources(sources or ["latest"], runs_dir, by, method)
    named = real_names(sources or ["latest"], runs_dir)
    if as_json:
        print(named(comparison_json(comparison, failed)))
    else:
        show(reworded(comparison_blocks(comparison, failed), named), console())
