"""A pytest plugin for an exported task: the fixtures that need no model, and no pass without a check."""

from __future__ import annotations

import importlib.util
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest


def pytest_sessionfinish(session: Any) -> None:
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if outcomes.get("skipped") or not outcomes.get("passed"):
        session.exitstatus = 1


@pytest.fixture
def workspace(request: Any) -> Path:
    return Path(request.config.invocation_params.dir)


@pytest.fixture
def script(workspace: Path) -> Path:
    return workspace / os.environ["TASK_FILE"]


@pytest.fixture
def solution(script: Path) -> Any:
    spec: Any = importlib.util.spec_from_file_location(script.stem, script)
    module = sys.modules[script.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def run_script(script: Path) -> Any:
    def run(*arguments: object, stdin: str = "") -> subprocess.CompletedProcess[str]:
        line = [sys.executable, str(script), *map(str, arguments)]
        return subprocess.run(line, input=stdin, capture_output=True, text=True, errors="replace")

    return run
