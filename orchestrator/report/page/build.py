"""Render report.html from its template. Jinja escapes all text, and the script sets it only as text."""

import base64
import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files

import jinja2
from markupsafe import Markup

from orchestrator.analysis.comparison import Comparison
from orchestrator.diagnosis.findings import CAUSES, Failure, pages_to_fix
from orchestrator.report import comparison as sheets
from orchestrator.report import figures, findings, tables
from orchestrator.report.answer import task_review_table
from orchestrator.report.conclusion import conclusion
from orchestrator.report.console import printable
from orchestrator.report.names import PairNames, for_readers
from orchestrator.report.page import overview
from orchestrator.report.page.index import Row, cells
from orchestrator.report.page.outcomes import OUTCOMES
from orchestrator.report.page.scatter import scatter
from orchestrator.report.setup_check import NEXT_STEPS, only_proves_setup
from orchestrator.report.unfinished import unfinished
from orchestrator.store.run_folder import RunFolder

PAGE = "report.html"
BESIDE = "report_files"
MOST_INLINE = 20_000_000
"""Bytes of trials that the page holds itself. The rest go to files beside it."""
_SCRIPTS = ("data.js", "list.js", "grid.js", "trial.js", "views.js")


def page_files(
    comparison: Comparison, failed: Sequence[Failure], run: RunFolder | None, most_inline: int = MOST_INLINE
) -> Iterator[tuple[str, bytes]]:
    """The page comes last, so that it never names a file that is not there yet."""
    comparison = for_readers(comparison)
    data, pages = comparison.data, pages_to_fix(failed)
    rows: list[Row] = []
    inline, size = {}, 0
    for number, cell in enumerate(cells(comparison, failed, pages, run)):
        rows += [row | {"cell": number} for row in cell.rows]
        views = _json(cell.views)
        size += len(views)
        if size <= most_inline or not cell.views:
            inline[number] = views
        else:
            yield f"{BESIDE}/{number}.js", f"receiveCell({number},{views})".encode()
    named, tiers = PairNames([*data.plan, *data.not_needed]), list(overview.tiers(comparison))
    ranked = [group.plan[0].pair for tier in tiers for group in tier.groups]
    pairs = dict.fromkeys([*ranked, *(trial.pair for trial in data.not_needed)])
    index = {
        "trials": rows,
        "pairs": [[printable(pair), printable(named(pair))] for pair in pairs],
        "outcomes": {key: look._asdict() for key, look in OUTCOMES.items()},
        "causes": CAUSES,
        "fixes": [printable(findings.place(fix.findings[0])) for fix in pages],
    }
    script = Markup("\n").join(map(_asset, _SCRIPTS))
    page = _template().render(
        comparison=comparison,
        meta=run.meta if run else None,
        named=named,
        unfinished=unfinished(data, run) if run else None,
        conclusion=conclusion(comparison),
        cards=overview.cards(comparison, run),
        tiers=tiers,
        next_steps=NEXT_STEPS if only_proves_setup(data) else None,
        plot=scatter(comparison),
        task_review=task_review_table(comparison, most=None),
        causes=Counter(failure.cause for failure in failed).most_common(),
        pages=pages,
        misled=findings.misled_tasks(failed),
        index=_json(index),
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
    environment.filters |= {"percent": lambda share: f"{share * 100:.1f}%"}
    environment.globals |= {"sheets": sheets, "tables": tables, "figures": figures, "findings": findings}
    environment.globals |= {"overview": overview, "CAUSES": CAUSES, "OUTCOMES": OUTCOMES}
    return environment.from_string(str(_asset("report.html.jinja")))


def _asset(name: str) -> Markup:
    return Markup(files("orchestrator.report.page").joinpath(name).read_text("utf-8"))


def _json(value: object) -> Markup:
    """With no `<` in it, nothing can close the script element that holds it."""
    return Markup(json.dumps(value, separators=(",", ":")).replace("<", "\\u003c"))
