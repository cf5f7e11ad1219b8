import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def fake_cursor(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    shutil.copy(ROOT / "tests/fakes/cursor_agent.py", tmp_path / "bin/cursor-agent")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("CURSOR_API_KEY", "cursor-key-for-tests")
