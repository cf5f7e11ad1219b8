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
    claims: Annotated[
        Path | None, Option("--claims", metavar="DIR", help="Also correct the false claims of `docs audit`.")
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

    from orchestrator.docs.ablate.result import stored_ablation
    from orchestrator.docs.fix.changes import PATCH
    from orchestrator.docs.fix.job import fix
    from orchestrator.docs.fix.output import fixes_blocks, fixes_json
    from orchestrator.docs.fix.writing import Request
    from orchestrator.docs.fresh_trials import study_to_repeat
    from orchestrator.docs.resumable import RESULT
    from orchestrator.report.console import say
    from orchestrator.report.sheet import as_text
    from orchestrator.store.run_folder import find_run
    from orchestrator.store.writer import new_run_path

    earlier = find_run(run, runs_dir)
    flags = options.given(tasks=task, reps=reps, jobs=jobs, base_url=base_url)
    study, folder = (
        study_to_repeat(earlier, budget, sandbox, **flags),
        out or new_run_path(runs_dir / "fix", None),
    )
    source, ablation = str(docs.expanduser().absolute()) if docs else None, stored_ablation(earlier, runs_dir)
    result = fix(earlier, study, Request(folder, source, claims, ablation, assistant, model, rounds, yes))
    print(json.dumps(fixes_json(result), indent=2) if as_json else as_text(fixes_blocks(result)).rstrip())
    say(f"Result: {folder / RESULT}")
    if result.edits:
        apply = ["git", "-C", str(result.root), "apply", str(folder.absolute() / PATCH)]
        say(f"Apply it: {shlex.join(apply)}")
        say(f"Then measure it: {shlex.join(['orchestrate', 'check', '--baseline', str(earlier.path)])}")
