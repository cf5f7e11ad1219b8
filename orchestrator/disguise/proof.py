"""Try a renamed copy: its modules import, each renamed reference passes, and each original one fails."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from orchestrator.disguise.inputs import names_defined, renamed_task
from orchestrator.disguise.text import renamed_words
from orchestrator.engine.schedule import in_parallel
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.scoring.scorer import Scorer
from orchestrator.store.records import Scoring
from orchestrator.store.renaming import WORD, Renaming
from prompts.suite import LibrarySpec, Task

_IMPORT_EACH = """
import importlib, json, sys
failed = {}
for name in json.load(sys.stdin):
    try:
        importlib.import_module(name)
    except BaseException as error:
        failed[name] = f"{type(error).__name__}: {error}"
print("\\n" + json.dumps(failed), file=sys.__stdout__)
"""
_NOT_TO_IMPORT = re.compile(r"(^|\.)(__main__|tests?|conftest|scripts)(\.|$)")
_ERROR_LINE = re.compile(r"^E  .*|\b\w*(?:Error|Exception)\b.*", re.M)


@dataclass(frozen=True)
class Installation:
    """A library with its environment: the real one, or the copy."""

    spec: LibrarySpec
    environment: Environment


@dataclass(frozen=True)
class Breakage:
    what: str
    evidence: str
    task: Task | None = None

    def __str__(self) -> str:
        lines = _ERROR_LINE.findall(self.evidence) or self.evidence.strip().splitlines()
        return self.what + (f" ({' '.join(lines[-1].split())[:200]})" if lines else "")

    def suspects(self, renaming: Renaming) -> set[str]:
        """The real names that may have caused it: those in its errors, or else those that the task shares."""
        replaced = renaming.unique.keys() | renaming.scoped.keys()
        errors = "\n".join(_ERROR_LINE.findall(self.evidence) or [self.evidence])
        words = {*WORD.findall(errors), *WORD.findall(errors.replace("-", "_"))}
        quoted = set(re.findall(r"['\"`](\w+)['\"`]", errors))
        named = {renaming.real_names.get(word) for word in words} | quoted
        if not self.task:
            return replaced & named
        shared = names_defined(self.task.starter | self.task.reference) & renaming.unique.keys()
        return (shared & named) or (replaced & named) or shared


class Proof:
    def __init__(self, real: Installation, sandbox: Sandbox, scorer: Scorer, jobs: int) -> None:
        self._real, self._sandbox, self._scorer, self._jobs = real, sandbox, scorer, jobs

    def import_faults(self, copy: Installation, renaming: Renaming) -> list[Breakage]:
        """Tasks reach only a part of the library, and an assistant may use any."""
        modules = sorted({name for name in renaming.module_paths.values() if not _NOT_TO_IMPORT.search(name)})
        real = {renamed_words(renaming.new_module(name), renaming): name for name in modules}
        failed = self._failed_imports(copy, real)
        excused = self._failed_imports(self._real, modules) if failed else {}
        return [
            Breakage(f"{real[name]} cannot be imported", error)
            for name, error in failed.items()
            if real[name] not in excused
        ]

    def _failed_imports(self, library: Installation, modules: Iterable[str]) -> dict[str, str]:
        with self._sandbox.cell() as cell:
            library.environment.install_in(cell)
            command = [str(library.environment.interpreter), "-c", _IMPORT_EACH]
            done = cell.run(command, timeout=600, stdin=json.dumps(list(modules)).encode())
        try:
            return dict(json.loads(done.stdout.splitlines()[-1]))
        except (ValueError, IndexError):
            return dict.fromkeys(modules, done.stderr.decode(errors="replace")[-500:])

    def reference_faults(
        self, copy: Installation, renaming: Renaming, tasks: Sequence[Task]
    ) -> list[Breakage]:
        def prove(task: Task) -> Breakage | None:
            renamed = renamed_task(task, renaming)
            if not (scoring := self._score(copy, renamed, renamed)).passed:
                what = f"the renamed reference of {task.id} fails"
                evidence = "\n".join(lost.error or lost.evidence for lost in scoring.losses.values())
                return Breakage(what, evidence, task)
            if self._score(copy, renamed, task).passed is not False:
                return Breakage(f"{task.id} can be passed with the real names", "")
            return None

        return sorted(filter(None, in_parallel(prove, tasks, self._jobs, self._scorer.close)), key=str)

    def fails_undisguised(self, task: Task) -> bool:
        return not self._score(self._real, task, task).passed

    def _score(self, library: Installation, task: Task, solved_as: Task) -> Scoring:
        files = task.starter | solved_as.reference
        return self._scorer.score(task, library.spec, library.environment, files, task.id)
