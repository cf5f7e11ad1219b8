"""`orchestrate docs audit`"""

import textwrap
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from orchestrator.workflows.audit import Audit

_SHOWN = 20


def command(
    source: Annotated[str, typer.Argument(help="An llms.txt, a sitemap, a docs folder or package:NAME.")],
    package: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="The library: NAME, NAME==VERSION, npm:NAME or the path of a project."
        ),
    ],
    beside: Annotated[
        list[str] | None,
        typer.Option(
            "--with", metavar="NAME", help="Check the examples against this package too. Repeatable."
        ),
    ] = None,
    as_of: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="Install packages as they were on this day."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything, as JSON.")] = False,
) -> None:
    """Find stale examples, undocumented API and faults in llms.txt. Free: no model is asked."""
    import json
    from dataclasses import asdict

    from orchestrator.report.console import printable
    from orchestrator.workflows.audit import audit

    found = audit(source, package, as_of.date() if as_of else None, beside or ())
    print(json.dumps(asdict(found), indent=2) if as_json else printable("\n".join(_lines(found))))


def _lines(found: "Audit") -> Iterator[str]:
    yield f"{found.package} {found.version}; pages: {found.pages}"
    stale = [
        f"{one.file}:{one.line}: {one.symbol}" + (f" (nearest: {one.nearest})" if one.nearest else "")
        for one in found.stale
    ]
    yield from _section("Uses of API that this version lacks", stale, len(stale))
    if found.not_installed:
        names = ", ".join(found.not_installed[:10]) + ", ..." * (len(found.not_installed) > 10)
        yield f"  Imported but not installed, so not checked: {names}. Add one with --with NAME."
    deprecated = [
        f"{one.file}:{one.line}: {one.symbol}: {textwrap.shorten(one.message, 160)}"
        for one in found.deprecated
    ]
    yield from _section("Uses of API that this version has deprecated", deprecated, len(deprecated))
    shallow_first = sorted(found.unmentioned, key=lambda name: name.count("."))
    yield from _section(f"Public API that no page mentions, of {found.public_symbols} names", shallow_first)
    if found.index is None:
        yield "\nThere is no llms.txt, so no links or descriptions were checked."
    else:
        for title, problems in (("Dead links", found.dead_links), ("Poor descriptions", found.descriptions)):
            rows = [f"line {one.line}: {one.url}: {one.problem}" for one in problems]
            yield from _section(f"{title} in {found.index}", rows)
    yield f"\nSize: about {found.tokens:,} tokens"
    for fit in found.windows:
        yield f"  {'fits' if fit.fits else 'does not fit'} the window of {fit.model} ({fit.window:,})"


def _section(title: str, rows: Sequence[str], most: int = _SHOWN) -> Iterator[str]:
    yield f"\n{title}: {len(rows)}"
    yield from (f"  {row}" for row in rows[:most])
    if len(rows) > most:
        yield f"  and {len(rows) - most} more, which --json lists"
