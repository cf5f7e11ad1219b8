"""Build once what all of a run's trials share: environments, corpora and attachments."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import distribution
from pathlib import Path

from branches.repository import Repository
from contexts.attachment import Attachment, StdioServer
from contexts.corpus.pages import Corpus
from contexts.own_files import paths_in
from orchestrator.cache import json_digest
from orchestrator.ecosystems.environments import suite_environments
from orchestrator.engine.host import docs_servers
from orchestrator.engine.workspace import filled_in, prompt_for
from orchestrator.errors import BadInput
from orchestrator.planning.context_services import ContextServices
from orchestrator.planning.plan import ConfiguredAssistant, Plan
from orchestrator.report.console import progress
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.spend import STAND_IN
from orchestrator.store.conditions import digest, trial_settings
from orchestrator.store.records import LibraryRecord, Meta, Trial
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.writer import Inputs
from orchestrator.study import file_fingerprint
from prompts.files import tree_digest
from prompts.suite import Suite, Task

Attachments = Mapping[tuple[str, str], Attachment]


@dataclass(frozen=True)
class Prepared:
    plan: Plan
    environments: Mapping[str, Environment]
    """By library, and by `Suite.environment_name`."""
    attachments: Attachments
    corpora: Mapping[str, Corpus]
    """By library."""
    trials: list[Trial]
    """With their `inputs_digest`."""
    by_digest: Mapping[str, Corpus]
    """Every corpus, also those of contexts with their own docs."""

    def attachment(self, context: str, library: str) -> Attachment:
        return self.attachments[context, library]

    def is_same_as(self, run: RunFolder) -> bool:
        """Whether the docs, skills, servers, packages and tasks are still what the run had."""
        libraries = library_records(self.plan.suite, self.environments, self.corpora)
        tasks = {task.id: task.digest for task in self.plan.tasks}
        return (self.trials, libraries, tasks) == (run.plan, run.meta.libraries, run.meta.tasks)


def prepare(plan: Plan, services: ContextServices) -> Prepared:
    """Spends nothing. A context that needs a model's answers is a draft until `with_answers`."""
    study, specs = plan.study, plan.suite.libraries
    if study.disguise and not plan.disguises:
        raise BadInput("this command works on the real docs only. Take `disguise` out of the study.")
    # A disguised library's packages are all pinned, and its own wheels have no date.
    environments = suite_environments(plan.suite, plan.tasks, None if plan.disguises else study.as_of)
    for name in plan.libraries if study.docs is not None else ():
        services.corpus(environments[name].library(specs[name]))  # named docs are checked even if unused
    return _attached(plan, environments, services)


def with_answers(prepared: Prepared, services: ContextServices) -> Prepared:
    """Pay for what the contexts asked a model, and finish their attachments."""
    if not services.unanswered:
        return prepared
    return services.answered(lambda: _attached(prepared.plan, prepared.environments, services))


def _attached(plan: Plan, environments: Mapping[str, Environment], services: ContextServices) -> Prepared:
    attachments = {}
    for name in plan.libraries:
        for context, options in plan.contexts.items():
            attachment = options.attach(environments[name].library(plan.suite.libraries[name]), services)
            if plan.study.library_installed and options.library_installed is None:
                attachment = attachment.model_copy(update={"library_installed": True})
            if disguise := plan.disguises.get(name):
                attachment = disguise.attachment(context, attachment)
            attachments[context, name] = attachment
    for (context, library), attachment in attachments.items():
        projects = [task.id for task in plan.tasks if task.library == library and not task.file]
        if projects and not attachment.can_write:
            raise BadInput(
                f"the context {context} cannot write files, and the task {projects[0]} changes a project. "
                "Give the context tools, or choose tasks that have a `file`."
            )
    for configured in plan.assistants:
        for (context, _), attachment in attachments.items():
            if reason := configured.assistant.refusal(attachment):
                raise BadInput(f"{configured.pair(context)} cannot run: {reason}")
    trials = _with_digests(plan, environments, attachments)
    every = {
        corpus.digest: corpus for corpus in (*services.other_corpora.values(), *services.corpora.values())
    }
    return Prepared(plan, environments, attachments, dict(services.corpora), trials, every)


def warm_servers(prepared: Prepared) -> None:
    """An index that cannot be built, or a secret that is not set, is bad input, and makes no run folder."""
    servers = docs_servers(progress)
    for (_, library), attachment in prepared.attachments.items():
        corpus = prepared.by_digest[attachment.corpus] if attachment.corpus else None
        servers.warm(filled_in(attachment, prepared.environments[library]), corpus)


def freeze(
    prepared: Prepared, name: str, sandbox: Sandbox, warnings: list[str], about: Mapping[str, object]
) -> Inputs:
    """Collect all that a new run stores. `about` holds the fields of `Meta` that say what it is for."""
    plan, study = prepared.plan, prepared.plan.study
    libraries = library_records(plan.suite, prepared.environments, prepared.corpora)
    notes = [
        f"{context}: {note}" for (context, _), made in prepared.attachments.items() for note in made.notes
    ]
    warnings = [warning for warning in warnings if not any(warning[:100] in note for note in notes)]
    meta = new_meta(name, sandbox).model_copy(
        update={
            "assistants": {e.declared.name: e.profile.version for e in plan.assistants},
            "models": plan.models,
            **about,
            "stand_in": STAND_IN in plan.models,
            "libraries": libraries,
            "tasks": {task.id: task.digest for task in plan.tasks},
            "files": {str(path): file_digest(path) for path in _users_files(prepared)},
            "settings": study.fingerprint(),
            "study_file": str(study.file) if study.file else None,
            "study_file_settings": file_fingerprint(study.file) if study.file else {},
            "endpoints": {
                e.pair(context): _endpoint(e, plan) for e in plan.assistants for context in plan.contexts
            },
            "live_scripts": plan.live_scripts,
            "screened_out": plan.screened_out,
            "seed": study.seed,
            "notes": tuple(dict.fromkeys([*warnings, *notes])),
        }
    )
    packages = {name: (env.runtime, env.packages) for name, env in prepared.environments.items()}
    corpora = list(prepared.by_digest.values())
    return Inputs(meta, study, plan.suite, prepared.trials, packages, corpora, prepared.attachments)


def _endpoint(configured: ConfiguredAssistant, plan: Plan) -> str:
    model, apis = configured.model, configured.profile.apis
    api = plan.providers.api_for(model, apis) if apis and model != STAND_IN else None
    provider = plan.providers.route(api, model) if api else None
    return "" if provider is None or provider.is_own else digest(provider.address)[:16]


def library_records(
    suite: Suite, environments: Mapping[str, Environment], corpora: Mapping[str, Corpus]
) -> dict[str, LibraryRecord]:
    records = {}
    for library in filter(suite.libraries.__contains__, environments):
        corpus, prefix = corpora.get(library), f"{library}/"
        records[library] = LibraryRecord(
            version=environments[library].library(suite.libraries[library]).version,
            packages_digest=environments[library].digest,
            corpus=corpus.digest if corpus else None,
            docs=corpus.source if corpus else None,
            task_packages={
                name.removeprefix(prefix): environment.digest
                for name, environment in environments.items()
                if name.startswith(prefix)
            },
        )
    return records


def new_meta(name: str, sandbox: Sandbox) -> Meta:
    installed = distribution("orchestrate-docs")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    commit = origin.get("vcs_info", {}).get("commit_id") or _checkout_commit()
    return Meta(
        name=name, created=datetime.now(UTC), version=installed.version, commit=commit, sandbox=sandbox.name
    )


def _checkout_commit() -> str | None:
    root = Path(__file__).parents[2]
    return Repository(root).head() if (root / ".git").exists() else None


def file_digest(path: Path) -> str:
    """Of a file, or of all the files in a folder."""
    total = hashlib.sha256()
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file() and "__pycache__" not in file.parts:
            with file.open("rb") as content:
                total.update(bytes(file.relative_to(path)) + hashlib.file_digest(content, "sha256").digest())
    return total.hexdigest()


def _users_files(prepared: Prepared) -> Iterator[Path]:
    for configured in prepared.plan.assistants:
        yield from configured.profile.files
    for context in prepared.plan.study.contexts:
        yield from _files_named_in(context.options)
    for attachment in prepared.attachments.values():
        yield from server_files(attachment)


def server_files(attachment: Attachment) -> Iterator[Path]:
    """The files that the command of a user's MCP server names."""
    for server in attachment.servers:
        if isinstance(server, StdioServer) and server.cwd:
            yield from _files_named_in([str(Path(server.cwd, word)) for word in server.command])


def _files_named_in(value: object) -> Iterator[Path]:
    return filter(Path.is_file, paths_in(value))


def _with_digests(
    plan: Plan, environments: Mapping[str, Environment], attachments: Attachments
) -> list[Trial]:
    study = plan.study
    assistants = {(e.declared.name, e.model): _assistant_digest(e) for e in plan.assistants}
    used = {plan.suite.environment_name(task): task.library for task in plan.tasks}
    contexts = {
        (context, name): _context_digest(attachments[context, library], environments[name])
        for context in plan.contexts
        for name, library in used.items()
    }
    starters = {task.id: _starting_point(task) for task in plan.tasks}
    trials = []
    for trial in plan.trials:
        task, key = plan.suite.tasks[trial.task], (trial.context, trial.library)
        inputs: list[object] = [
            assistants[trial.assistant, trial.model],
            contexts[trial.context, plan.suite.environment_name(task)],
            prompt_for(task, attachments[key]),
            starters[task.id],
            [task.id, task.file, trial.rep, *trial_settings(study).values()],
        ]
        if limits := study.limits.get(trial.model):
            inputs.append([limits.window, limits.max_output])
        trials.append(trial.model_copy(update={"inputs_digest": json_digest(inputs)}))
    return trials


def _starting_point(task: Task) -> object:
    if task.file and not task.source and not task.service:  # the form that stored digests have
        return {name: content.hex() for name, content in task.starter.items()}
    return [tree_digest(task.starter), task.service and [task.service.model_dump(), tree_digest(task.checks)]]


def _assistant_digest(configured: ConfiguredAssistant) -> str:
    options = json.dumps({**configured.declared.options, "model": configured.model}, sort_keys=True)
    # By content, so that the same program in another checkout is the same assistant.
    for path in configured.profile.files:
        options = options.replace(json.dumps(str(path)), file_digest(path))
    files = sorted(map(file_digest, configured.profile.files))
    return json_digest([configured.declared.kind, configured.profile.version, options, files])


def _context_digest(attachment: Attachment, environment: Environment) -> str:
    programs = [server.command for server in attachment.servers if isinstance(server, StdioServer)]
    sees_library = attachment.library_installed or attachment.readable or programs
    files = [file_digest(path) for path in _files_named_in(programs)]
    return json_digest([attachment.digest, files, environment.digest if sees_library else None])
