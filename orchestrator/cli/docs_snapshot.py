"""`orchestrate docs snapshot`: read docs into a corpus, and list or save its pages."""

import json
from pathlib import Path
from typing import Annotated

import typer

from orchestrator.cli.options import ApiPackage, Exclude, Include


def command(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="An llms.txt, a sitemap, a docs folder or package:NAME.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the pages to a new folder, itself a SOURCE.")
    ] = None,
    package: ApiPackage = None,
    include: Include = None,
    exclude: Exclude = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Read a library's docs as a run would, and list their pages."""
    from orchestrator.planning.loading_docs import snapshot_docs
    from orchestrator.report.console import printable, say

    corpus = snapshot_docs(source, package, out, include or (), exclude or ())
    shown = {"path", "title", "source", "url", "description", "section"}
    pages = [{**page.model_dump(include=shown), "bytes": len(page.text.encode())} for page in corpus.pages]
    if as_json:
        print(
            json.dumps(
                {**corpus.model_dump(exclude={"pages"}), "digest": corpus.digest, "pages": pages}, indent=2
            )
        )
    else:
        for page in pages:
            print(printable(f"{page['bytes']:>9,}  {page['path']}  {page['title']}"))
        size = sum(page["bytes"] for page in pages)
        counts = f"pages: {len(pages):,}, bytes: {size:,}, skipped: {len(corpus.skipped)}"
        print(f"{counts}, digest: {corpus.digest[:12]}")
    if out:
        say(f"Wrote {out}")
