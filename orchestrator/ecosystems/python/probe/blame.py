"""Decide from an exception whether the hidden checks failed by their own fault or by the script's."""

from __future__ import annotations

import traceback
from collections.abc import Collection
from pathlib import Path
from typing import Literal

Blame = Literal["script", "checks", "either"]


def root_cause(error: BaseException) -> BaseException:
    """Without the exceptions that pytest wraps around it."""
    while type(error).__module__.startswith("_pytest") and (inner := error.__cause__ or error.__context__):
        error = inner
    return error


def blame(error: BaseException, phase: str, workspace: Path, checks: Path, modules: Collection[str]) -> Blame:
    """`phase` is pytest's: `collect`, `setup` or `call`. `modules` are those that the trial is to provide."""
    files = [Path(frame.f_code.co_filename) for frame, _ in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        files.append(Path(error.filename))
    if not files or any(workspace in file.parents for file in files):
        return "script"
    raised_by_a_check = checks in files[-1].parents
    if isinstance(error, ImportError):
        if (error.name or "").partition(".")[0] in modules:
            return "script"
        if raised_by_a_check or phase == "collect":
            return "checks"
    if type(error).__name__ == "FixtureLookupError":
        return "checks"
    if phase == "collect" and raised_by_a_check and isinstance(error, (SyntaxError, NameError)):
        return "checks"
    # Neither a check nor a fixture of ours had begun, so pytest and a library's test classes disagree.
    if not any(checks in file.parents or file.parent == Path(__file__).parent for file in files):
        return "checks"
    return "either" if phase == "collect" else "script"
