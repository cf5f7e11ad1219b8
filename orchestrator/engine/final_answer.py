"""Pick the code to score from an assistant's replies, for trials in which it cannot write files."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import PurePosixPath

from assistants.transcript import Event, Message
from contexts.corpus.examples.blocks import code_blocks, fences
from orchestrator.ecosystems.ecosystem import Outline
from orchestrator.ecosystems.registry import for_file
from prompts.suite import Task

_THINKING = re.compile(r"^[ \t]*<(think|thinking)>.*?(</\1>(?![\"'`])|\Z)", re.S | re.M)
_END_OF_THINKING = re.compile(r"^</think>|</think>$", re.M)
_NAME_IN_PROMPT = re.compile(r"(?<=`)\w+(?=[`(])|(?<![\w.])\w+(?=\()")


def final_code(events: Sequence[Event], task: Task) -> str | None:
    """Return the first code block in the file's language, or the last that replaces it. Or else None."""
    ecosystem, path = for_file(task.file), PurePosixPath(task.file)
    languages = ecosystem.languages[path.suffix] if ecosystem else (path.suffix[1:] or path.name.lower(),)
    outline = ecosystem.outline if ecosystem else lambda code: Outline(True, ())
    replies = [event.text for event in events if isinstance(event, Message) and event.role == "assistant"]
    joined = _join_cut_replies(replies, lambda code: outline(code).is_valid)
    blocks = [block for text in joined for block in code_blocks(text) if block.code.strip()]
    named = [block for block in blocks if block.language in languages]
    # In a language that we cannot read, nothing tells a block that names none from a command or output.
    fitting = [b for b in blocks if b in named or (not b.language and (ecosystem or not named))]
    answer = None
    for block in fitting or blocks:
        code = _Code(block.code, outline(block.code), task)
        if answer is None or code.replaces(answer):
            answer = code
    return answer.text.rstrip("\n") + "\n" if answer else None


class _Code:
    """The names that a block defines and uses. Of one with a syntax error, only definitions are known."""

    def __init__(self, text: str, outline: Outline, task: Task) -> None:
        self.text, self.is_program = text, outline.is_program
        self.definitions, self.undefined = set(outline.definitions), set(outline.undefined)
        self.lines = {line.strip() for line in text.splitlines() if line.strip()[:1] not in ("", "#")}
        declared, imported = {*self.definitions, *outline.assigned}, {name for _, name in outline.imports}
        self.bound = declared | imported
        self.asked_for = declared & set(_NAME_IN_PROMPT.findall(task.prompt))
        self.subject = set(outline.used) - imported

        required = [(each,) if isinstance(each, str) else each for each in task.api.require]
        libraries = {symbol.partition(".")[0] for choice in required for symbol in choice}
        others = [
            (module, name) for module, name in outline.imports if module.partition(".")[0] not in libraries
        ]
        files = {PurePosixPath(module).stem if "/" in module else module for module, _ in others}
        self.imports_answer = PurePosixPath(task.file).stem in files - self.definitions
        self.imported_elsewhere = {name for module, name in others if name != module}

    def replaces(self, earlier: "_Code") -> bool:
        """Whether this is a new version of `earlier`, and no usage example, excerpt or output of it."""
        if self.lines <= earlier.lines and not self.definitions >= earlier.definitions > set():
            return False
        if self.imports_answer != earlier.imports_answer:
            return earlier.imports_answer
        if self.undefined & earlier.definitions:
            return False
        if self.is_program and self.asked_for != earlier.asked_for:
            if self.asked_for < earlier.asked_for and earlier.asked_for & earlier.definitions - self.bound:
                return False
            if self.asked_for > earlier.asked_for and not self.undefined & earlier.bound:
                return True
        if self.definitions & earlier.definitions:
            return not self.lines <= earlier.lines or not self.undefined & earlier.bound
        if not self.is_program:
            return not (earlier.is_program or earlier.definitions) and len(self.text) > len(earlier.text)
        if self.imported_elsewhere & earlier.definitions:
            return False
        if self.undefined & earlier.bound:
            return bool(self.definitions) and not earlier.subject and not earlier.definitions
        return bool(self.subject & earlier.subject) or 2 * len(self.text) >= len(earlier.text)


def _without_thinking(reply: str) -> str:
    # Some chat templates put the opening tag in the prompt, so the reply has only the closing one.
    end = _END_OF_THINKING.search(reply)
    if end and "<think>" not in reply[: end.start()]:
        reply = reply[end.end() :]
    start = 0
    while found := _THINKING.search(reply, start):
        if _unclosed_block(reply[: found.start()]) is None:
            reply = reply[: found.start()] + reply[found.end() :]
        else:
            start = found.start() + 1
    return reply


def _unclosed_block(text: str) -> int | None:
    """Where the code begins of a last block that has no closing fence."""
    lines = text.split("\n")
    last = [fence for fence in fences(lines) if fence.closing == len(lines)]
    return len("\n".join(lines[: last[0].opening + 1])) + 1 if last else None


def _join_cut_replies(replies: Iterable[str], is_valid: Callable[[str], bool]) -> list[str]:
    """A reply that ends inside a code block is joined with the next, where that continues the block."""
    joined: list[str] = []
    for reply in map(_without_thinking, replies):
        if joined and (whole := _continued(joined[-1], reply, is_valid)):
            joined[-1] = whole
        else:
            joined.append(reply)
    return joined


def _continued(cut: str, reply: str, is_valid: Callable[[str], bool]) -> str | None:
    start = _unclosed_block(cut)
    if start is None:
        return None
    position, lines = len(code_blocks(cut)) - 1, reply.split("\n")
    first = next(fences(lines), None)

    def parses(text: str) -> bool:
        return is_valid(code_blocks(text)[position].code)

    # The reply goes straight on, so that its first fence, if it has one, closes the block.
    direct = [] if first and (first.info or not first.opening) else [cut + reply, f"{cut}\n{reply}"]
    if whole := next(filter(parses, direct), None):
        return whole
    if first is None or (direct and first.closing == len(lines)):
        return None if first is None and "\n" not in reply.strip() and parses(cut) else direct[0]
    # The reply opens a new block, which may repeat any number of lines from before the cut.
    head, written, rest = cut[:start], cut[start:].split("\n"), lines[first.opening + 1 :]
    if not "".join(rest).strip():
        return None
    repeated = next(
        (n for n in range(len(written)) if "\n".join(rest).startswith("\n".join(written[n:]))), len(written)
    )
    if repeated == 0 or rest[0] == written[0]:
        return head + "\n".join(rest)
    before = "\n".join(written[:repeated])
    options = [head + before + separator + "\n".join(rest) for separator in ("\n", "")]
    return next(filter(parses, options), options[0] if first.closing == len(lines) else None)
