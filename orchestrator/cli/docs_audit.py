"""`orchestrate docs audit`"""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from orchestrator.cli import options


def command(
    source: Annotated[str, typer.Argument(help="An llms.txt, a sitemap, a docs folder or package:NAME.")],
    package: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="The library: NAME, NAME==VERSION, npm:NAME or the path of a project."
        ),
    ],
    beside: Annotated[
        list[str] | None,
        typer.Option(
            "--with", metavar="NAME", help="Check the examples against this package too. Repeatable."
        ),
    ] = None,
    as_of: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="Install packages as they were on this day."),
    ] = None,
    run: Annotated[
        bool, typer.Option("--run", help="Also run the Python examples, in the sandbox and with no network.")
    ] = False,
    assistant: Annotated[
        str | None,
        typer.Option(
            metavar="A", help="Turns what the pages state into tests: a kind, or {kind: ...}. Paid."
        ),
    ] = None,
    claims: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Where those tests are kept; runs them. With --assistant: docs-claims."
        ),
    ] = None,
    model: options.ModelName = None,
    budget: options.Budget = None,
    base_url: options.BaseUrl = None,
    yes: options.Yes = False,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Settings. Default: the nearest orchestrate-audit.yaml."),
    ] = None,
    fail_on: Annotated[
        Literal["error", "warning", "never"],
        typer.Option(help="Exit with status 1 on a new finding of this level or a worse one."),
    ] = "never",
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Findings that are known, and so do not fail.")
    ] = None,
    update_baseline: Annotated[
        bool, typer.Option("--update-baseline", help="Write today's findings to the --baseline file.")
    ] = False,
    form: Annotated[
        Literal["text", "github"],
        typer.Option("--format", help="With github, new findings are annotations for GitHub Actions."),
    ] = "text",
    show_all: Annotated[bool, typer.Option("--all", help="List all that the report folds.")] = False,
    sandbox: options.Sandbox = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything, as JSON.")] = False,
) -> None:
    """Find stale examples, undocumented API and faults in llms.txt. Free, unless you add --assistant."""
    import json
    from dataclasses import asdict, replace

    from orchestrator.docs.audit.findings import against, read_baseline, write_baseline
    from orchestrator.docs.audit.job import audit
    from orchestrator.docs.audit.output import annotations, report_lines
    from orchestrator.docs.audit.settings import Settings, read_settings, settings_file
    from orchestrator.errors import BadInput
    from orchestrator.report.console import printable, say
    from orchestrator.study import Study

    if update_baseline and not baseline:
        raise BadInput("--update-baseline needs the file to write. Add --baseline FILE.")
    if as_json and form != "text":
        raise BadInput("--json and --format both choose the output. Give one of them.")
    if baseline and (baseline.exists() or not update_baseline):
        read_baseline(baseline)  # before the long part, and so that no other file is overwritten
    if config := config or settings_file(source):
        say(f"Settings: {config}")
    settings = read_settings(config) if config else Settings()
    day = as_of.date() if as_of else None
    flags = options.given(sandbox=sandbox, models=model, budget=budget, base_url=base_url)
    study = Study.from_flags(**flags, as_of=day, include=settings.include, exclude=settings.exclude)
    found = audit(
        source, package, day, beside or (), run=run, sandbox_choice=study.sandbox, settings=settings
    )
    if baseline:
        if update_baseline:
            write_baseline(baseline, found.findings)
            say(f"Wrote {baseline}")
        found = replace(found, findings=against(read_baseline(baseline), found.findings))
    document = asdict(found)
    lines = list(annotations(found, source) if form == "github" else report_lines(found, show_all))
    levels = {one.level for one in found.findings if not one.known}
    if assistant or model or claims:
        from orchestrator.docs.claims.job import Request, audit_claims
        from orchestrator.docs.claims.output import claim_lines

        folder, writer = claims or Path("docs-claims"), assistant or (model and "builtin")
        others = [*settings.beside, *(beside or ())]
        tested = audit_claims(Request(source, package, others, folder, study, writer, yes))
        document, lines = document | asdict(tested), [*lines, *claim_lines(tested)]
        levels |= tested.levels
    print(json.dumps(document, indent=2) if as_json else printable("\n".join(lines)))
    failing = {"never": (), "error": ("error",), "warning": ("error", "warning")}[fail_on]
    raise typer.Exit(int(not levels.isdisjoint(failing)))
