"""Looks a task up on a docs site on loopback, with the assistant's shell."""

import html
import re

from orchestrator.gateway.standin.offered_tools import OfferedTools
from orchestrator.gateway.standin.parsed_prompt import ParsedPrompt
from orchestrator.gateway.standin.servers import PAGES
from orchestrator.gateway.standin.steps import Steps
from orchestrator.gateway.standin.words import ranked

SITE = re.compile(r"http://127\.0\.0\.1:\d+/\S*/")
LINK = re.compile(r'<li><a href="([\w%./-]+)">(.*?)</a>')
CODE = re.compile(r'<pre><code(?: class="language-([\w+-]+)")?>(.*?)</code></pre>', re.S)


def browse(briefing: ParsedPrompt, toolbox: OfferedTools, steps: Steps) -> list[str]:
    """The pages whose titles fit best, with their code in fences."""

    def fetch(url: str) -> str:
        call = toolbox.fetch(url)
        return steps.take(call).text if call else ""

    if not (site := SITE.search(briefing.instruction)):
        return []
    titles = {link: f"{title} {link}" for link, title in LINK.findall(fetch(site[0]))}
    pages = [fetch(site[0] + link) for link in ranked(briefing.query, titles)[:PAGES]]
    return [html.unescape(CODE.sub(r"\n```\1\n\2```\n", page)) for page in pages]
