"""`orchestrate docs fix`: turn a run's failures into a patch against the docs' source files."""

from pathlib import Path
from typing import Annotated

from typer import Option

from orchestrator.cli import options


def command(
    run: options.Run,
    out: Annotated[Path | None, Option("--out", metavar="DIR", help="Default: runs/fix/TIME.")] = None,
    docs: Annotated[
        Path | None,
        Option("--docs", metavar="DIR", help="The docs' sources. Default: where the run read them."),
    ] = None,
    model: Annotated[
        str | None, Option("--model", metavar="M", help="A model that writes further edits. Default: none.")
    ] = None,
    assistant: Annotated[
        str | None,
        Option(
            "--assistant",
            metavar="A",
            help="Writes them: one of the run's, a kind, or {kind: ...}.",
        ),
    ] = None,
    rounds: Annotated[
        int, Option("--rounds", metavar="N", min=1, max=10, help="How often the writer is asked.")
    ] = 2,
    task: options.Tasks = None,
    reps: Annotated[
        int | None, Option("--reps", metavar="N", min=1, help="Repetitions. Default: as in the run.")
    ] = None,
    runs_dir: options.RunsDir = options.RUNS,
    budget: options.Budget = None,
    jobs: options.Jobs = None,
    base_url: options.BaseUrl = None,
    sandbox: options.Sandbox = None,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> None:
    """Turn a run's failures into a patch for your docs. Free, unless a model or an assistant writes edits."""
    import json
    import shlex

    from orchestrator.docs.fix.job import Writing, fix
    from orchestrator.report.console import say
    from orchestrator.report.fixes import PATCH, RESULT, fixes_blocks, fixes_json
    from orchestrator.report.sheet import as_text
    from orchestrator.store.run_folder import find_run
    from orchestrator.store.writer import new_run_path
    from orchestrator.workflows.check import study_again

    earlier = find_run(run, runs_dir)
    flags = options.given(tasks=task, reps=reps, jobs=jobs, base_url=base_url)
    # The run may be someone else's, so its choice of no sandbox does not count. Nor is its budget this one's.
    study = study_again(earlier, package=None, **flags, budget=budget, sandbox=sandbox or "auto")
    folder = out or new_run_path(runs_dir / "fix", None)
    source = str(docs.expanduser().absolute()) if docs else None
    result = fix(earlier, study, folder, source, Writing(assistant, model, rounds, yes))
    print(json.dumps(fixes_json(result), indent=2) if as_json else as_text(fixes_blocks(result)).rstrip())
    say(f"Result: {folder / RESULT}")
    if result.has_patch:
        apply = ["git", "-C", str(result.root), "apply", str(folder.absolute() / PATCH)]
        say(f"Apply it: {shlex.join(apply)}")
        say(f"Then measure it: {shlex.join(['orchestrate', 'check', '--baseline', str(earlier.path)])}")
