"""The pinned versions install from wheels on each platform that the README names."""

import os
import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest
from uv import find_uv_bin

ROOT = Path(__file__).parents[1]
PLATFORMS = [
    *((f"{cpu}-manylinux_2_28", python) for cpu in ("x86_64", "aarch64") for python in ("3.11.0", "3.14")),
    *((f"{cpu}-apple-darwin", python) for cpu in ("x86_64", "aarch64") for python in ("3.11.0", "3.13")),
    ("aarch64-apple-darwin", "3.14"),
]


@pytest.mark.parametrize(("platform", "python"), PLATFORMS)
def test_the_pins_resolve(platform, python):
    line = [find_uv_bin(), "pip", "compile", "pyproject.toml", "--extra=dev", "--constraint=constraints.txt"]
    line += ["--only-binary=:all:", f"--python-platform={platform}", f"--python-version={python}"]
    env = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0" if python == "3.14" else "13.0"}
    done = subprocess.run(line, cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_action_installs_the_claude_code_that_is_tested():
    assert '-c "$GITHUB_ACTION_PATH/constraints.txt"' in (ROOT / "action.yml").read_text()
    pins = (ROOT / "constraints.txt").read_text().splitlines()
    assert f"claude-agent-sdk=={version('claude-agent-sdk')}" in pins
