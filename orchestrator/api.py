"""The functions of the public Python API."""

from pathlib import Path

from assistants.transcript import Event
from orchestrator.errors import BadInput
from orchestrator.store.records import Result
from orchestrator.store.run_folder import RunFolder, find_run
from orchestrator.store.writer import new_run_path
from orchestrator.study import Study
from prompts.yaml_file import unknown


class Run:
    """A stored run. Get one from `run` or `open_run`."""

    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder

    @property
    def path(self) -> Path:
        return self._folder.path

    def results(self) -> list[Result]:
        """One for each trial, with the fields of a line of `results.jsonl`."""
        return self._folder.results()

    def transcript(self, trial: str) -> list[Event]:
        return self._folder.transcript(self._planned(trial))

    def files(self, trial: str) -> dict[str, bytes]:
        """What the trial committed, by path."""
        record = self._folder.record(self._planned(trial))
        return self._folder.files(record) if record else {}

    def _planned(self, trial: str) -> str:
        names = [planned.trial for planned in self._folder.plan]
        if trial not in names:
            raise BadInput(unknown("trial", trial, names))
        return trial


def run(study: Study, *, name: str | None = None, runs_dir: str | Path = "runs", yes: bool = False) -> Run:
    """Run a study, as `orchestrate run` does. Raises BadInput before any trial, or Incomplete after some."""
    from assistants.assistant import AssistantError
    from contexts.errors import ContextError
    from orchestrator.workflows.run import run_study
    from prompts.suite import SuiteError

    try:
        return Run(run_study(study, new_run_path(Path(runs_dir), name), yes=yes))
    except (AssistantError, ContextError, SuiteError) as error:
        raise BadInput(str(error)) from error


def open_run(run: str | Path, *, runs_dir: str | Path = "runs") -> Run:
    """A run by its name, its path, or `latest`."""
    return Run(find_run(run, Path(runs_dir)))
