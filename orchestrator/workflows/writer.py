"""`Writer`: give an assistant or a model a brief and files, and get the files that it writes.

It works as a trial does: in the sandbox, through the gateway, within the budget, and with a transcript.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from assistants.transcript import Message
from orchestrator.errors import BadInput
from orchestrator.planning.plan import Plan, plan_study
from orchestrator.spend import STAND_IN
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Declaration, Study
from orchestrator.temporary import TemporaryFolder
from orchestrator.workflows.paid_runs import PaidRuns
from prompts.files import Files
from prompts.saving import save_suite, task_files
from prompts.suite import LibrarySpec, Task

_CARRIED_OVER = {"prices", "limits", "base_url", "sandbox", "allow_hosts", "as_of", "budget", "seed"}
_SECONDS, _TURNS = 3600, 200


@dataclass(frozen=True)
class Written:
    files: Files
    """The whole workspace as the writer left it."""
    reply: str
    """Its last message."""
    run: RunFolder
    """Holds the transcript."""


@dataclass(frozen=True)
class Writer:
    study: Study
    library: LibrarySpec
    task: str
    """Names the job. A `command` assistant finds it in ORCHESTRATE_TASK."""
    file: str = ""
    """The one file to write. A writer without tools needs it, and gives the content in its reply."""

    @classmethod
    def of(
        cls, settings: Study, library: LibrarySpec, task: str, assistant: str | None, model: str | None,
        *, file: str = "", library_installed: bool = False,
    ) -> "Writer":  # fmt: skip
        """`assistant` is one of the study's, a kind, or a declaration. With None, the model gets no tools.

        Raises BadInput for a writer that cannot work, before anything is spent.
        """
        known = next((entry for entry in settings.assistants if entry.name == assistant), None)
        declared = known or Study.from_flags(assistants=[assistant or "builtin"]).assistants[0]
        own = Declaration.model_validate(declared.model_dump(exclude={"model"} if model else None))
        study = Study.from_flags(
            **settings.model_dump(include=_CARRIED_OVER),
            assistants=[own.model_dump()],
            models=[model] if model else settings.models[:1] if known or not settings.assistants else [],
            contexts=[{"name": "none"} | ({} if assistant else {"tools": "none"})],
            library_installed=library_installed,
            timeout=_SECONDS,
            max_turns=_TURNS,
            score=False,
            judge="none",
        )
        writer = cls(study, library, task, file)
        [configured] = writer.plan.assistants
        # A user's own program may write without a model.
        if configured.model == STAND_IN and declared.kind != "command":
            raise BadInput(
                f"{declared.name} has no model to write with, and the stand-in cannot write. Set its API "
                'key, name a real model, or use --assistant "{kind: claude-code, sign_in: subscription}".'
            )
        return writer

    @cached_property
    def plan(self) -> Plan:
        """The plan of one request, for its price and its payer."""
        with self._study("Wait.", {}) as study:
            return plan_study(study)

    def write(self, runs: PaidRuns, name: str, brief: str, files: Files | None = None) -> Written:
        """Ask in the run `name`, with `files` in the workspace. An answer that is stored there is reused."""
        with self._study(brief, files or {}) as study:
            run = runs.run(name, study)
        [record] = run.records()
        said = [e.text for e in run.transcript(record.trial) if isinstance(e, Message) and e.role != "user"]
        return Written(run.workspace(record), "".join(said[-1:]), run)

    @contextmanager
    def _study(self, brief: str, files: Files) -> Iterator[Study]:
        prompt, file = brief.encode(errors="replace").decode(), {"file": self.file} if self.file else {}
        task = Task(id=self.task, library=self.library.name, prompt=prompt, starter=files, **file)
        with TemporaryFolder() as folder:
            save_suite(folder, {self.library.name: self.library}, task_files(task))
            yield self.study.model_copy(update={"suite": str(folder)})
