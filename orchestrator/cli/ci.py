"""`orchestrate ci`: the GitHub Action's one command. Its inputs arrive as variables, and never in a shell."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option


def command(
    study: Annotated[Path, Option("--study", metavar="FILE", envvar="INPUT_STUDY")] = Path("study.yaml"),
    budget: Annotated[
        float | None, Option("--budget", metavar="USD", envvar="INPUT_BUDGET", help="For this one job.")
    ] = None,
    fail_on: Annotated[
        str | None, Option("--fail-on", metavar="KINDS", envvar="INPUT_FAIL_ON", help="As in `docs audit`.")
    ] = None,
    audit_baseline: Annotated[
        str | None,
        Option("--audit-baseline", metavar="FILE", envvar="INPUT_AUDIT_BASELINE", help="Known findings."),
    ] = None,
    site_url: Annotated[
        str | None,
        Option("--site-url", metavar="URL", envvar="INPUT_SITE_URL", help="Where the site is published."),
    ] = None,
    state: Annotated[
        Path, Option("--state", metavar="DIR", envvar="INPUT_STATE", help="Holds the baseline and the site.")
    ] = Path(".orchestrate"),
) -> None:
    """In a GitHub workflow: audit and check a pull request, or refresh a branch's baseline and site."""
    from orchestrator.cli.options import given
    from orchestrator.study import Study
    from orchestrator.workflows.ci.github import Event
    from orchestrator.workflows.ci.job import Job

    event = Event.from_environment()
    flags = [
        f"{flag}={value}" for flag, value in (("--fail-on", fail_on), ("--baseline", audit_baseline)) if value
    ]
    raise Exit(Job(event, Study.from_file(study, **given(budget=budget)), state, site_url, flags).run())
