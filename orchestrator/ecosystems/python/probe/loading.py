"""Load a script as a module, and format its errors without our own stack frames."""

from __future__ import annotations

import importlib.util
import os
import sys
import traceback
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Callable  # noqa: UP035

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


def described(error: BaseException) -> dict[str, str]:
    """Return an exception's type and message. A group that holds only one is described by that."""
    while type(error).__name__.endswith("ExceptionGroup") and len(getattr(error, "exceptions", ())) == 1:
        error = error.exceptions[0]  # type: ignore[attr-defined]
    try:
        message = str(error)[:2_000]
    except Exception:
        message = ""
    return {"type": type(error).__name__, "message": message}


def import_first(roots: list[str]) -> None:
    """Make this process and its children import from these folders before the installed packages."""
    folders = [str(Path(root).absolute()) for root in roots]
    sys.path[:0] = folders
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (os.environ.get("PYTHONPATH"), *folders)))
