"""Collect the rows that `orchestrate list` prints: assistants, contexts, suites, tasks and runs."""

from pathlib import Path

from pydantic import JsonValue

Rows = list[dict[str, JsonValue]]


def list_assistants() -> Rows:
    from assistants.registry import assistant_kinds, describe

    return [
        {
            "name": kind,
            "installed": profile.version is not None,
            "version": profile.version,
            "tested_version": profile.tested_version,
            "credential": profile.credential,
            "install": profile.install,
            "summary": ". ".join(filter(None, [profile.summary.rstrip("."), profile.caveat])),
        }
        for kind in assistant_kinds()
        for profile in [describe(kind)]
    ]


def list_contexts() -> Rows:
    from contexts.registry import context_kinds

    return [{"name": name, "summary": summary} for name, summary in context_kinds().items()]


def list_suites() -> Rows:
    from prompts.loader import load_suite, shipped_suites

    return [
        {
            "name": suite.name,
            "tasks": len(suite.tasks),
            "libraries": list(suite.libraries),
            "summary": suite.description,
        }
        for suite in map(load_suite, shipped_suites())
    ]


def list_tasks(suite_name: str) -> Rows:
    from orchestrator.planning.loading_suite import load_suite

    suite = load_suite(suite_name)
    return [
        {
            "name": task.id,
            "library": task.library,
            "class": suite.libraries[task.library].library_class,
            "file": task.file,
            "metrics": list(task.metrics),
            "prompt": task.prompt,
        }
        for task in suite.tasks.values()
    ]


def list_runs(runs_dir: Path) -> Rows:
    from orchestrator.store.run_folder import stored_runs

    return [
        {
            "name": run.path.name,
            "created": run.meta.created.isoformat(timespec="seconds"),
            "finished": sum(run.finished(trial.trial) for trial in run.plan),
            "planned": len(run.needed),
            "pairs": len({trial.pair for trial in run.plan}),
            "models": list(run.meta.models),
            "path": str(run.path),
        }
        for run in stored_runs(runs_dir)
    ]
