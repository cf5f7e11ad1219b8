"""`orchestrate screen`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from orchestrator.cli import options


def command(
    study: Annotated[Path, Option("--study", metavar="FILE", help="The study file.")] = Path("study.yaml"),
    task: options.Tasks = None,
    model: options.ModelName = None,
    disguise: Annotated[bool | None, Option("--disguise", help="Screen on the renamed library.")] = None,
    runs_dir: options.RunsDir = options.RUNS,
    budget: options.Budget = None,
    base_url: options.BaseUrl = None,
    jobs: options.Jobs = None,
    sandbox: options.Sandbox = None,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> None:
    """Label each task as known from memory, in need of the docs, or unsolved even with them."""
    import json

    from orchestrator.authoring.review import screening_summary
    from orchestrator.authoring.screening import screen
    from orchestrator.planning.plan import plan_study
    from orchestrator.report.console import console, say
    from orchestrator.report.figures import dollars
    from orchestrator.report.sheet import ReportTable, show
    from orchestrator.study import Study

    flags = options.given(tasks=task, models=model, disguise=disguise, budget=budget, base_url=base_url)
    plan = plan_study(Study.from_file(study, **flags, **options.given(jobs=jobs, sandbox=sandbox)))
    screening, spent = screen(plan, runs_dir, yes=yes)
    labels = screening.labels.combined()
    by_model = {name: screening.labels.of(name) for name in screening.pending}
    errors = {name: next(filter(None, (own[name].error for own in by_model.values())), "") for name in labels}
    if as_json:
        tasks = {
            name: {
                "label": label,
                "error": errors[name],
                "models": {m: by_model[m][name].label for m in by_model},
            }
            for name, label in labels.items()
        }
        print(json.dumps({"tasks": tasks, "spent_usd": spent}, indent=2))
    else:
        rows = [[name, label, errors[name][:120]] for name, label in labels.items()]
        table = ReportTable(
            f"Screened on {', '.join(by_model)}", ["task", "label", "with the docs"], rows, labels=3
        )
        show([table, screening_summary(labels)], console())
    say(f"Spent: {dollars(spent)}. The labels are in {screening.labels.path}.")
