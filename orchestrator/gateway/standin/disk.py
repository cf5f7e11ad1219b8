"""Looks a task up in files: a skill, an index with its pages, one long docs file, or a folder of source."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from orchestrator.gateway.standin.languages import language_of
from orchestrator.gateway.standin.offered_tools import SKILL, OfferedTools, call_with
from orchestrator.gateway.standin.parsed_prompt import ParsedPrompt
from orchestrator.gateway.standin.servers import PAGES, best_links
from orchestrator.gateway.standin.shown import file_text
from orchestrator.gateway.standin.steps import Steps
from orchestrator.gateway.standin.words import ranked, words

PAGE_LINES, SECTION_LINES, LEAD_IN, KEYWORDS = 1000, 300, 60, 8

NAMED_PATH = re.compile(r"`(/[^`\n]+|[\w.-][^`\s]*(?:/|\.(?:txt|mdx?|rst)))`")
INDEX_LINE = re.compile(r"^ *[-*] \[[^\n]*?\]\((?!\w+:)[^)\n]+\).*", re.M)
LISTED_SKILL = re.compile(r"^(?:-|Skill) ([\w:.-]+?)(?:: |$)|<name>([\w:.-]+)</name>", re.M)
SKILL_FILE = re.compile(r"(?<![^\s>(])([^\s<>()]*)/SKILL\.md")
SKILL_FOLDER = re.compile(r"Base directory for this skill: (?:file://)?(/.*)")
HIT = re.compile(r"(?:(?P<path>[^:\d][^:]*):|\s*L(?:ine )?)?(?P<line>\d+):(?P<text>.*)")
HITS_FILE = re.compile(r"File: (.+)|(/.+):")


@dataclass(frozen=True)
class Disk:
    briefing: ParsedPrompt
    toolbox: OfferedTools
    steps: Steps

    def look_up(self) -> list[str]:
        """The text of everything that was read."""
        shown = list(self._skill())
        index = "\n".join(line for text in self.briefing.standing for line in _index_lines(text))
        if index:
            shown += self._pages(index, "")
        if not shown:
            for path in list(dict.fromkeys(NAMED_PATH.findall(self.briefing.instruction)))[:PAGES]:
                shown += self._search(self.briefing.absolute(path))
        return shown

    def _skill(self) -> Iterator[str]:
        """Assistants come with skills of their own, so only one that is about this library is opened."""
        tool = self.toolbox.find(SKILL)
        listing = f"{self.briefing.framing}\n{tool.description if tool else ''}"
        found = next((found for found in LISTED_SKILL.finditer(listing) if self._is_wanted(found)), None)
        if found is None:
            return
        folder = _skill_folder(listing, found.start())
        if tool:
            text = self.steps.take(call_with(tool, {"skill|name|command": found[1] or found[2]})).text
        elif folder:
            text = self._read(f"{folder}/SKILL.md", 1, PAGE_LINES)
        else:
            return
        yield text
        stated = SKILL_FOLDER.search(text)
        yield from self._pages("\n".join(INDEX_LINE.findall(text)), stated[1].strip() if stated else folder)

    def _is_wanted(self, listed: re.Match[str]) -> bool:
        name = (listed[1] or listed[2]).rpartition(":")[2]
        if f"`{name}`" in self.briefing.instruction:
            return "skill" in self.briefing.instruction.lower()
        return any(name.lower().startswith(f"{library}-") for library in self.briefing.libraries[:1])

    def _pages(self, index: str, folder: str) -> list[str]:
        paths = [posixpath.join(folder, unquote(link)) for link in best_links(index, self.briefing.query)]
        return [self._read(self.briefing.absolute(path), 1, PAGE_LINES) for path in paths]

    def _search(self, path: str) -> list[str]:
        """Finds the headings and definitions that share a word with the task, and reads the best few."""
        stems = [
            stem for stem in words(" ".join(self.briefing.keywords)) if len(stem) > 2 and stem.isascii()
        ][:KEYWORDS]
        either = "|".join(f"[{stem[0].upper()}{stem[0]}]{stem[1:]}" for stem in stems)
        if posixpath.splitext(path)[1] in (".txt", ".md", ".mdx", ".rst"):
            return self._sections(self._grep(f"^#+ .*({either})", path)) or [self._read(path, 1, PAGE_LINES)]
        shown = self._sections(self._grep(f"^(#+ .*| *(def|class) [A-Za-z_]*)({either})", path))
        if any("```" in text for text in shown):
            return shown
        files = {file: file for file, _ in self._grep(language_of(self.briefing.file).sign, path)}
        return [self._read(file, 1, PAGE_LINES) for file in ranked(self.briefing.query, files)[:PAGES]]

    def _sections(self, hits: dict[tuple[str, int], str]) -> list[str]:
        places: list[tuple[str, int]] = []
        for file, line in ranked(self.briefing.query, hits):
            if not any(file == other and 0 <= line - first < SECTION_LINES for other, first in places):
                # In Markdown, what looks like a heading may be a comment within the example.
                places.append((file, line if file.endswith(".py") else max(line - LEAD_IN, 1)))
        return [self._read(file, first, SECTION_LINES) for file, first in places[:PAGES]]

    def _grep(self, pattern: str, path: str) -> dict[tuple[str, int], str]:
        """The text of each hit, by its file and line, in a fixed order."""
        call = self.toolbox.grep(pattern, path)
        hits, file = {}, path
        for line in self.steps.take(call).text.split("\n") if call else ():
            if hit := HIT.fullmatch(line.removeprefix("Output: ")):
                listed = hit["path"] or file
                found = (
                    posixpath.join(path, listed[2:]) if listed[:2] == "./" else self.briefing.absolute(listed)
                )
                if found.startswith(path):
                    hits[found, int(hit["line"])] = hit["text"]
            elif named := HITS_FILE.fullmatch(line):
                file = path if posixpath.splitext(path)[1] else posixpath.join(path, named[1] or named[2])
        return dict(sorted(hits.items()))

    def _read(self, path: str, first: int, count: int) -> str:
        call = self.toolbox.read(path, first, count)
        if call is None:
            return ""
        output = self.steps.take(call)
        return "" if output.is_error else file_text(output.text, path, from_start=first == 1)


def _skill_folder(listing: str, start: int) -> str:
    """Of the skill listed at `start`. Codex writes it below a short name that it defines earlier."""
    file = SKILL_FILE.search(listing, start, start + 2000)
    if file is None:
        return ""
    short, _, rest = file[1].removeprefix("file://").partition("/")
    root = re.search(rf"`{re.escape(short)}` = `([^`]+)`", listing)
    return f"{root[1] if root else short}/{rest}"


def _index_lines(text: str) -> list[str]:
    """Links to pages on disk. A text with examples in it is the docs themselves, whose links lead nowhere."""
    if re.search(r"```(py|[tj]sx?\b|typescript|javascript|svelte)", text):
        return []
    return [line for line in INDEX_LINE.findall(text) if re.search(r"\]\(<?[^)]*/[^)]*\.mdx?>?\)", line)]
