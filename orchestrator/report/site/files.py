"""Render the site's pages, data and badge. Jinja escapes all text, and no page has a script."""

import csv
import io
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

import jinja2

from orchestrator.analysis.dataset import readable_transcript
from orchestrator.analysis.tally import state
from orchestrator.report import figures, names
from orchestrator.report.console import printable
from orchestrator.report.events import described
from orchestrator.report.site import trend
from orchestrator.report.site.history import history
from orchestrator.report.site.leaderboard import Leaderboard, leaderboard
from orchestrator.report.site.published import Published, PublishedRun
from orchestrator.report.study_csv import inert
from orchestrator.spend import STAND_IN
from orchestrator.store.run_folder import RunFolder

DATA = "results.json"
TRANSCRIPTS = "transcripts"


def site_files(
    runs: Sequence[PublishedRun], with_transcripts: Mapping[str, RunFolder], kept: Collection[str]
) -> Iterator[tuple[str, str]]:
    """`runs` are in order of time. Both others hold ids: of transcripts to write, and of those that stay."""
    board, templates = leaderboard(runs), _templates()
    templates.globals |= {
        "runs": runs,
        "libraries": figures.listed(list(runs[-1].libraries)),
        "stand_in": [run.name for run in runs if run.stand_in],
        "transcripts": {*with_transcripts, *kept},
    }
    yield DATA, Published(generator="orchestrate publish", runs=tuple(runs)).model_dump_json(indent=1) + "\n"
    yield "results.csv", _trials_csv(runs)
    yield ".nojekyll", ""
    yield "style.css", templates.get_template("style.css").render()
    yield "badge.svg", templates.get_template("badge.svg").render(parts=_badge(runs, board))
    yield "history.html", templates.get_template("history.html").render(history=history(runs))
    yield "method.html", templates.get_template("method.html").render()
    for run in with_transcripts.values():
        yield from _transcript_pages(run, templates)
    yield "index.html", templates.get_template("index.html").render(board=board)


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("orchestrator.report.site"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    templates.globals |= {"figures": figures, "names": names, "trend": trend, "root": ""}
    templates.filters["day"] = lambda date: f"{date:%Y-%m-%d}"
    return templates


def _badge(runs: Sequence[PublishedRun], board: Leaderboard) -> list[tuple[str, str]]:
    """Each half's text and colour."""
    if not board.ranked:
        return [("coding assistants", "#444"), ("no result", "#666")]
    setup = board.ranked[0][0].setup
    result = f"{figures.percent(setup.pass_rate)} of {figures.counted(len(setup.scored), 'task')}"
    result += ", disguised" * board.ranked[0][0].run.disguised
    if setup.model == STAND_IN:
        return [("stand-in, not a real model", "#444"), (result, "#8a5a00")]
    return [(names.pair_name(setup.assistant, setup.context), "#444"), (result, "#1a5fb4")]


def _trials_csv(runs: Sequence[PublishedRun]) -> str:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(
        ["run", "name", "date", "assistant", "model", "context", "task", "rep", "state", "cost_usd"]
    )
    for run in runs:
        for setup in run.setups:
            about = [run.id, run.name, f"{run.date:%Y-%m-%d}", setup.assistant, setup.model, setup.context]
            for trial in setup.trials:
                writer.writerow(
                    [*map(inert, (*about, trial.task)), trial.rep, inert(trial.state), trial.cost_usd]
                )
    return file.getvalue()


def _transcript_pages(run: RunFolder, templates: jinja2.Environment) -> Iterator[tuple[str, str]]:
    """A score's evidence quotes the checks, so it is left out."""
    results, folder = run.results(), f"{TRANSCRIPTS}/{run.id}"
    shared = {"root": "../../", "name": run.meta.name, "state": state}
    for number, result in enumerate(results, 1):
        events = readable_transcript(run, result.trial) or []
        parts = [
            (label, run.with_real_names(text.replace(f"{Path.home()}/", "~/")))
            for _, label, text in filter(None, map(described, events))
        ]
        yield (
            f"{folder}/{number}.html",
            templates.get_template("trial.html").render(shared, result=result, parts=parts),
        )
    yield f"{folder}/index.html", templates.get_template("trials.html").render(shared, results=results)
