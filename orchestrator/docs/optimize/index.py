"""Find poor descriptions in an llms.txt, and replace them without touching its other lines."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from contexts.corpus.fetching.llms_txt import Link, every_link, parse_links
from contexts.corpus.pages import Corpus, Page
from contexts.page_index import entries, write_index
from orchestrator.docs.audit.index import poor_descriptions
from orchestrator.docs.fix.leaks import words


@dataclass(frozen=True)
class Index:
    text: str
    links: Mapping[str, str]
    """The page that each link leads to."""
    corpus: Corpus

    @property
    def listed(self) -> list[str]:
        return list(dict.fromkeys(self.links.values()))

    def uninformative(self) -> list[str]:
        """The pages whose description is empty, repeated, or has next to nothing of the page in it."""
        links = [link for link in parse_links(self.text) if link.url in self.links]
        poor = {problem.line for problem in poor_descriptions(links)}
        return [self.links[link.url] for link in links if link.line in poor or not self._tells(link)]

    def _tells(self, link: Link) -> bool:
        page = set(words(self.corpus.by_path[self.links[link.url]].text))
        return len({word for word in words(link.description) if len(word) > 3} & page) >= 3

    def rewritten(self, descriptions: Mapping[str, str]) -> str:
        """`descriptions` are by page. A page that the index lacks is added at its end."""
        lines: list[str | None] = list(re.split(r"\r\n|\r|\n", self.text))
        links = list(every_link(self.text))
        on_line = Counter(link.line for link in links)
        for link in links:
            new, line = descriptions.get(self.links.get(link.url, "")), lines[link.line - 1]
            target = re.search(rf"{re.escape(link.url)}(?:>?(?: +\"[^\"]*\")?\))?>?\**", line or "")
            if (
                new
                and line
                and target
                and on_line[link.line] == 1
                and re.match(r"\s*([-*+]|\d+[.)])\s", line)
            ):
                # Where the address is the link's title too, the entry ends after its second mention.
                end = max(
                    target.end(), line.find(f"]({link.url})") + len(link.url) + 3 if "](" in line else 0
                )
                lines[link.line - 1] = f"{line[:end]}: {new}"
                after = link.line
                while after < len(lines) and not on_line[after + 1] and _continues(lines[after]):
                    lines[after], after = None, after + 1
        text = "\n".join(line for line in lines if line is not None)
        return text + self._additions(descriptions, text.endswith("\n"))

    def _additions(self, descriptions: Mapping[str, str], ends_in_newline: bool) -> str:
        update = {path: {"description": text, "section": "More pages"} for path, text in descriptions.items()}
        pages = [p.model_copy(update=update[p.path]) for p in self.corpus.pages if p.path in update]
        new = tuple(page for page in pages if page.path not in self.links.values())
        section = write_index("", entries(Corpus(title="", source="", pages=new))).partition("\n")[2]
        return section if ends_in_newline or not section else f"\n{section}"

    def pages(self, paths: Iterable[str]) -> list[Page]:
        return [self.corpus.by_path[path] for path in dict.fromkeys(paths)]


def _continues(line: str | None) -> bool:
    return bool(line and re.match(r"\s+(?![-*+]\s|\d+[.)]\s)\S", line)) and "://" not in str(line)
