"""`orchestrate docs links`: list the links of an llms.txt."""

import json
from typing import Annotated

import typer


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="An llms.txt or a sitemap: a path or a URL.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the links that an llms.txt offers, without fetching them."""
    from contexts.corpus.sources import read_links
    from orchestrator.report.console import printable, say

    links = read_links(file)
    if as_json:
        fields = "title", "url", "description", "section"
        print(json.dumps([{name: getattr(link, name) for name in fields} for link in links], indent=2))
        return
    section = ""
    for link in links:
        if link.section and link.section != section:
            print(printable(section := link.section))
        title = f"{link.title}  " if link.title != link.url else ""
        print(printable(f"  {title}{link.url}" + (f"  {link.description}" if link.description else "")))
    say(f"links: {len(links)}")
