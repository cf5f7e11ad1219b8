"""Render report.html from its template. Jinja escapes all text, and the script sets it only as text."""

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from importlib.resources import files

import jinja2
from markupsafe import Markup, escape

from orchestrator.analysis.causes import CAUSES, Failure, pages_to_fix
from orchestrator.analysis.comparison import Comparison
from orchestrator.analysis.tally import scored, state
from orchestrator.report import comparison as sheets
from orchestrator.report import figures, findings, tables
from orchestrator.report.answer import task_review_table
from orchestrator.report.conclusion import conclusion
from orchestrator.report.console import printable
from orchestrator.report.figures import outcome_name
from orchestrator.report.page.scatter import letter, scatter
from orchestrator.report.page.trials import trial_views
from orchestrator.report.setup_check import NEXT_STEPS, only_proves_setup
from orchestrator.store.records import Result
from orchestrator.store.run_folder import RunFolder

PAGE = "report.html"
BESIDE = "report_files"
MOST_INLINE = 20_000_000
"""Bytes of trials that the page holds itself. The rest go to files beside it."""


def page_files(
    comparison: Comparison, failed: Sequence[Failure], run: RunFolder | None, most_inline: int = MOST_INLINE
) -> Iterator[tuple[str, bytes]]:
    """The page comes last, so that it never names a file that is not there yet."""
    grid = sheets.grid(comparison)
    cells = [cell for row in grid.values() for cell in row]
    by_trial = {failure.result.trial: failure for failure in failed}
    code = run.files_of(comparison.data.results) if run else {}
    inline, size = {}, 0
    for number, cell in enumerate(cells):
        if cell:
            data = _json(trial_views(run, cell, by_trial, code))
            size += len(data)
            if size <= most_inline:
                inline[number] = data
            else:
                yield f"{BESIDE}/{number}.js", f"receiveCell({number},{data})".encode()
    script = _asset("report.js")
    tallies = {group.name: group.tally for group in comparison.groups}
    page = _template().render(
        comparison=comparison,
        meta=run.meta if run else None,
        conclusion=conclusion(comparison),
        next_steps=NEXT_STEPS if only_proves_setup(comparison.data) else None,
        plot=scatter(comparison),
        grid=grid,
        not_needed=sheets.not_needed_cells(comparison),
        task_review=task_review_table(comparison, most=None),
        failed=failed,
        pages=pages_to_fix(failed),
        tallies=tallies,
        index=_json([[[printable(result.trial), state(result)] for result in cell] for cell in cells]),
        inline=inline,
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    yield PAGE, page.encode()


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {"breakable": _breakable, "percent": lambda share: f"{share * 100:.1f}%"}
    environment.globals |= {"sheets": sheets, "tables": tables, "figures": figures, "findings": findings}
    environment.globals |= {"letter": letter, "shade": _shade, "outcome_name": outcome_name, "CAUSES": CAUSES}
    return environment.from_string(str(_asset("report.html.jinja")))


def _asset(name: str) -> Markup:
    return Markup(files("orchestrator.report.page").joinpath(name).read_text("utf-8"))


def _json(value: object) -> Markup:
    """With no `<` in it, nothing can close the script element that holds it."""
    return Markup(json.dumps(value, separators=(",", ":")).replace("<", "\\u003c"))


def _breakable(name: str) -> Markup:
    return escape(printable(name)).replace("_", Markup("_<wbr>"))


def _shade(cell: Sequence[Result]) -> str:
    passes = [result.passed for result in cell if scored(result)]
    if not passes:
        return "blank"
    return "all" if all(passes) else "some" if any(passes) else "none"
