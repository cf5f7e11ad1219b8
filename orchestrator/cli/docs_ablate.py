"""`orchestrate docs ablate`: find by experiment the passages that harm or help."""

from pathlib import Path
from typing import Annotated

from typer import Option

from orchestrator.cli import options


def command(
    run: options.Run,
    out: Annotated[Path | None, Option("--out", metavar="DIR", help="Default: runs/ablate/RUN.")] = None,
    helpful: Annotated[
        bool, Option("--helpful", help="Also find the sections of docs pages that passing tasks need.")
    ] = False,
    task: options.Tasks = None,
    runs_dir: options.RunsDir = options.RUNS,
    budget: options.Budget = None,
    jobs: options.Jobs = None,
    base_url: options.BaseUrl = None,
    sandbox: options.Sandbox = None,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> None:
    """Take passages out of the docs and run the tasks again, to prove which harm. Repeat it to resume."""
    from orchestrator.docs.ablate.job import ablate
    from orchestrator.docs.ablate.result import ablation_blocks, default_folder
    from orchestrator.docs.fresh_trials import study_to_repeat
    from orchestrator.report.sheet import as_text
    from orchestrator.store.run_folder import find_run

    earlier = find_run(run, runs_dir)
    study = study_to_repeat(
        earlier, budget, sandbox, **options.given(tasks=task, jobs=jobs, base_url=base_url)
    )
    result = ablate(earlier, study, out or default_folder(earlier, runs_dir), helpful=helpful, yes=yes)
    print(result.model_dump_json(indent=2) if as_json else as_text(ablation_blocks(result)).rstrip())
