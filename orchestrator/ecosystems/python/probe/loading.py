"""Load a script as a module, and format its errors without our own stack frames."""

from __future__ import annotations

import importlib.util
import os
import sys
import traceback
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Callable  # noqa: UP035

Report = Callable[..., None]


class Unusable(Exception):
    """The file is not Python."""


def compile_script(path: Path) -> CodeType:
    try:
        return compile(path.read_bytes(), str(path), "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Unusable("".join(traceback.format_exception_only(type(error), error))) from error


def load(path: Path, name: str | None = None) -> ModuleType:
    """Execute the file as a module, under its own name unless that is taken."""
    code = compile_script(path)
    if name is None:
        name = path.stem.replace("-", "_").replace(".", "_")
        if name in sys.modules and getattr(sys.modules[name], "__file__", None) != str(path):
            name += "_script"
    spec = importlib.util.spec_from_file_location(name, path, loader=SourceFileLoader(name, str(path)))
    assert spec is not None
    module = importlib.util.module_from_spec(spec)
    if name == "__main__":
        module.__spec__ = None
    sys.modules[name] = module  # type hints and pickle look a class's module up by name
    sys.argv = [str(path)]
    exec(code, vars(module))
    return module


def explain(error: BaseException) -> str:
    """The traceback without our own frames."""
    frames = error.__traceback__
    while frames and Path(frames.tb_frame.f_code.co_filename).parent == Path(__file__).parent:
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))[-20_000:]


def described(error: BaseException) -> dict[str, Any]:
    """Return the fields of an exception's `Failure`. A group that holds only one is described by that."""
    while type(error).__name__.endswith("ExceptionGroup") and len(getattr(error, "exceptions", ())) == 1:
        error = error.exceptions[0]  # type: ignore[attr-defined]
    try:
        message = str(error)[:2_000]
    except Exception:
        message = ""
    frames = [(frame.f_code.co_filename, line or 0) for frame, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and isinstance(error.lineno, int):
        frames.append((str(error.filename), error.lineno))
    return {
        "type": type(error).__name__,
        "message": message,
        "frames": list(dict.fromkeys(frames)),  # a recursion would repeat them a thousand times
        "from_system": any(isinstance(one, OSError) and one.errno for one in causes(error)),
    }


def causes(error: BaseException) -> list[BaseException]:
    """List an exception and those that led to it."""
    found: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and not any(cause is one for one in found):
        found.append(cause)
        cause = cause.__cause__ or cause.__context__
    return found


def report_failure(error: BaseException, report: Report) -> int:
    """Report the exception that kept a script from loading. Returns the exit status."""
    if isinstance(error, Unusable):
        report(unusable=str(error), exception=described(error.__cause__ or error))
    else:
        report(
            failure=explain(error), exception=described(error), import_error=isinstance(error, ImportError)
        )
    return 1


def import_first(roots: list[str]) -> None:
    """Make this process and its children import from these folders before the installed packages."""
    folders = [str(Path(root).absolute()) for root in roots]
    sys.path[:0] = folders
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (os.environ.get("PYTHONPATH"), *folders)))
