"""What the stand-in is asked to do, found among the text that an assistant wraps around a prompt."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePosixPath

from orchestrator.gateway.standin.words import COMMON
from orchestrator.gateway.wire.conversation import Conversation, Text

TASK_HEADING = re.compile(r"^# Task[ \t]*\r?$", re.M)
WRAPPED = re.compile(r"^<([a-zA-Z][\w-]*(?: instructions)?)(?: [^>\n]*)?>.*?</\1>[ \t]*$", re.M | re.S)
NAMED_FILE = re.compile(r"[`\"']([^`\"'\n]{1,200}\.py)[`\"']|(?<![\w./-])([\w./-]{1,200}\.py)\b")
SAVES = re.compile(r"(?i)\b(?:save[sd]?|named?|call(?:ed)? it|put|create|write|edit|update)\b[^.\n]{0,30}$")
FOLDER = re.compile(
    r"(?i)(?:working directory:|<cwd>|working in the directory:|workspace directories:\**\s+-) *(/[^\n<]*)"
)
DEFAULT_FILE = "solution.py"

NAME = r"([A-Za-z][\w-]*)"
KINDS = "library|package|module|docs|documentation|API"
LIBRARY_SIGNS = {
    rf"\b{NAME}`?(?:'s)? (?:{KINDS})\b": 2,
    rf"\b(?:{KINDS})(?: of| for)? `?{NAME}": 2,
    rf"\b(?:[Uu]sing|[Uu]se|[Ww]ith|about|import) `?{NAME}": 1,
    rf"`{NAME}`": 1,
    r"\b([A-Z][a-z]+[A-Z]\w*)": 2,
}
NO_LIBRARY = re.compile(rf"(?i){COMMON.pattern}|{KINDS}|python|installed|current|real|up-to-date|mcp|tools?")


@dataclass(frozen=True)
class Briefing:
    instruction: str
    task: str
    file: str
    standing: tuple[str, ...]
    """All else that was there before the first reply: the system prompt, instruction files, reminders."""

    @property
    def query(self) -> str:
        """What to look up: the task, without the terms of delivery that start at the file's name."""
        before = self.task.partition(self.file)[0]
        sentences = re.split(r"(?<=[.!?:])\s+|\n\s*\n", before)
        subject = " ".join(sentences[:-1]) if self.file in self.task and len(sentences) > 1 else self.task
        named = "" if self.file == DEFAULT_FILE else PurePosixPath(self.file).stem
        return " ".join(f"{subject[:1000]} {named}".split())

    @property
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

    def absolute(self, path: str) -> str:
        """Some assistants' tools refuse a relative path."""
        folder = next((found[1].strip() for found in map(FOLDER.search, self.standing) if found), "")
        return str(PurePosixPath(folder, path))


def read_briefing(conversation: Conversation) -> Briefing:
    opening = takewhile(lambda turn: turn.role != "assistant", conversation.turns)
    said = [(turn.role, part.text) for turn in opening for part in turn.parts if isinstance(part, Text)]
    candidates = [text for role, text in reversed(said) if role == "user"]
    source = next((text for text in candidates if WRAPPED.sub("", text).strip()), "")
    *before, task = TASK_HEADING.split(source)
    instruction, task = "# Task".join(before), WRAPPED.sub("", task).strip()
    standing = (conversation.system, *(text for _, text in said if text is not source), instruction)
    return Briefing(WRAPPED.sub("", instruction).strip(), task, _file(task), standing)


def _file(task: str) -> str:
    named = list(NAMED_FILE.finditer(task))
    to_save = [found for found in named if SAVES.search(task[max(found.start() - 40, 0) : found.start()])]
    to_save.sort(key=lambda found: "save" not in task[max(found.start() - 40, 0) : found.start()].lower())
    return next((found[1] or found[2] for found in to_save or named), DEFAULT_FILE)
