"""Run folders with chosen outcomes, for tests of what reads them."""

from datetime import UTC, datetime

from orchestrator.store.records import ERRORS, LibraryRecord, Measure, Meta, Scoring, Trial, TrialRecord
from orchestrator.store.run_folder import TRANSCRIPT
from orchestrator.store.writer import Inputs, create_run, json_line, writing
from orchestrator.study import Study
from prompts.loader import load_suite


def outcome(context, task, rep=1, *, assistant="claude-code", model="stand-in", passed=True, **more):
    """One trial. Takes the record's fields, and `scores`, `scoring` (its fields), `files` and `events`."""
    pair = more.pop("pair", f"{assistant}_{context}")
    scores = more.pop("scores", {"import": 1, "run": int(bool(passed))})
    measures = {k: v if isinstance(v, Measure) else Measure(value=v) for k, v in scores.items()}
    scoring = Scoring(time=datetime.now(UTC), measures=measures, passed=passed, **more.pop("scoring", {}))
    files, events = more.pop("files", {f"{task}.py": b"print(1)\n"}), more.pop("events", [])
    names = {
        "pair": pair,
        "assistant": assistant,
        "context": context,
        "model": model,
        "task": task,
        "rep": rep,
    }
    fields = {"trial": f"{pair}/{task}/{rep}", "library": "langgraph", "status": "completed", **names, **more}
    return TrialRecord(**fields), scoring, files, events


def stage_run(
    path,
    outcomes,
    *,
    suite="langgraph",
    corpus=None,
    attachments=None,
    study=None,
    version="1.0",
    created=None,
    **about,
):
    records = [record for record, *_ in outcomes]
    suite = load_suite(suite)
    library = LibraryRecord(version=version, packages_digest=version, corpus=corpus and corpus.digest)
    meta = Meta(
        name=path.name,
        created=created or datetime.now(UTC),
        version="0",
        **about,
        models=tuple({record.model: None for record in records}),
        stand_in=any(record.model == "stand-in" for record in records),
        libraries={record.library: library for record in records},
        tasks={r.task: suite.tasks[r.task].digest if r.task in suite.tasks else r.task for r in records},
    )
    plan = [Trial(**{name: getattr(record, name) for name in Trial.model_fields}) for record in records]
    inputs = Inputs(meta, study or Study(), suite, plan, {}, [corpus] if corpus else [], attachments or {})
    run = create_run(path, inputs)
    with writing(run) as writer:
        for record, scoring, files, events in outcomes:
            writer.begin(record.trial)
            writer.append(record.trial, TRANSCRIPT, b"".join(map(json_line, events)))
            writer.finish(record, files)
            if record.status not in ERRORS:
                conditions = scoring.conditions or run.study_scoring(record)
                writer.add_scoring(record.trial, scoring.model_copy(update={"conditions": conditions}))
        writer.merge()
        writer.write_results()
    return run
