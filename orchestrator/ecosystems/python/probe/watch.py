"""Trace a running script, to record its uses of required symbols and its deprecation warnings.

The record is a file of JSON lines that all processes of a job append to. Its first line says what to watch.

Tracing gives up, and a symbol that the script names then counts as used, if Python is started with an
environment of its own or the script is executed as a string. Before Python 3.12 it also does if something
else takes over `sys.settrace`, or after MAX_EVENTS. Before 3.11, whole lines count as executed.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import sys
import threading
from collections.abc import Callable, Collection, Iterable
from json import dumps, loads
from os import close, write
from os import open as open_file
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from . import deprecations

VARIABLE = "ORCHESTRATE_WATCH"
NATIVE_THREADS = -1
"""Counts as an executed place if compiled code has threads of its own, which `settrace` does not see."""
MAX_EVENTS = 10_000_000
"""`settrace` slows a script. After this many events, a few seconds' worth, it stops and says so."""

# From Python 3.12 on. It sees every thread and costs next to nothing, and there `settrace` can crash.
_MONITORING: Any = getattr(sys, "monitoring", None)
_TOOL = 4
_GENERATORS = 0x20 | 0x200  # inspect.CO_GENERATOR and CO_ASYNC_GENERATOR
_STARTUP = str(Path(__file__).with_name("startup"))
_STANDARD = set(getattr(sys, "stdlib_module_names", ())) - {"builtins"}


def _proven(proofs: Iterable[Iterable[int]], executed: Collection[int]) -> bool:
    return any(all(place in executed for place in proof) for proof in proofs)


def start(path: str) -> Callable[[], None]:
    """Returns what to call before the process ends without `atexit`."""
    plan, *earlier = map(loads, filter(None, Path(path).read_bytes().split(b"\n")))
    os.environ.update({VARIABLE: path})
    if _STARTUP not in (paths := os.environ.get("PYTHONPATH", "")):
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (_STARTUP, paths)))

    def record(**entry: object) -> None:
        with contextlib.suppress(OSError):
            descriptor = open_file(path, os.O_WRONLY | os.O_APPEND)
            write(descriptor, f"\n{dumps(entry)}\n".encode())
            close(descriptor)

    deprecations.listen(plan["workspace"], plan["modules"], record)
    executed = {entry["executed"] for entry in earlier if "executed" in entry}
    tracer = _Tracer(plan, executed, record)
    tracer.start()
    atexit.register(tracer.finish)
    return tracer.finish


class _Tracer:
    """Traces single instructions, in the functions that hold a place, until every requirement is proven."""

    def __init__(self, plan: dict[str, Any], executed: set[int], record: Callable[..., None]) -> None:
        self._places, self._required = plan["places"], plan["required"]
        self._executed, self._record = executed, record
        self._workspace = f"{plan['workspace']}/"
        files = {place["file"] for place in self._places if "file" in place}
        self._sources = {file: Path(plan["workspace"], file).read_bytes() for file in files}
        self._entries: dict[object, list[int]] = {}
        """The places that stand for a call of a library's function, by its name and by its first line."""
        for number, place in enumerate(self._places):
            for key in (place["entered"]["name"], place["entered"]["code"][1]) if "entered" in place else ():
                self._entries.setdefault(key, []).append(number)
        self._files: dict[str, list[int]] = {}
        self._codes: dict[int, tuple[CodeType, dict[int, list[int]]]] = {}
        self._events = 0 if self._all_proven() else MAX_EVENTS
        """How many more may be traced."""

    def start(self) -> None:
        if not self._events:
            return
        sys.addaudithook(self._audit)
        if _MONITORING:
            _MONITORING.use_tool_id(_TOOL, "orchestrate")
            _MONITORING.register_callback(_TOOL, _MONITORING.events.PY_START, self._on_start)
            _MONITORING.register_callback(_TOOL, _MONITORING.events.INSTRUCTION, self._on_instruction)
            _MONITORING.set_events(_TOOL, _MONITORING.events.PY_START)
        else:
            threading.settrace(self._enter)
            sys.settrace(self._enter)

    def finish(self) -> None:
        if self._events > 0 and not _MONITORING:
            tasks = Path("/proc/self/task")
            if not tasks.exists() or len(list(tasks.iterdir())) > threading.active_count():
                self._record(executed=NATIVE_THREADS)
            if sys.gettrace() != self._enter:
                self._give_up("something else took over tracing")
            self._events = 0

    def _all_proven(self) -> bool:
        return all(_proven(proofs, self._executed) for proofs in self._required)

    def _give_up(self, why: str) -> None:
        self._events = 0
        self._record(unwatched=why)

    def _on_start(self, code: CodeType, _offset: int) -> object:
        if self._events > 0 and self._waiting_in(code):
            _MONITORING.set_local_events(_TOOL, code, _MONITORING.events.INSTRUCTION)
        return None if self._events > 0 and self._note_call(sys._getframe(1)) else _MONITORING.DISABLE

    def _note_call(self, frame: FrameType) -> bool:
        """Record a call of a required function. Returns whether later calls of this code may matter."""
        code = frame.f_code
        numbers = self._entries.get(code.co_name) or self._entries.get(code.co_firstlineno)
        if not numbers or code.co_filename.startswith(self._workspace):
            return False
        for number in set(numbers) - self._executed:
            if _is_call_of(self._places[number], frame, self._workspace):
                self._note(number)
        return not self._executed.issuperset(numbers)

    def _note(self, number: int) -> None:
        self._executed.add(number)
        self._record(executed=number)
        if self._all_proven():
            self._events = 0

    def _on_instruction(self, code: CodeType, offset: int) -> object:
        waiting = self._waiting_in(code) or {}
        self._reach(sys._getframe(1), waiting, offset // 2)
        return None if offset // 2 in waiting else _MONITORING.DISABLE

    def _enter(self, frame: FrameType, _event: str, _argument: object) -> Any:
        code = frame.f_code
        # Nearly every call is of no interest, and tracing slows each by what is done here.
        elsewhere = self._files.get(code.co_filename) == []
        required = code.co_name in self._entries or code.co_firstlineno in self._entries
        if elsewhere and not required and self._events > 1:
            self._events -= 1
            return None
        if not self._go_on():
            return None
        self._note_call(frame)
        if not (waiting := self._waiting_in(frame.f_code)):
            return None
        frame.f_trace_opcodes = by_instruction = hasattr(frame.f_code, "co_positions")

        def step(frame: FrameType, event: str, _argument: object) -> Any:
            at = frame.f_lasti // 2 if by_instruction else frame.f_lineno
            if at in waiting and event in ("line", "opcode"):
                self._reach(frame, waiting, at)
            return step if self._go_on() else None

        return step

    def _go_on(self) -> bool:
        self._events -= 1
        if self._events == 0:
            self._give_up("it computes too much to be traced")
        if self._events <= 0:
            sys.settrace(None)
        return self._events > 0

    def _waiting_in(self, code: CodeType) -> dict[int, list[int]] | None:
        if (file := code.co_filename) not in self._files:
            self._files[file] = self._places_in(file)
        if not self._files[file]:
            return None
        if id(code) not in self._codes:
            self._codes[id(code)] = code, self._by_position(code, self._files[file])
        return self._codes[id(code)][1]

    def _reach(self, frame: FrameType, waiting: dict[int, list[int]], at: int) -> None:
        here = waiting.get(at, ())
        for number in here:
            if number not in self._executed and _is_the_librarys(self._places[number], frame):
                self._note(number)
        if self._executed.issuperset(here):
            waiting.pop(at, None)

    def _places_in(self, file: str) -> list[int]:
        """By name and content, since a check may run a copy of the script."""
        name = file.rpartition("/")[2]
        for own, source in self._sources.items():
            with contextlib.suppress(OSError):
                if own.rpartition("/")[2] == name and Path(file).read_bytes() == source:
                    return [number for number, place in enumerate(self._places) if place.get("file") == own]
        return []

    def _by_position(self, code: CodeType, numbers: list[int]) -> dict[int, list[int]]:
        """The places by the instructions that lie in them. Before Python 3.11, by their lines."""
        found: dict[int, list[int]] = {}
        positions = list(code.co_positions()) if hasattr(code, "co_positions") else None
        for number in numbers:
            line, column, last_line, last_column = self._places[number]["span"]
            inside: Iterable[int] = range(line, last_line + 1)
            if positions is not None:
                inside = (
                    at
                    for at, (first, last, start, end) in enumerate(positions)
                    if first
                    and end
                    and (line, column) <= (first, start)
                    and (last, end) <= (last_line, last_column)
                )
            for at in inside:
                found.setdefault(at, []).append(number)
        return found

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Notice the ways of running the script that tracing does not follow."""
        if event == "subprocess.Popen" and self._events > 0:
            _, line, _, env = arguments
            env = os.environ if env is None else env
            inherited = VARIABLE in env and _STARTUP in str(env.get("PYTHONPATH"))
            words = [str(word) for word in line] if isinstance(line, (list, tuple)) else [str(line)]
            program = words[0].rpartition("/")[2] if words else ""
            python = "python" in program or Path(sys.prefix, "bin", program).is_file()
            if python and (not inherited or {"-I", "-E", "-S"} & set(words[1:3])):
                self._give_up("Python was started with an environment of its own")
        elif event == "compile" and self._events > 0 and arguments[1] == "<string>":
            source = arguments[0]
            if isinstance(source, bytes) and source in self._sources.values():
                self._give_up("it was executed as a string")


def _is_call_of(place: dict[str, Any], frame: FrameType, workspace: str) -> bool:
    """Whether the frame is a call of the place's function or of an override, and by one of its `callers`."""
    feature, code = place["entered"], frame.f_code
    named, itself = (
        code.co_name == feature["name"],
        [code.co_filename, code.co_firstlineno] == feature["code"],
    )
    if named and not itself:
        first = frame.f_locals.get(code.co_varnames[0]) if code.co_argcount else None
        named = (
            _is_of(first, feature)
            if feature["owners"]
            else frame.f_globals.get("__name__") == feature["module"]
        )
    if "callers" not in place:
        return bool(named or itself)
    # Whoever resumes a generator need not be who called it. A decorator's code may serve many functions.
    if not named or code.co_flags & _GENERATORS or not (caller := frame.f_back):
        return False
    lines = place["callers"].get(caller.f_code.co_filename.removeprefix(workspace), ())
    return lines is None or caller.f_lineno in lines


def _is_of(value: object, feature: dict[str, Any]) -> bool:
    """Whether the value is a class that has the feature, or an instance of one."""
    kind: Any = value if issubclass(type(value), type) else type(value)
    return any(f"{base.__module__}.{base.__qualname__}" in feature["owners"] for base in kind.__mro__)


def _is_the_librarys(place: dict[str, Any], frame: FrameType) -> bool:
    """Whether the name that the place goes through, if there is one, stands for something of the library."""
    if not (name := place.get("receiver") or place.get("imported")):
        return True
    value = frame.f_locals.get(name, frame.f_globals.get(name))
    if "imported" in place:
        return not _is_a_fallback(place, value, frame)
    if issubclass(type(value), ModuleType):
        return bool(str(vars(value).get("__name__")).partition(".")[0] == place["of"]["package"])
    # A proxy may lead to it. Before Python 3.11, a line is reached before the names that it binds are.
    unknown = hasattr(type(value), "__getattr__") or (value is None and sys.version_info < (3, 11))
    return unknown or _is_of(value, place["of"])


def _is_a_fallback(place: dict[str, Any], value: object, frame: FrameType) -> bool:
    """Whether a name that may be the library's stands for the script's own code or for Python's."""
    if issubclass(type(value), ModuleType):
        return str(vars(value).get("__name__")).partition(".")[0] in _STANDARD
    if place["holder"] or not issubclass(type(value), (type, FunctionType, type(len))):
        return False
    module = str(value.__module__)
    return module == frame.f_globals.get("__name__") or module.partition(".")[0] in _STANDARD
