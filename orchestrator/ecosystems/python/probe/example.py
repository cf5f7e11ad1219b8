"""Run a docs example statement by statement, after the earlier examples that it builds on."""

from __future__ import annotations
import __future__

import ast
import asyncio
import inspect
import linecache
import signal
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from .loading import Report, causes

_FILE = "example.py"
_CONNECTING = ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto")
_RETRYING_SECONDS = 0.3
"""A database's client would go on trying to connect until the time limit."""


def main(job: dict[str, Any], report: Report) -> int:
    """`blocks` have their lines in the file and the words of their comments. The last one is judged."""
    attempts: list[str] = []

    def refuse_network(event: str, _: object) -> None:
        if event in _CONNECTING:
            if not attempts:
                signal.setitimer(signal.ITIMER_REAL, _RETRYING_SECONDS)
            attempts.append(event)
            raise ConnectionRefusedError("examples are run without a network")

    lines = Path(_FILE).read_text("utf-8").split("\n")
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__, sys.argv = str(Path(_FILE).absolute()), [_FILE]
    linecache.checkcache()
    signal.signal(signal.SIGALRM, _stop_retrying)
    sys.addaudithook(refuse_network)
    stopped_earlier = ""
    for block in job["blocks"]:
        first, last = block["lines"]
        for line, code in _statements("\n" * (first - 1) + "\n".join(lines[first - 1 : last])):
            attempts.clear()
            error = _error_of(code, vars(module))
            signal.setitimer(signal.ITIMER_REAL, 0)
            if error is None or {kind.__name__ for kind in type(error).__mro__[:-3]} & set(block["remarks"]):
                continue
            need = "network" if attempts else _need(error)
            if block is not job["blocks"][-1]:
                stopped_earlier = stopped_earlier or need or "earlier example"
                continue
            stack = list(traceback.walk_tb(error.__traceback__))
            frames = [at for frame, at in stack if _is_ours(frame.f_code)]
            report(
                error=f"{type(error).__name__}: {error}".strip(": ").partition("\n")[0][:300],
                line=next((at for at in reversed(frames) if at and first <= at <= last), line),
                need=need,
                in_example=_is_ours(stack[-1][0].f_code),
                stopped_earlier=stopped_earlier,
            )
            return 1
    report(ran=True)
    return 0


def _stop_retrying(_: int, frame: FrameType | None) -> None:
    if any(one.f_code is _error_of.__code__ for one, _ in traceback.walk_stack(frame)):
        raise KeyboardInterrupt("examples are run without a network")


def _is_ours(code: CodeType) -> bool:
    return code.co_filename == _FILE


def _statements(source: str) -> Iterator[tuple[int, CodeType]]:
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    for statement in ast.parse(source).body:
        code = compile(ast.Module([statement], []), _FILE, "exec", flags, dont_inherit=True)
        flags |= code.co_flags & __future__.annotations.compiler_flag
        yield statement.lineno, code


def _error_of(code: CodeType, names: dict[str, Any]) -> BaseException | None:
    try:
        result = eval(code, names)
        if code.co_flags & inspect.CO_COROUTINE:
            asyncio.run(result)
    except SystemExit as stop:
        return stop if stop.code else None
    except BaseException as error:
        return error
    return None


def _need(error: BaseException) -> str:
    """What the sandbox lacks and a reader may have, if that led to the error."""
    for cause in causes(error):
        if isinstance(cause, OSError) and cause.errno:
            return "file"
        if isinstance(cause, ModuleNotFoundError) and "." not in (cause.name or "."):
            return "package"
        if isinstance(cause, ImportError) and not cause.name:  # the library's own, for an extra
            return "package"
        if isinstance(cause, EOFError):
            return "input"
    last = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][-1]
    reads_variable = isinstance(error, KeyError) and last.f_globals.get("__name__") == "os"
    return "input" if reads_variable or isinstance(error, SystemExit) else ""
