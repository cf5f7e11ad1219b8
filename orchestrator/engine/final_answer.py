"""Pick the code to score from an assistant's replies, for trials in which it cannot write files."""

import ast
import builtins
import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from assistants.transcript import Event, Message
from contexts.corpus.examples import code_blocks, fences
from contexts.corpus.names import global_names, parse_python
from prompts.suite import Task

_THINKING = re.compile(r"^[ \t]*<(think|thinking)>.*?(</\1>(?![\"'`])|\Z)", re.S | re.M)
_END_OF_THINKING = re.compile(r"^</think>|</think>$", re.M)
_DEFINITION = re.compile(r"^(?:async +def|def|class) +(\w+)", re.M)
_NAME_IN_PROMPT = re.compile(r"(?<=`)\w+(?=[`(])|(?<![\w.])\w+(?=\()")


def final_code(events: Sequence[Event], task: Task) -> str | None:
    """The first code block, or the last one that replaces it. None if no reply has a block."""
    replies = [event.text for event in events if isinstance(event, Message) and event.role == "assistant"]
    blocks = [b for text in _join_cut_replies(replies) for b in code_blocks(text) if b.code.strip()]
    python = [b for b in blocks if b.language.startswith(("py", "ipy")) or not b.language]
    answer = None
    for block in python or blocks:
        code = _Code(block.code, task)
        if answer is None or code.replaces(answer):
            answer = code
    return answer.text.rstrip("\n") + "\n" if answer else None


class _Code:
    """The names that a block defines and uses. Of one with a syntax error, only definitions are known."""

    def __init__(self, text: str, task: Task) -> None:
        self.text, tree = text, parse_python(text)
        nodes = list(ast.walk(tree)) if tree else []
        # Printed output, such as a list or a number, often parses too.
        self.is_program = any(isinstance(n, ast.Call | ast.stmt) and type(n) is not ast.Expr for n in nodes)
        self.definitions = set(_DEFINITION.findall(text))
        self.lines = {line.strip() for line in text.splitlines() if line.strip()[:1] not in ("", "#")}

        names = [node for node in nodes if isinstance(node, ast.Name)]
        assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        aliases = [node for node in nodes if isinstance(node, ast.alias)]
        imported = {alias.asname or alias.name.partition(".")[0] for alias in aliases}
        used = {name.id for name in names} - set(vars(builtins))
        self.bound = self.definitions | assigned | imported
        self.undefined = (global_names(text) or (frozenset(), frozenset()))[1]
        self.asked_for = (self.definitions | assigned) & set(_NAME_IN_PROMPT.findall(task.prompt))
        literals = {node.value for node in nodes if isinstance(node, ast.Constant)}
        called = {getattr(node.func, "attr", None) for node in nodes if isinstance(node, ast.Call)}
        self.subject = (used - imported) | {text for text in literals | called if isinstance(text, str)}

        required = [(each,) if isinstance(each, str) else each for each in task.api.require]
        libraries = {symbol.partition(".")[0] for choice in required for symbol in choice}
        sources = [node for node in nodes if isinstance(node, ast.ImportFrom)]
        modules = {node.module for node in sources} | {alias.name for alias in aliases}
        self.imports_answer = PurePosixPath(task.file).stem in modules - libraries - self.definitions
        self.imported_elsewhere = {
            alias.name
            for node in sources
            if (node.module or "").partition(".")[0] not in libraries
            for alias in node.names
        }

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


def _join_cut_replies(replies: Iterable[str]) -> list[str]:
    """A reply that ends inside a code block is joined with the next, where that continues the block."""
    joined: list[str] = []
    for reply in map(_without_thinking, replies):
        if joined and (whole := _continued(joined[-1], reply)):
            joined[-1] = whole
        else:
            joined.append(reply)
    return joined


def _continued(cut: str, reply: str) -> str | None:
    start = _unclosed_block(cut)
    if start is None:
        return None
    position, lines = len(code_blocks(cut)) - 1, reply.split("\n")
    first = next(fences(lines), None)

    def parses(text: str) -> bool:
        return parse_python(code_blocks(text)[position].code) is not None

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
