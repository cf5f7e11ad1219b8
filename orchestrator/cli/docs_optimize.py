"""`orchestrate docs optimize`: improve the descriptions in an llms.txt, and measure the gain."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from orchestrator.cli import options


def command(
    typed: Context,
    source: Annotated[str | None, Argument(metavar="[SOURCE]", help="The docs, as --docs.")] = None,
    study: Annotated[
        Path | None, Option("--study", metavar="FILE", help="Default: study.yaml, unless --suite is given.")
    ] = None,
    docs: options.Docs = None,
    index: Annotated[
        str | None,
        Option("--index", metavar="FILE", help="The llms.txt to start from. Default: the docs' own."),
    ] = None,
    suite: options.Suite = None,
    tasks: options.Tasks = None,
    assistants: Annotated[
        str | None, Option("--assistant", metavar="A", help="Default: claude-code.")
    ] = None,
    models: options.ModelName = None,
    reps: options.Reps = None,
    until_decided: options.UntilDecided = None,
    rounds: Annotated[int, Option("--rounds", metavar="N", min=1, max=2, help="Rewritings to try.")] = 2,
    out: Annotated[Path | None, Option("--out", metavar="DIR", help="Default: runs/optimize/TIME.")] = None,
    budget: options.Budget = None,
    jobs: options.Jobs = None,
    base_url: options.BaseUrl = None,
    sandbox: options.Sandbox = None,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> None:
    """Rewrite the descriptions of llms.txt from failed trials, and measure the gain on unseen tasks."""
    import json

    from orchestrator.docs.fix.output import fixes_blocks, fixes_json
    from orchestrator.docs.optimize.loop import optimize
    from orchestrator.report.console import say
    from orchestrator.report.sheet import as_text
    from orchestrator.store.writer import new_run_path
    from orchestrator.study import Study
    from prompts.loader import anchored_source

    flags = options.given(docs=source) | options.settings(typed)
    file = study or (Path("study.yaml") if not suite and Path("study.yaml").is_file() else None)
    asked = Study.from_file(file, **flags) if file else Study.from_flags(**flags)
    folder = out or new_run_path(options.RUNS / "optimize", None)
    result = optimize(asked, index and anchored_source(Path.cwd(), index), folder, rounds=rounds, yes=yes)
    summary = fixes_json(result) | {"llms_txt": str(folder / "llms.txt")}
    print(json.dumps(summary, indent=2) if as_json else as_text(fixes_blocks(result)).rstrip())
    say(f"Index: {folder / 'llms.txt'}\nDiff: {folder / 'llms.txt.diff'}")
