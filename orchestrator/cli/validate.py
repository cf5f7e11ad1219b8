"""`orchestrate validate`."""

import textwrap
from pathlib import Path
from typing import Annotated

import typer

from orchestrator.cli import options


def command(
    suite: Annotated[str, typer.Argument(metavar="SUITE", help="A shipped suite, or a suite's folder.")],
    task: options.Tasks = None,
    mutants: Annotated[
        int, typer.Option("--mutants", metavar="N", min=0, help="The most mutants of each reference.")
    ] = 8,
    solution: Annotated[
        Path | None, typer.Option("--solution", metavar="DIR", help="Also score these files, for one task.")
    ] = None,
    docs: options.Docs = None,
    jobs: options.Jobs = None,
    as_of: options.AsOf = None,
    sandbox: options.Sandbox = None,
    as_json: options.Json = False,
) -> None:
    """Prove a suite: right solutions pass; wrong ones and junk fail. Report the mutants that it catches."""
    import json
    from dataclasses import asdict

    from orchestrator.authoring.proof import Validation, validate
    from orchestrator.errors import BadInput
    from orchestrator.planning.consent import agree_to_sandbox
    from orchestrator.planning.loading_suite import load_suite
    from orchestrator.planning.plan import chosen_tasks
    from orchestrator.report.console import printable
    from orchestrator.sandbox.confinement import Sandbox
    from orchestrator.study import Study
    from prompts.files import read_folder

    def show(result: Validation) -> None:
        strength = f"  strength {result.caught}/{result.mutants}" if result.mutants else ""
        first = f"FAILED {result.task}" if result.problems else f"ok     {result.task}{strength}"
        details = [
            *result.problems,
            *(f"wrong/{name} {one}" for name, one in result.wrong.items() if one.passed is False),
            *result.weaknesses,
            *([f"the solution {result.solution}"] if result.solution else []),
        ]
        if not as_json:
            print(
                printable("\n".join([first, *(textwrap.indent(one, " " * 7) for one in details)])), flush=True
            )

    flags = options.given(suite=suite, tasks=task, docs=docs, jobs=jobs, as_of=as_of, sandbox=sandbox)
    study = Study.from_flags(**flags)
    loaded = load_suite(study.suite, only=study.tasks)
    tasks, isolation = chosen_tasks(study, loaded), Sandbox.detect(study.sandbox)
    files = read_folder(solution, ".") if solution else None
    if solution and not (files and len(tasks) == 1):
        raise BadInput("--solution takes a folder with the solution's files. Name its one task with --task.")
    # A suite that does not say where its docs are goes with the study beside it.
    beside, source = Path(study.suite).parent / "study.yaml", study.docs
    if (
        not source
        and beside.is_file()
        and any(t.pages and not loaded.libraries[t.library].docs for t in tasks)
    ):
        source = Study.from_file(beside).docs
    agree_to_sandbox(isolation, trusted=True)
    results = validate(
        loaded,
        tasks,
        isolation,
        jobs=study.jobs,
        as_of=study.as_of,
        docs=source if isinstance(source, str) else None,
        most_mutants=mutants,
        solution=files,
        show=show,
    )
    valid, tried = sum(not result.problems for result in results), sum(result.mutants for result in results)
    if as_json:
        by_task = {result.task: {"valid": not result.problems, **asdict(result)} for result in results}
        print(json.dumps({"valid": valid == len(results), "tasks": by_task}, indent=2))
    else:
        if tried:
            caught = sum(result.caught for result in results)
            print(f"They catch {caught} of {tried} mutants ({caught / tried:.0%}).")
        print(f"{valid} of {len(results)} tasks are valid.")
    raise typer.Exit(int(valid < len(results)))
