"""What the stand-in is asked to do, found among the text that an assistant wraps around a prompt."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import PurePosixPath

from contexts.corpus.examples.javascript import SUFFIXES
from orchestrator.gateway.standin.words import COMMON, words
from orchestrator.gateway.wire.conversation import Conversation, Text

TASK_HEADING = re.compile(r"^# Task[ \t]*\r?$", re.M)
WRAPPED = re.compile(r"^<([a-zA-Z][\w-]*(?: instructions)?)(?: [^>\n]*)?>.*?</\1>[ \t]*$", re.M | re.S)
ENDINGS = "|".join(map(re.escape, (".py", *SUFFIXES)))
# Only in quotes does a JavaScript ending name a file: Node.js is none.
NAMED_FILE = re.compile(
    rf"[`\"']([^`\"'\n]{{1,200}}(?:{ENDINGS}))[`\"']|(?<![\w./-])([\w./-]{{1,200}}\.(?:py|tsx?|svelte))\b"
)
SAVES = re.compile(r"(?i)\b(?:save[sd]?|named?|call(?:ed)? it|put|create|write|edit|update)\b[^.\n]{0,30}$")
FOLDER = re.compile(
    r"(?:[Ww]orking (?:in the )?(?:directory|folder)(?::| is)|<cwd>|Workspace Directories:\**\s+-)"
    r" *(/[^\n<]*?)\.?(?=\. |[\n<]|$)"
)
COMMAND = re.compile(r"(?i)\A\s*(?:please )?(?:write|create|build|implement|make)\b")
CODE_NAME = re.compile(r"(?<=`)\w+(?=[`(])|\b[A-Z][a-z]+[A-Z]\w*|\b[a-z]+_\w+", re.A)
DEFAULT_FILE = "solution.py"
LONGEST_INSTRUCTION = 3000
EDGE = 40_000

NAME = r"([A-Za-z][\w-]*)"
KINDS = "library|package|module|docs|documentation|API"
LIBRARY_SIGNS = {
    rf"\b{NAME}`?(?:'s)? (?:{KINDS})\b": 2,
    rf"\b(?:library|package|(?:{KINDS}|source) (?:of|for)) `?{NAME}": 2,
    rf"\b[Ll]ook {NAME} up\b": 3,
    rf"\b(?:[Uu]sing|[Uu]se|[Ww]ith|about|import) `?{NAME}": 1,
    rf"`{NAME}`": 1,
    r"\b([A-Z][a-z]+[A-Z]\w*)": 2,
}
NO_LIBRARY = re.compile(
    rf"(?i){COMMON.pattern}|{KINDS}|python|typescript|javascript|npm|installed|current|real|up-to-date|mcp|tools?"
)


@dataclass(frozen=True)
class ParsedPrompt:
    instruction: str
    task: str
    file: str
    standing: tuple[str, ...]
    """All else that was there before the first reply: the system prompt, instruction files, reminders."""

    @cached_property
    def query(self) -> str:
        """What to look up: the task, without the terms of delivery that start at the file's name."""
        before = self.task.partition(self.file)[0]
        sentences = re.split(r"(?<=[.!?:])\s+|\n\s*\n", before)
        subject = " ".join(sentences[:-1]) if self.file in self.task and len(sentences) > 1 else self.task
        named = PurePosixPath(self.file).stem.removeprefix("solution")
        return " ".join(f"{COMMAND.sub('', subject[:1000])} {named}".split())

    @cached_property
    def keywords(self) -> list[str]:
        """For searches that take single words: the task's names, then its commonest and longest words."""
        counts = words(self.query)
        library = words(" ".join(self.libraries[:1]))
        named = [name for name in CODE_NAME.findall(self.query) if name.lower() not in self.libraries[:1]]
        plain = [word for word in re.findall(r"\b[a-z]{3,}\b", self.query) if words(word) - library]
        plain.sort(key=lambda word: (-sum(counts[stem] for stem in words(word)), -len(word)))
        return list(dict.fromkeys([*named, *plain]))

    @cached_property
    def libraries(self) -> list[str]:
        """Guesses at the library's name, the likeliest first."""
        votes: Counter[str] = Counter()
        for sign, weight in LIBRARY_SIGNS.items():
            for name in dict.fromkeys(re.findall(sign, f"{self.instruction}\n{self.task}")):
                votes[name.lower()] += weight
        in_task = set(re.findall(NAME, self.task.lower()))
        in_both = in_task & set(re.findall(NAME, self.instruction.lower()))
        names = [name for name in votes if not NO_LIBRARY.fullmatch(name)]
        return sorted(names, key=lambda name: -votes[name] - 2 * (name in in_task) - 2 * (name in in_both))

    @cached_property
    def framing(self) -> str:
        """The standing text without the bulk of any stuffed docs, which would be slow to search each time."""
        return "\n".join(
            text if len(text) < 2 * EDGE else f"{text[:EDGE]}\n{text[-EDGE:]}" for text in self.standing
        )

    @cached_property
    def folder(self) -> str:
        stated = FOLDER.search(self.framing)
        return stated[1].strip() if stated else ""

    def absolute(self, path: str) -> str:
        """Some assistants' tools refuse a relative path."""
        return str(PurePosixPath(self.folder, path))


def read_briefing(conversation: Conversation) -> ParsedPrompt:
    opening = takewhile(lambda turn: turn.role != "assistant", conversation.turns)
    said = [(turn.role, part.text) for turn in opening for part in turn.parts if isinstance(part, Text)]
    candidates = [text for role, text in reversed(said) if role == "user"]
    source = next((text for text in candidates if WRAPPED.sub("", text).strip()), "")
    *before, task = TASK_HEADING.split(source)
    instruction, task = "# Task".join(before), WRAPPED.sub("", task).strip()
    standing = (conversation.system, *(text for _, text in said if text is not source), instruction)
    if len(instruction) > LONGEST_INSTRUCTION:
        # An assistant with no system prompt of its own is given stuffed docs here, before the instruction.
        instruction = instruction.rstrip().rpartition("\n\n")[2]
    return ParsedPrompt(WRAPPED.sub("", instruction).strip(), task, _file(task), standing)


def _file(task: str) -> str:
    named = list(NAMED_FILE.finditer(task))
    to_save = [found for found in named if SAVES.search(task[max(found.start() - 40, 0) : found.start()])]
    to_save.sort(key=lambda found: "save" not in task[max(found.start() - 40, 0) : found.start()].lower())
    return next((found[1] or found[2] for found in to_save or named), DEFAULT_FILE)
