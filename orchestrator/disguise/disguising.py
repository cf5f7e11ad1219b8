"""Turn a plan into the same plan on proven, renamed copies of its libraries."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from packaging.utils import canonicalize_name

from orchestrator.cache import cache_folder, write_atomically
from orchestrator.disguise.choosing import choose_renaming
from orchestrator.disguise.inputs import renamed_attachment, renamed_corpus, renamed_task
from orchestrator.disguise.installed import Installed
from orchestrator.disguise.proof import Breakage, Installation, Proof
from orchestrator.ecosystems.environments import library_environment
from orchestrator.ecosystems.registry import ECOSYSTEMS
from orchestrator.errors import BadInput
from orchestrator.planning.free_scorer import free_scorer
from orchestrator.planning.plan import Disguise, Plan
from orchestrator.report.console import say
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.store.conditions import digest
from orchestrator.store.renaming import FOLDER, Renaming
from prompts.files import Files, tree_digest
from prompts.loader import load_suite
from prompts.saving import save_suite, task_files
from prompts.suite import Task

_MOST_TRIES = 6


def disguised(plan: Plan, sandbox: Sandbox) -> Plan:
    """Free. Raises BadInput where a copy does not prove itself."""
    _refuse_what_cannot_be_proved(plan, sandbox)
    disguises, renamings, specs, stored = {}, {}, {}, Files()
    for name in plan.libraries:
        spec = plan.suite.libraries[name]
        real = Installation(spec, library_environment(spec, plan.study.as_of))
        installed = Installed(real.environment.library(spec))
        tasks = [task for task in plan.tasks if task.library == name]
        renaming = _proven_renaming(plan, real, installed, tasks, sandbox)
        wheels = installed.wheels(renaming)
        specs[name] = _copy(real, installed, renaming, wheels).spec
        disguises[name] = Disguise(
            installed.library,
            partial(renamed_corpus, renaming=renaming),
            partial(renamed_attachment, renaming=renaming),
        )
        renamings[name] = renaming
        stored |= {f"{name}.json": renaming.model_dump_json(indent=1).encode(), **wheels}
        say(_summary(name, renaming, tasks))
    tasks = [renamed_task(task, renamings[task.library]) for task in plan.tasks]
    with tempfile.TemporaryDirectory() as folder:
        files = {path: content for task in tasks for path, content in task_files(task).items()}
        save_suite(
            Path(folder), specs, files, **plan.suite.model_dump(include={"name", "description", "parameters"})
        )
        suite = load_suite(folder)
    suite = suite.model_copy(update={"files": suite.files | {f"{FOLDER}/{n}": stored[n] for n in stored}})
    return replace(plan, suite=suite, tasks=[suite.tasks[task.id] for task in tasks], disguises=disguises)


def _refuse_what_cannot_be_proved(plan: Plan, sandbox: Sandbox) -> None:
    if sandbox.problem:
        raise BadInput(f"--disguise needs a sandbox to hide the real library, and {sandbox.problem}")
    if plan.study.cluster not in (None, "local"):
        raise BadInput("workers cannot install a disguised library. Use --cluster local, or none.")
    for task in plan.tasks:
        if not (ecosystem := ECOSYSTEMS[plan.suite.libraries[task.library].ecosystem]).can_be_disguised:
            raise BadInput(
                f"{task.library} is from {ecosystem.registry}, whose packages cannot be disguised."
            )
        if not task.has_reference:
            raise BadInput(
                f"the task {task.id} has no reference/, so nothing could show that it can be solved on the "
                "renamed library. Add one, or choose other tasks with --task."
            )


def _proven_renaming(
    plan: Plan, real: Installation, installed: Installed, tasks: Sequence[Task], sandbox: Sandbox
) -> Renaming:
    """Names that break the copy are given back, until it works."""
    renaming = choose_renaming(installed, plan.study.seed)
    inputs = [version("orchestrate-docs"), real.environment.digest, renaming, sorted(t.digest for t in tasks)]
    proven = cache_folder() / "disguises" / f"{digest(repr(inputs))[:32]}.json"
    if proven.exists():
        return Renaming.model_validate_json(proven.read_bytes())
    say(f"Proving the disguise of {renaming.library}")
    proven.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(proven.with_suffix(".lock")):
        for _ in range(_MOST_TRIES):
            wheels, works = installed.wheels(renaming), False
            in_use = _folder_of(wheels).exists()
            copy = _copy(real, installed, renaming, wheels)
            try:
                faults = _faults(plan, real, copy, renaming, tasks, sandbox)
                works = not faults
            finally:
                for folder in () if works or in_use else (copy.environment.root, _folder_of(wheels)):
                    shutil.rmtree(folder, ignore_errors=True)
            if not faults:
                write_atomically(proven, renaming.model_dump_json().encode())
                return renaming
            reasons = {name: f"with it renamed, {f.what}" for f in faults for name in f.suspects(renaming)}
            if not reasons:
                break
            renaming = renaming.leaving(reasons)
    raise _cannot_disguise(renaming, faults)


def _faults(
    plan: Plan,
    real: Installation,
    copy: Installation,
    renaming: Renaming,
    tasks: Sequence[Task],
    sandbox: Sandbox,
) -> list[Breakage]:
    with free_scorer(sandbox, plan.study.as_of) as scorer:
        proof = Proof(real, sandbox, scorer, plan.study.jobs)
        faults = proof.import_faults(copy, renaming) or proof.reference_faults(copy, renaming, tasks)
        for task in (f.task for f in faults if f.task and proof.fails_undisguised(f.task)):
            fix = f"To see why: orchestrate validate {plan.study.suite} --task {task.id}"
            raise BadInput(f"the reference of {task.id} fails, also with no disguise. {fix}")
    return faults


def _folder_of(wheels: Files) -> Path:
    return cache_folder() / "disguises" / tree_digest(wheels)[:16]


def _cannot_disguise(renaming: Renaming, faults: Sequence[Breakage]) -> BadInput:
    more = f"; and {len(faults) - 3} more" if len(faults) > 3 else ""
    return BadInput(
        f"{renaming.library} cannot be disguised: {'; '.join(map(str, faults[:3]))}{more}. "
        "Choose other tasks with --task, or run without the disguise."
    )


def _copy(real: Installation, installed: Installed, renaming: Renaming, wheels: Files) -> Installation:
    """The renamed wheels, beside the very packages that the real library has."""
    folder = _folder_of(wheels)
    for name in (name for name in wheels if not (folder / name).exists()):
        write_atomically(folder / name, wheels[name])
    lines = real.environment.packages
    beside = [line for line in lines if canonicalize_name(line.split("==")[0]) not in installed.copied]
    spec = real.spec.model_copy(
        update={
            "name": renaming.new_name,
            "requirements": (
                *(str(folder / name) for name in wheels),
                *(p.split(" ", 3)[-1] for p in beside),
            ),
            "modules": tuple(map(renaming.new_module, real.spec.modules)),
            "preload": tuple(map(renaming.new_module, real.spec.preload)),
            "python": real.environment.runtime,
        }
    )
    return Installation(spec, library_environment(spec))


def _summary(name: str, renaming: Renaming, tasks: Sequence[Task]) -> str:
    only_imports = renaming.leaving(dict.fromkeys(renaming.unique | renaming.scoped, ""))
    weak = [
        t.id for t in tasks if renamed_task(t, renaming).reference == renamed_task(t, only_imports).reference
    ]
    return (
        f"{renaming.library} is disguised as {renaming.new_name}: "
        f"{len(renaming.unique) + len(renaming.scoped)} public names are replaced and {len(renaming.left)} "
        f"are left, as the run's inputs/suite/{FOLDER}/{name}.json lists. "
        "Each task's renamed reference passes, and its original one fails."
    ) + (f" Only the import is new in: {', '.join(weak)}." if weak else "")
