"""`orchestrate run`: build a study from flags or a file, and run it."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

from orchestrator.cli import options

_MANY = "Repeatable or comma-separated."


def command(
    typed: Context,
    assistants: Annotated[
        list[str] | None, Option("--assistant", metavar="A", help=f"{_MANY} Default: claude-code.")
    ] = None,
    contexts: Annotated[list[str] | None, Option("--context", "--arms", metavar="C", help=_MANY)] = None,
    suite: options.Suite = None,
    tasks: options.Tasks = None,
    models: Annotated[
        list[str] | None, Option("--model", metavar="M", help=f"A model, or stand-in. {_MANY}")
    ] = None,
    reps: options.Reps = None,
    until_decided: options.UntilDecided = None,
    docs: options.Docs = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    study: Annotated[
        Path | None, Option("--study", metavar="FILE", help="A study file. Flags override it.")
    ] = None,
    run_name: options.RunName = None,
    runs_dir: options.RunsDir = options.RUNS,
    out: Annotated[Path | None, Option("--out", metavar="DIR", help="The run's folder itself.")] = None,
    jobs: options.Jobs = None,
    timeout: Annotated[
        float | None, Option("--timeout", metavar="S", help="Seconds a trial. Default: 600.")
    ] = None,
    budget: options.Budget = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Say what the study would cost and could show, and stop.")
    ] = False,
    list_trials: Annotated[
        bool, Option("--list-trials", help="As --dry-run, and also name each trial.")
    ] = False,
    yes: options.Yes = False,
    base_url: options.BaseUrl = None,
    window: Annotated[
        int | None, Option("--window", metavar="N", min=64, help="The models' context window, in tokens.")
    ] = None,
    max_output: Annotated[
        int | None, Option("--max-output", metavar="N", min=1, help="The models' longest reply, in tokens.")
    ] = None,
    no_tools: Annotated[
        bool,
        Option("--no-tools", help="Offer no tools of the assistant's, and take the code from its reply."),
    ] = False,
    fail_on_deprecated: Annotated[
        bool, Option("--fail-on-deprecated", help="Fail a trial that uses deprecated API.")
    ] = False,
    all_tasks: Annotated[
        bool, Option("--all-tasks", help="Also run the tasks that screening would leave out.")
    ] = False,
    disguise: Annotated[
        bool, Option("--disguise", help="Rename the library and its API, so that only the docs can teach it.")
    ] = False,
    judge: options.Judge = None,
    script_model: options.ScriptModel = None,
    as_of: options.AsOf = None,
    no_score: Annotated[bool, Option("--no-score", help="Neither score nor write a report.")] = False,
    sandbox: options.Sandbox = None,
    cluster: options.Cluster = None,
) -> None:
    """Run each assistant with each context on a suite's tasks, and score what they write."""
    from orchestrator.errors import BadInput
    from orchestrator.store.writer import new_run_path
    from orchestrator.study import Study

    flags = options.settings(typed) | ({"score": False} if no_score else {})
    asked = Study.from_file(study, **flags) if study else Study.from_flags(**flags)
    if window or max_output:
        asked = asked.with_limits(options.given(window=window, max_output=max_output))
    if no_tools:
        asked = asked.without_tools()
    if out and run_name:
        raise BadInput("--out and --run-name both name the run. Give one of them.")
    path = out or new_run_path(runs_dir, run_name)

    from orchestrator.cli.outcome import summarise
    from orchestrator.report.console import printable
    from orchestrator.workflows import run

    if dry_run or list_trials:
        run.dry_run(asked, path, lambda line: print(printable(line)), list_trials=list_trials)
    else:
        summarise(lambda: run.run_study(asked, path, yes=yes))
