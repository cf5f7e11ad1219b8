"""Score again what a run's assistants wrote, or score code that was made elsewhere."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from orchestrator.ecosystems.environments import suite_environments, task_environment
from orchestrator.ecosystems.registry import ECOSYSTEMS
from orchestrator.ecosystems.scripts import loosely
from orchestrator.engine.budget import Budget
from orchestrator.engine.host import HostSettings
from orchestrator.engine.pending_trials import sandbox_for, scoring_settings, work_and_report
from orchestrator.engine.schedule import Schedule
from orchestrator.engine.spec import Packages, ScoreSpec, Specs
from orchestrator.engine.trial import LocalRunner
from orchestrator.errors import BadInput, Incomplete
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import Providers
from orchestrator.gateway.server import Gateway
from orchestrator.planning import consent
from orchestrator.planning.endpoints import ask_endpoints
from orchestrator.planning.loading_suite import load_suite
from orchestrator.planning.model_checks import (
    check_priced,
    check_reachable,
    check_script_model,
    scoring_choices,
    scoring_models,
)
from orchestrator.planning.plan import chosen_tasks
from orchestrator.planning.preparation import library_records, new_meta
from orchestrator.report.console import progress, say
from orchestrator.report.live import LiveProgress
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.spend import STAND_IN
from orchestrator.store.conditions import ScoringConditions
from orchestrator.store.records import Trial, TrialRecord
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.spend_log import SpendLog
from orchestrator.store.writer import Inputs, RunWriter, check_free, copy_run, create_run, writing
from orchestrator.study import Study
from orchestrator.workflows.evaluate.external_code import read_experiments
from prompts.suite import Suite, Task
from prompts.yaml_file import unknown


@dataclass(frozen=True)
class Selection:
    experiments: Sequence[str] = ()
    """Pairs. Default: all."""
    scripts: Sequence[str] = ()
    """Tasks, by file or by name. Default: all."""

    def of(self, records: Sequence[TrialRecord], suite: Suite) -> list[TrialRecord]:
        pairs, tasks = {record.pair for record in records}, {record.task for record in records}
        for name in set(self.experiments) - pairs:
            raise BadInput(unknown("experiment", name, pairs))
        for name in tasks - suite.tasks.keys():
            raise BadInput(
                f'the suite {suite.name} has no task "{name}". Name the suite that the run was made with.'
            )
        wanted = set()
        for script in self.scripts:
            named = {
                t for t in tasks if loosely(Path(script).name) in (loosely(t), loosely(suite.tasks[t].file))
            }
            if not named:
                raise BadInput(unknown("script", script, {suite.tasks[task].file or task for task in tasks}))
            wanted |= named
        return [r for r in records if r.pair in (self.experiments or pairs) and r.task in (wanted or tasks)]


@dataclass(frozen=True)
class _Agreed:
    """How scoring will be done, once the user has agreed to it."""

    study: Study
    live: bool
    sandbox: Sandbox
    notes: Sequence[str]


def evaluate_run(
    run: RunFolder, flags: Mapping[str, Any], selection: Selection, *, copy_to: Path | None, yes: bool
) -> RunFolder:
    """Add a scoring to each chosen trial. The earlier ones stay."""
    asked = Study.from_flags(**flags)
    changed = {name: getattr(asked, name) for name in flags}
    study = run.study.model_copy(update={"score": True, **changed})
    if not run.study.score and study.judge == "none" and "judge" not in flags:
        study = study.model_copy(update={"judge": None})
    suite = run.suite
    if run.study.disguise and ("suite" in flags or "as_of" in flags):
        raise BadInput(
            "a disguised run fits only its own renamed tasks and packages. Drop --suite and --as-of."
        )
    if "suite" in flags:
        known = load_suite(study.suite).parameters
        suite = load_suite(study.suite, {k: v for k, v in study.parameters.items() if k in known})
    records = selection.of([record for record in run.records() if run.finished(record.trial)], suite)
    if not records:
        raise BadInput(f"{run.path} has no finished trial to score. Run them: orchestrate resume {run.path}")
    if copy_to:
        check_free(copy_to)
    packages = dict(Specs(run).packages)
    if "as_of" in flags or "suite" in flags:
        for task in {record.task: suite.tasks[record.task] for record in records}.values():
            name = suite.environment_name(task)
            if (
                "as_of" in flags
                or name not in packages
                or _installs(suite, task) != _installs(run.suite, task)
            ):
                packages[name] = Packages.of(task_environment(suite, task, study.as_of))
    agreed = _agree(study, suite, records, run.meta.models if run.meta.origin == "run" else (), run.path, yes)
    run = copy_run(run, copy_to) if copy_to else run
    with writing(run) as writer:
        _score(writer, agreed, suite, packages, records)
    return run


def _installs(suite: Suite, task: Task) -> object:
    library = suite.libraries[task.library]
    starter = suite.tasks[task.id].starter if task.id in suite.tasks else {}
    declared = [starter.get(name) for name in ECOSYSTEMS[library.ecosystem].dependency_files]
    return library.requirements, library.python, declared


def evaluate_folder(
    folder: Path, flags: Mapping[str, Any], selection: Selection, path: Path, *, yes: bool
) -> RunFolder:
    """Score the files in `FOLDER/PAIR/` or `FOLDER/PAIR/TASK/` into a new run. The folder is only read."""
    study = Study.from_flags(**flags)
    suite = load_suite(study.suite, study.parameters)
    check_free(path)
    found, files = read_experiments(folder, suite, chosen_tasks(study, suite))
    records = selection.of(found, suite)
    environments = suite_environments(suite, (suite.tasks[record.task] for record in records), study.as_of)
    # These scripts name their own model, whatever the suite's prompts would have asked for.
    agreed = _agree(study, suite.model_copy(update={"parameters": {}}), records, (), path, yes)
    meta = new_meta(path.name, agreed.sandbox).model_copy(
        update={
            "origin": "folder",
            "libraries": library_records(suite, environments, {}),
            "tasks": {record.task: suite.tasks[record.task].digest for record in records},
            "settings": agreed.study.fingerprint(),
            "live_scripts": agreed.live,
            "notes": tuple(agreed.notes),
        }
    )
    plan = [Trial(**{name: getattr(record, name) for name in Trial.model_fields}) for record in records]
    packages = {name: (env.runtime, env.packages) for name, env in environments.items()}
    run = create_run(path, Inputs(meta, agreed.study, suite, plan, packages))
    say(f"Run: {path}")
    with writing(run) as writer:
        for record in records:
            writer.begin(record.trial)
        records = [writer.finish(record, files[record.trial]) for record in records]
        _score(writer, agreed, suite, Specs(run).packages, records)
    return run


def _agree(
    study: Study, suite: Suite, records: Sequence[TrialRecord], models: Sequence[str], path: Path, yes: bool
) -> _Agreed:
    providers = Providers.from_environment(study.base_url, study.named_models)
    judge, live = scoring_choices(study, providers, models)
    study = study.model_copy(update={"judge": judge})
    check_script_model(study, suite, providers, live)
    called = scoring_models(study, suite, {m for r in records for m in suite.tasks[r.task].metrics}, live)
    study = ask_endpoints(study, providers, called).study
    check_priced(study, called)
    sandbox = sandbox_for(study, path)
    notes = consent.agree_to_sandbox(sandbox, trusted=bool(models) and set(models) == {STAND_IN})
    answerer = "a real model" if live else "the stand-in"
    say(f"{len(records)} scripts to score. Their calls go to {answerer}. Judge: {judge}.")
    uses = [(model, consent.SCORING_TOKENS) for model in called] * len(records)
    billed = "; ".join({consent.payer(providers, model): None for model in called})
    paid = consent.show_cost(study, uses, billed)
    if unnamed := live and not (study.script_model or suite.parameters):
        say(f"The scripts' own calls are not estimated. They are billed to {providers.billed('anthropic')}.")
    if paid or unnamed:
        consent.agree_to_pay(yes)
    if called:
        with Gateway(providers, Budget(None), Prices(study.prices)) as gateway:
            check_reachable(gateway, (), called)
    return _Agreed(study, live, sandbox, notes)


def _score(
    writer: RunWriter,
    agreed: _Agreed,
    suite: Suite,
    packages: Mapping[str, Packages],
    records: Sequence[TrialRecord],
) -> None:
    run, study = writer.run, agreed.study
    scoring = scoring_settings(study, live=agreed.live, external_code=run.meta.origin == "folder")
    settings = HostSettings(
        agreed.live or scoring.judge is not None,
        study.base_url,
        study.prices,
        scoring,
        {},
        study.named_models,
    )
    budget = Budget(study.budget).keep_in(SpendLog(run.path))

    def spec_for(record: TrialRecord) -> ScoreSpec:
        task = suite.tasks[record.task]
        installed, library = packages[suite.environment_name(task)], suite.libraries[task.library]
        conditions = ScoringConditions.of(study, task, installed.digest, live_scripts=agreed.live)
        return ScoreSpec(record.trial, task, library, installed, run.workspace(record), None, conditions)

    def work() -> Incomplete | None:
        live = LiveProgress(records, lambda: budget.spent)
        with LocalRunner(settings, agreed.sandbox, budget, progress) as runner, live:
            schedule = Schedule(writer, runner, budget, live, study.jobs)
            schedule.rescore(sorted(records, key=lambda record: record.library), spec_for)
        return schedule.paused

    paused = work_and_report(writer, work, report=True)
    failed = [record for record in records if (latest := run.scoring(record.trial)) is None or latest.errors]
    if failed or paused:
        reason = f"scoring failed for {len(failed)} of {len(records)} scripts"
        reason = budget.describe() if budget.refused else paused.reason if paused else reason
        raise Incomplete(
            reason, run.path, resume=f"orchestrate evaluate {run.path}", out_of_budget=budget.refused
        )
