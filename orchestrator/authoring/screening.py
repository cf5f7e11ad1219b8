"""Find the tasks that need the docs: try each without any, and those that fail with their own pages."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from assistants.transcript import Tokens
from contexts.attachment import Attachment
from orchestrator.authoring.proof import Attempt
from orchestrator.authoring.rules import find_page
from orchestrator.ecosystems.environments import suite_environments
from orchestrator.engine.budget import Budget
from orchestrator.errors import BadInput
from orchestrator.planning import consent
from orchestrator.planning.context_services import ContextServices
from orchestrator.planning.labels import Label, Labelled, Labels, model_of
from orchestrator.planning.plan import ConfiguredAssistant, Plan
from orchestrator.report.console import say
from orchestrator.report.figures import counted
from orchestrator.spend import STAND_IN
from orchestrator.store.conditions import digest
from orchestrator.store.records import Result
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Declaration, Study
from orchestrator.temporary import TemporaryFolder
from orchestrator.workflows.paid_runs import PaidRuns
from prompts.files import save_files
from prompts.loader import find_suite, shipped_suites
from prompts.saving import as_yaml, save_suite
from prompts.suite import SCREENED, Task
from prompts.yaml_file import YamlFile

_TRIES_WITH_DOCS = 2
"""One failure may be chance, and an unsolved task is put before the user."""
_TYPICAL_PAGES = Attachment(stuffed="word " * 8_000)


def requests_of_a_task() -> list[Tokens]:
    """Return the requests of a typical task's screening: a try without docs, and one with."""
    return [*consent.trial_requests(Attachment()), *consent.trial_requests(_TYPICAL_PAGES)]


class Screening:
    def __init__(self, plan: Plan) -> None:
        if not plan.study.score:
            raise BadInput(
                "screening needs scores. Use tasks that have checks, and leave out `score: false`."
            )
        self._plan, self.labels, self._pages = plan, Labels(plan), _own_pages(plan)
        self._assistants = {model_of(one): one for one in reversed(plan.assistants)}
        self.pending = {model: self._unlabelled(model) for model in self._assistants}
        """The tasks to try, by model."""

    def _unlabelled(self, model: str) -> list[Task]:
        labels = self.labels.of(model)
        return [
            task
            for task in self._plan.tasks
            if not (one := labels.get(task.id))
            or (one.label == "unsolved" and one.pages != digest(self._pages[task.id]))
        ]

    @property
    def key(self) -> str:
        """Names this work, so that the same command continues it."""
        tasks = {model: [(t.digest, self._pages[t.id]) for t in own] for model, own in self.pending.items()}
        return digest(repr((tasks, self.labels.versions)))[:8]

    def agree(self, yes: bool) -> None:
        """Show the price, and ask if there is one."""
        count = sum(map(len, self.pending.values()))
        say(f"{counted(count, 'task')} to screen, in {count} to {count * (1 + _TRIES_WITH_DOCS)} trials.")
        models = [self._assistants[model].model for model, tasks in self.pending.items() for _ in tasks]
        uses = [(model, request) for model in models if model != STAND_IN for request in requests_of_a_task()]
        if consent.show_cost(self._plan.study, uses, consent.payers(self._plan)):
            consent.agree_to_pay(yes)

    def run(self, runs: PaidRuns) -> None:
        """Label the pending tasks. Raises Incomplete, after which the same call continues."""
        labelled = []
        for number, (model, tasks) in enumerate(self.pending.items(), 1):
            labelled += self._screen(runs, f"screen-{self.key}-{number}", model, tasks) if tasks else []
        if labelled:
            self.labels.add(labelled)

    def _screen(self, runs: PaidRuns, name: str, model: str, tasks: Sequence[Task]) -> list[Labelled]:
        assistant = self._assistants[model]
        blind = runs.run(f"{name}-no-docs", self._study(assistant, tasks, "none"))
        if all(result.status == "crashed" and not result.turns for result in blind.results()):
            raise BadInput(
                f"{assistant.declared.name} crashed on every task before it asked a model: "
                f"{blind.results()[0].detail}\nNo task was labelled. Repair the assistant, "
                f"delete {blind.path}, and screen again."
            )
        labels: dict[str, Label] = {r.task: "known" if r.passed else "unsolved" for r in blind.results()}
        errors: dict[str, str] = {}
        for attempt in range(1, _TRIES_WITH_DOCS + 1):
            failed = [task for task in tasks if labels[task.id] == "unsolved"]
            for run in self._with_docs(runs, f"{name}-docs-{attempt}", assistant, failed):
                for result in run.results():
                    labels[result.task] = "needs_docs" if result.passed else "unsolved"
                    scoring = run.scoring(result.trial)
                    errors[result.task] = str(Attempt.of(scoring)) if scoring and not result.passed else ""
        for result in blind.results():
            if labels[result.task] == "needs_docs":
                self._keep_as_wrong(blind, result)
        return [
            Labelled(
                task=task.id,
                digest=task.digest,
                model=model,
                version=self.labels.versions[task.library],
                label=labels[task.id],
                pages=digest(self._pages[task.id]),
                error=errors.get(task.id, ""),
            )
            for task in tasks
        ]

    def _with_docs(
        self, runs: PaidRuns, name: str, assistant: ConfiguredAssistant, tasks: Sequence[Task]
    ) -> list[RunFolder]:
        """Try each task with its own pages in the prompt, or with all the docs if it names none."""
        done, suite = [], self._plan.suite
        if without_pages := [task for task in tasks if not task.pages]:
            done.append(runs.run(f"{name}-all", self._study(assistant, without_pages, "llms-full")))
        if with_pages := [task for task in tasks if task.pages]:
            files = dict(suite.files)
            for task in with_pages:
                path = f"tasks/{task.id}/task.yaml"
                prompt = f"{self._pages[task.id]}\n\n{task.prompt}"
                files[path] = as_yaml({**YamlFile.parse(path, files[path]).data, "prompt": prompt})
            with TemporaryFolder() as folder:
                save_suite(folder, suite.libraries, files, parameters=suite.parameters)
                study = self._study(assistant, with_pages, "none")
                done.append(runs.run(name, study.model_copy(update={"suite": str(folder)})))
        return done

    def _study(self, assistant: ConfiguredAssistant, tasks: Sequence[Task], context: str) -> Study:
        study = self._plan.study
        tools = {key: value for key, value in study.contexts[0].options.items() if key == "tools"}
        settings = {
            "assistants": (assistant.declared,),
            "models": (assistant.model,),
            "contexts": (Declaration.model_validate({"name": context, **tools}),),
            "tasks": tuple(task.id for task in tasks),
        }
        return study.model_copy(update=settings | {"reps": 1, "hypotheses": (), "judge": "none"})

    def _keep_as_wrong(self, run: RunFolder, result: Result) -> None:
        """Save an answer from memory in the suite, so that `validate` shows that it goes on failing."""
        study, task = self._plan.study, self._plan.suite.tasks[result.task]
        written = {name: held for name, held in run.files(result).items() if held != task.starter.get(name)}
        usable = written and (not task.file or task.file in written) and SCREENED not in task.wrong
        if usable and not study.disguise and study.suite not in shipped_suites():
            save_files(find_suite(study.suite) / "tasks" / task.id / "wrong" / SCREENED, written)


def _own_pages(plan: Plan) -> Mapping[str, str]:
    """Return the text of each task's `pages`, as it goes before the prompt."""
    environments, found = suite_environments(plan.suite, plan.tasks, plan.study.as_of), {}
    with ContextServices(plan, Budget(None)) as services:
        for task in plan.tasks:
            library, parts = environments[task.library].library(plan.suite.libraries[task.library]), []
            for name in task.pages:
                if not (page := find_page(services.corpus(library), name)):
                    raise BadInput(
                        f'the task {task.id} names the page "{name}", which the docs lack. Correct it.'
                    )
                parts.append(f'<documentation page="{page.path}">\n{page.text}\n</documentation>')
            found[task.id] = "\n\n".join(parts)
    return found


def screen(plan: Plan, runs_dir: Path, *, yes: bool) -> tuple[Screening, float]:
    """Screen the tasks that have no label yet. Return the result, and what it cost."""
    screening = Screening(plan)
    runs = PaidRuns(runs_dir / "screening" / screening.key, plan.study.budget, "screening")
    if any(screening.pending.values()):
        screening.agree(yes)
        screening.run(runs)
    return screening, runs.spent()
