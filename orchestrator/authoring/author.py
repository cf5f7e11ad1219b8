"""Have an assistant write tasks in batches, prove each, and send those that fail back with the evidence."""

import math
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from assistants.transcript import Tokens
from contexts.corpus.markup.markdown import front_matter
from contexts.corpus.pages import Corpus
from orchestrator.authoring.files import BRIEF, TOPICS, tasks_in
from orchestrator.authoring.proof import validate
from orchestrator.authoring.screening import Screening, requests_of_a_task
from orchestrator.authoring.topics import Topic, as_markdown
from orchestrator.cache import write_atomically
from orchestrator.ecosystems.environments import suite_environments
from orchestrator.errors import BadInput
from orchestrator.planning import consent
from orchestrator.planning.labels import Label
from orchestrator.planning.plan import plan_study
from orchestrator.report.console import say, warn
from orchestrator.report.figures import counted
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.spend import STAND_IN
from orchestrator.study import Study
from orchestrator.temporary import TemporaryFolder
from orchestrator.workflows.paid_runs import PaidRuns
from orchestrator.workflows.writer import Writer
from prompts.files import Files, below, save_files
from prompts.loader import load_suite
from prompts.saving import save_suite
from prompts.suite import SuiteError, Task

_TASKS_A_BATCH, _TOPICS_A_BATCH, _REPAIRS, _EMPTY_BATCHES = 4, 8, 2, 2
# A batch with its repairs: 40 requests, each adding to a conversation that is read from the cache.
_BATCH = [Tokens(cache_read=50_000, cache_write=2_500, output=700)] * 40
_HEADING = "The docs are in `docs/`. The library is installed, so you can run it and read its source."
_ASSIGNMENT = """\
{brief}
# Your assignment

The current folder is the suite's folder. You cannot run `orchestrate` here, and cannot add requirements. \
Try your checks with pytest or vitest in a temporary folder. Your tasks are validated when you finish.

{request}"""
_KNOWN = {
    "known": "solved from memory, so too easy; aim at what is newer or less obvious",
    "needs_docs": "needs the docs, as it should",
    "unsolved": "failed even with its pages, so it may be unfair",
}


class Progress(BaseModel):
    """What a later `init` needs in order to continue."""

    batches: int = 0
    topics: list[str] = []
    """Those that the author has been given."""
    dropped: dict[str, str] = {}
    """By task, the problem that was left after the last repair."""


@dataclass
class Author:
    writer: Writer
    suite: Path
    study: Study | None
    """The study whose model the tasks are screened on, or None for no screening."""
    corpus: Corpus
    runs: PaidRuns
    sandbox: Sandbox
    jobs: int

    def __post_init__(self) -> None:
        self._file = self.runs.folder / "progress.json"
        self.progress = Progress.model_validate_json(self._file.read_bytes() if self._file.exists() else "{}")
        self.labels: Mapping[str, Label] = {}

    def agree(self, most: int, yes: bool) -> None:
        """Show the price of the tasks that are still to write, and ask if there is one."""
        plan, wanted = self.writer.plan, max(0, most - len(self._tasks()))
        say(f"{plan.assistants[0].declared.name} will write up to {counted(wanted, 'task')}.")
        requests = _BATCH * math.ceil(wanted / _TASKS_A_BATCH) + requests_of_a_task() * wanted * bool(
            self.study
        )
        uses = [(model, request) for model in plan.models if model != STAND_IN for request in requests]
        if consent.show_cost(plan.study, uses, consent.payers(plan)):
            consent.agree_to_pay(yes)

    def write(self, topics: Sequence[Topic], most: int) -> None:
        """Add tasks until the suite has `most`, or the topics run out. Raises Incomplete."""
        empty, progress = 0, self.progress
        self._screen()
        while (count := len(self._tasks())) < most and empty < _EMPTY_BATCHES:
            if not (
                batch := [topic for topic in topics if topic.id not in progress.topics][:_TOPICS_A_BATCH]
            ):
                break
            dropped = self._batch(f"write-{progress.batches + 1}", batch, most)
            progress.batches, progress.dropped = progress.batches + 1, progress.dropped | dropped
            progress.topics += [topic.id for topic in batch]
            write_atomically(self._file, progress.model_dump_json().encode())
            empty = 0 if len(self._tasks()) > count else empty + 1
            self._screen()

    def _tasks(self) -> list[Task]:
        return [task for task in tasks_in(self.suite) if not task.drill]

    def _screen(self) -> None:
        if self.study and (names := tuple(task.id for task in self._tasks())):
            screening = Screening(plan_study(self.study.model_copy(update={"tasks": names})))
            screening.run(self.runs)
            self.labels = screening.labels.combined()

    def _batch(self, name: str, topics: Sequence[Topic], most: int) -> dict[str, str]:
        """Ask for tasks on these topics, and keep those that are proved. Return the dropped ones."""
        given = {f"docs/{page.path}": page.text.encode() for page in self.corpus.pages}
        given |= {TOPICS: as_markdown(_HEADING, topics).encode()}
        given |= {"suite.yaml": (self.suite / "suite.yaml").read_bytes()}
        request, drafts, problems = self._request(most), dict[str, Files](), dict[str, str]()
        for attempt in range(_REPAIRS + 1):
            files = {f"tasks/{task}/{path}": held for task in problems for path, held in drafts[task].items()}
            brief = _ASSIGNMENT.format(brief=front_matter(BRIEF.read_text("utf-8"))[1], request=request)
            run_name = f"{name}-repair-{attempt}" if attempt else name
            written = self.writer.write(self.runs, run_name, brief, given | files)
            tree = below(written.files, "tasks")
            names = sorted(
                {path.partition("/")[0] for path in tree if "/" in path} - self.progress.dropped.keys()
            )
            drafts = {task: below(tree, task) for task in names if not self._has(task, below(tree, task))}
            if not attempt and not names:
                warn(f"the author wrote no task. To see why: orchestrate replay {written.run.path}")
            # A task that its author deleted stays dropped, with the problem that it had.
            given_up = {task: why for task, why in problems.items() if task not in names}
            problems = self._problems(drafts)
            for task in [task for task in drafts if task not in problems][: most - len(self._tasks())]:
                self._keep(task, drafts[task])
            self.progress.dropped |= given_up
            if not problems or len(self._tasks()) >= most:
                break
            request = "These tasks failed their proof. Repair them, or delete those that cannot be made fair."
            request += "".join(f"\n\n## tasks/{task}\n\n{why}" for task, why in problems.items())
        return problems

    def _request(self, most: int) -> str:
        tasks = self._tasks()
        wanted = counted(min(_TASKS_A_BATCH, most - len(tasks)), "task")
        lines = [
            f"- {task.id}, on {', '.join(task.api.features)}"
            + (f": {_KNOWN[self.labels[task.id]]}" if task.id in self.labels else "")
            for task in tasks
        ]
        earlier = "\n\nThese exist already, so repeat none:\n" + "\n".join(lines) if lines else ""
        return f"Write {wanted} under `tasks/`, on the best of the topics in `{TOPICS}`.{earlier}"

    def _has(self, task: str, files: Files) -> bool:
        """Whether the suite has this very task, as after an interruption."""
        file = self.suite / "tasks" / task / "task.yaml"
        return file.exists() and file.read_bytes() == files.get("task.yaml")

    def _problems(self, drafts: Mapping[str, Files]) -> dict[str, str]:
        """Prove the drafts, and return the evidence against each that is not valid."""
        library, problems, tasks, suite = self.writer.library, dict[str, list[str]](), [], None
        for name, files in drafts.items():
            with TemporaryFolder() as folder:
                save_suite(
                    folder, {library.name: library}, {f"tasks/{name}/{p}": f for p, f in files.items()}
                )
                try:
                    # It is given no way to fetch, so a `source` cannot reach the user's other repositories.
                    suite = load_suite(folder)
                    suite_environments(suite, [task := suite.tasks[name]], None)
                except (SuiteError, BadInput) as error:
                    problems[name] = [str(error).replace(f"{folder}/", "")]
                    continue
            parts = {"`pages`": task.pages, "checks/": "behaviour" in task.metrics, "wrong/NAME/": task.wrong}
            problems[name] = [f"it has no {part}" for part, held in parts.items() if not held]
            problems[name] += ["its name is taken. Rename its folder"] * (
                self.suite / "tasks" / name
            ).exists()
            tasks.append(task)
        if suite and tasks:
            for result in validate(
                suite, tasks, self.sandbox, jobs=self.jobs, docs=self.corpus, most_mutants=0
            ):
                problems[result.task] += result.problems
        return {name: "\n".join(f"- {one}" for one in own) for name, own in problems.items() if own}

    def _keep(self, name: str, files: Files) -> None:
        """Add a task to the suite, whole or not at all."""
        draft = self.suite / ".new-task"
        shutil.rmtree(draft, ignore_errors=True)
        save_files(draft, files)
        (self.suite / "tasks").mkdir(exist_ok=True)
        draft.rename(self.suite / "tasks" / name)
        say(f"Proved: {name}")
