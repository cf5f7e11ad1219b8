"""`orchestrate doctor`: check this machine's programs, sandbox, keys and model."""

from typing import Annotated

import typer

from orchestrator.cli import options


def command(
    live: Annotated[
        bool, typer.Option("--live", help="Also ask the real model to call a tool, and run one capped trial.")
    ] = False,
    model: Annotated[str | None, typer.Option("--model", metavar="M", help="The model for --live.")] = None,
    base_url: options.BaseUrl = None,
    runs_dir: options.RunsDir = options.RUNS,
    yes: options.Yes = False,
) -> None:
    """Check this machine: programs, sandbox, keys and assistants."""
    from orchestrator.report.console import printable
    from orchestrator.workflows.doctor import Diagnosis, examine, examine_model, live_study

    def show(*findings: Diagnosis) -> bool:
        for finding in findings:
            print(printable(f"{finding.state:<8}{finding.subject:<13}{finding.text}"), flush=True)
        if any(finding.state == "missing" for finding in findings):
            raise typer.Exit(2)
        return all(finding.state == "ok" for finding in findings)

    study = live_study(model, base_url) if live else None
    show(*examine())
    # The trial needs tools, which every Claude model can call.
    if study and (show(examine_model(study, yes=yes)) or study.assistants[0].kind != "builtin"):
        from orchestrator.cli.outcome import summarise
        from orchestrator.store.writer import new_run_path
        from orchestrator.workflows.run import run_study

        summarise(lambda: run_study(study, new_run_path(runs_dir, None), yes=True, purpose="doctor"))
