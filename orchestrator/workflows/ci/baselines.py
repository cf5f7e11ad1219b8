"""Keep a branch's baseline up to date, and add it to the site."""

from contextlib import suppress
from pathlib import Path

from contexts.corpus.documents import DeadLink, fetch, web_client
from orchestrator.cache import write_atomically
from orchestrator.engine.pending_trials import unfinished
from orchestrator.errors import BadInput, Incomplete
from orchestrator.report.console import say, warn
from orchestrator.store.run_folder import RunFolder, stored_runs
from orchestrator.store.writer import new_run_path
from orchestrator.study import Study
from orchestrator.temporary import remove_folder
from orchestrator.workflows.publish import publish
from orchestrator.workflows.resume import resume_run
from orchestrator.workflows.run import drafted, run_study


def studies(runs_dir: Path) -> list[RunFolder]:
    return [run for run in stored_runs(runs_dir) if run.meta.purpose == "study"]


def baseline_in(runs_dir: Path) -> RunFolder | None:
    """Return the latest study in which every trial was tried. One that errored does not disqualify it."""
    whole = (run for run in reversed(studies(runs_dir)) if all(run.record(t.trial) for t in run.needed))
    return next((run for run in whole if any(result.passed is not None for result in run.results())), None)


def is_current(run: RunFolder, study: Study) -> bool:
    """Whether the study's docs, skills, servers, packages and tasks are still what the run had."""
    with drafted(study, run.path) as draft:
        return draft.prepared.is_same_as(run)


def refresh(study: Study, runs_dir: Path, *, measure_again: bool) -> None:
    """Finish the last run if it was cut off, and run what has changed. Raises Incomplete.

    With `measure_again`, no trial of a finished run is reused, so that a change of the model shows.
    """
    last = next(reversed(studies(runs_dir)), None)
    current = bool(last and is_current(last, study))
    if last and current and unfinished(last):
        spent = sum(spend.cost_usd or 0.0 for spend in last.spend())
        try:
            resume_run(last, jobs=study.jobs, budget=study.budget and spent + study.budget)
            return
        except BadInput as error:
            warn(str(error))
            current = False
    if current and not measure_again:
        say("Nothing that the trials could see has changed.")
        return
    reuse = last if last and (not measure_again or unfinished(last)) else None
    try:
        run_study(study, new_run_path(runs_dir, None), yes=True, reuse=reuse)
    finally:
        with suppress(BadInput, Incomplete):
            baseline = baseline_in(runs_dir)
            for run in (run for run in studies(runs_dir)[:-1] if baseline and run.id != baseline.id):
                remove_folder(run.path)


def add_to_site(run: RunFolder, site: Path, address: str | None) -> None:
    """The cache that holds the site can expire, so the history at its public `address` is added too."""
    sources, earlier = [str(run.path)], site.with_name("published.json")
    if address:
        # Any other answer than "not found" stops here, so that no history is lost.
        with web_client() as client:
            try:
                write_atomically(earlier, fetch(client, f"{address.rstrip('/')}/results.json").text.encode())
                sources.append(str(earlier))
            except DeadLink as error:
                if not str(error).startswith("HTTP 404"):
                    raise
    publish(sources, run.path.parent, site, with_transcripts=False)
