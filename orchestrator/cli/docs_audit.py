"""`orchestrate docs audit`"""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from orchestrator.cli import options

if TYPE_CHECKING:
    from orchestrator.docs.audit.examples import ExampleResult
    from orchestrator.docs.audit.job import Audit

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
    run: Annotated[
        bool, typer.Option("--run", help="Also run the Python examples, in the sandbox and with no network.")
    ] = False,
    assistant: Annotated[
        str | None,
        typer.Option(
            metavar="A", help="Turns what the pages state into tests: a kind, or {kind: ...}. Paid."
        ),
    ] = None,
    claims: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Where those tests are kept; runs them. With --assistant: docs-claims."
        ),
    ] = None,
    model: options.ModelName = None,
    budget: options.Budget = None,
    base_url: options.BaseUrl = None,
    yes: options.Yes = False,
    sandbox: options.Sandbox = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything, as JSON.")] = False,
) -> None:
    """Find stale examples, undocumented API and faults in llms.txt. Free, unless you add --assistant."""
    import json
    from dataclasses import asdict

    from orchestrator.docs.audit.job import audit
    from orchestrator.report.console import printable
    from orchestrator.study import Study

    flags = options.given(sandbox=sandbox, models=model, budget=budget, base_url=base_url)
    settings = Study.from_flags(**flags, as_of=as_of and as_of.date())
    choice = settings.sandbox
    found = audit(
        source, package, as_of.date() if as_of else None, beside or (), run=run, sandbox_choice=choice
    )
    document, lines = asdict(found), list(_lines(found))
    if assistant or model or claims:
        from orchestrator.docs.claims.job import Request, audit_claims
        from orchestrator.docs.claims.output import claim_lines

        folder, writer = claims or Path("docs-claims"), assistant or (model and "builtin")
        tested = audit_claims(Request(source, package, beside or (), folder, settings, writer, yes))
        document, lines = document | asdict(tested), [*lines, *claim_lines(tested)]
    print(json.dumps(document, indent=2) if as_json else printable("\n".join(lines)))


def _lines(found: "Audit") -> Iterator[str]:
    yield f"{found.package} {found.version}; pages: {found.pages}"
    blocks = found.blocks
    yield (
        f"Code blocks: {blocks.total}. Checked: {blocks.checked}. Not checked: {blocks.not_valid} that do "
        f"not parse, and {blocks.other} of output, signatures or another language."
    )
    if found.examples is not None:
        yield from _example_lines(found.examples)
    stale = [
        f"{one.file}:{one.line}: {one.symbol}" + (f" (nearest: {one.nearest})" if one.nearest else "")
        for one in found.stale
    ]
    yield from _section("Uses of API that this version lacks", stale, len(stale))
    if found.not_installed:
        names = ", ".join(found.not_installed[:10]) + ", ..." * (len(found.not_installed) > 10)
        yield f"  Imported but not installed, so not checked: {names}."
    if found.installable:
        yield f"  To check against them too: {' '.join(f'--with {name}' for name in found.installable[:10])}"
    overrides = [
        f"{one.file}:{one.line}: {one.symbol} takes ({one.expected}), and the example's takes ({one.shown})"
        for one in found.overrides
    ]
    yield from _section("Overrides that do not match the library's method", overrides, len(overrides))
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


def _example_lines(examples: "Sequence[ExampleResult]") -> Iterator[str]:
    from orchestrator.docs.audit.runner import NOT_RUN

    counts = Counter(one.state for one in examples)
    yield f"Python examples: {len(examples)}. Ran to their end: {counts['ran']}."
    failed = [one for one in examples if one.state == "failed"]
    # Docs that take `import lib` for granted would otherwise bury every other failure.
    alike = Counter((one.error, one.change) for one in failed)
    rows: dict[tuple[str, str], str] = {}
    for one in sorted(failed, key=lambda one: alike[one.error, one.change]):
        more = alike[one.error, one.change] - 1
        row = f"{one.file}:{one.line}" + f" and {more} more" * bool(more) + f": {one.error}"
        rows.setdefault((one.error, one.change), row + f"\n    {one.change}" * bool(one.change))
    yield f"\nExamples that fail: {len(failed)}"
    yield from (f"  {row}" for row in rows.values())
    if places := [f"{one.file}:{one.line}" for one in examples if one.earlier_imports]:
        yield f"\nExamples that fail if copied alone, as an earlier one has their imports: {_first(places)}"
    apart = [one for one in examples if one.state in NOT_RUN]
    yield f"\nExamples that could not be run here: {len(apart)}"
    for state, reason in NOT_RUN.items():
        if places := [f"{one.file}:{one.line}" for one in apart if one.state == state]:
            yield f"  {reason}: {_first(places)}"


def _first(places: Sequence[str]) -> str:
    return f"{len(places)} ({', '.join(places[:5])}{', ...' * (len(places) > 5)})"


def _section(title: str, rows: Sequence[str], most: int = _SHOWN) -> Iterator[str]:
    yield f"\n{title}: {len(rows)}"
    yield from (f"  {row}" for row in rows[:most])
    if len(rows) > most:
        yield f"  and {len(rows) - most} more, which --json lists"
