"""Run check files under vitest, laid over a trial's files, and read its report."""

import hashlib
import hmac
import json
import posixpath
import re
import secrets
from collections.abc import Callable, Mapping

from pydantic import BaseModel

from orchestrator.ecosystems.npm.checker import CODE, FEWER_COLLECTIONS, PROBE
from orchestrator.ecosystems.npm.workspace import run_in, workspace
from orchestrator.sandbox.forkserver import JobResult
from orchestrator.scoring.submission import Submission
from prompts.suite import Files, Task

_STARTUP_SECONDS = 30
_TEST_FILE = re.compile(r".*\.(test|spec)\.[cm]?[jt]sx?")
_CONFIG = re.compile(r"vitest\.config\.[cm]?[jt]s")
_READ_BY_VITEST = re.compile(r"(.*/)?__(snapshots|mocks)__/.*")
_READ_BY_PLUGINS = re.compile(
    r"(.*/)?((vite|svelte|postcss|tailwind|babel)\.config\.\w+|\.(postcss|babel)rc.*)"
)


class Error(BaseModel):
    name: str
    message: str
    compiling: bool
    """Whether a file could not be compiled."""
    in_check: bool
    """Whether it arose in one of the checks' own files."""


class FileReport(BaseModel):
    name: str
    errors: list[Error]
    """Those that kept the file from loading."""
    failures: list[Error]
    tests: list[str]
    """The state of each, such as `pass`, `fail` or `skip`."""


class Report(BaseModel):
    startup: str | None = None
    """Why vitest did not start."""
    files: list[FileReport]
    errors: list[Error]
    """Those that were thrown outside any test."""
    unresolved: list[str]
    """The packages that the checks import and the environment lacks."""
    printed: str


def test_files(checks: Files) -> list[str]:
    return sorted(filter(_TEST_FILE.fullmatch, checks))


def config_file(checks: Files) -> str | None:
    return min(filter(_CONFIG.fullmatch, checks), default=None)


def run_vitest(
    submission: Submission, checks: Files, env: Mapping[str, str], seconds: Callable[[], float]
) -> tuple[JobResult, Report | None]:
    """There is no report if vitest did not come to its end."""
    task, key = submission.task, secrets.token_hex()
    files = _without_own_settings(submission.files, task, checks)
    job = {
        "key": key,
        "checks": [name for name in checks if name.endswith(CODE)],
        "tests": test_files(checks),
        "config": config_file(checks),
        "changed": [name for name in files if files[name] != task.starter.get(name) and name not in checks],
        "guarded": not any("vitest" in module for module in submission.spec.modules),
        "timeout": task.timeout * 1000,
    }
    with workspace(submission, files | checks) as cell:
        cell.allow(PROBE)
        outcome, last_line = run_in(
            cell,
            ["node", FEWER_COLLECTIONS, str(PROBE / "vitest.mjs")],
            {**env, "CI": "true"},  # so that a missing snapshot fails, and is not written
            lambda: seconds() + _STARTUP_SECONDS,
            request=json.dumps(job).encode(),
        )
    signature, _, text = last_line.partition(b" ")
    signed = hmac.compare_digest(signature, hmac.new(key.encode(), text, hashlib.sha256).hexdigest().encode())
    return outcome, Report.model_validate(json.loads(text)) if signed else None


def _without_own_settings(files: Files, task: Task, checks: Files) -> Files:
    """The trial's files, with the starter's in place of those that could change how the checks are judged."""
    modules = {posixpath.splitext(name)[0] for name in checks if name.endswith(CODE)}
    has_plugins = config_file(checks) is not None

    def is_setting(name: str) -> bool:
        if name == task.file or name in task.reference:
            return False
        # `./helper` in a check must not find the trial's helper.js before the checks' helper.ts.
        shadows = name.endswith(CODE) and posixpath.splitext(name)[0] in modules
        return bool(
            shadows or _READ_BY_VITEST.fullmatch(name) or (has_plugins and _READ_BY_PLUGINS.fullmatch(name))
        )

    kept = {name: content for name, content in files.items() if not is_setting(name)}
    return kept | {name: content for name, content in task.starter.items() if is_setting(name)}
