"""`orchestrate docs search`: show what a search context returns for a query."""

from typing import Annotated

import typer


def command(
    source: Annotated[str, typer.Argument(help="An llms.txt, a sitemap, a folder of docs, or package:NAME.")],
    query: Annotated[str, typer.Argument(help="What to look for.")],
    context: Annotated[str, typer.Option(help="vectorstore or hybrid.")] = "vectorstore",
    as_json: Annotated[bool, typer.Option("--json", help="Print a list of {page, text, score}.")] = False,
) -> None:
    """Show what a search context returns for a query."""
    import json

    from orchestrator.docs.search import search_docs
    from orchestrator.report.console import printable

    hits = search_docs(source, query, context)
    if as_json:
        print(
            json.dumps([{"page": hit.page, "text": hit.text, "score": hit.score} for hit in hits], indent=2)
        )
        return
    for hit in hits:
        print(printable(f"==> {hit.page} (score {hit.score:.2f}) <==\n{hit.text.rstrip()}\n"))
