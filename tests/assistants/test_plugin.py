import os
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

from orchestrator import open_run
from tests.fakes.kettle_study import EXAMPLE, write_study

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "examples" / "assistant-plugin"


def orchestrate(*arguments, site):
    argv = [Path(sys.executable).with_name("orchestrate"), *arguments]
    env = os.environ | {"PYTHONPATH": str(site)}
    return subprocess.run(argv, env=env, cwd=site.parent, capture_output=True, text=True)


def test_the_example_installs_and_runs_a_trial(tmp_path):
    site = tmp_path / "site"
    install = [
        find_uv_bin(),
        "pip",
        "install",
        "--no-deps",
        "--python",
        sys.executable,
        "--target",
        site,
        PACKAGE,
    ]
    subprocess.run(install, check=True)
    assistant, context = {"name": "one-shot", "max_tokens": 500}, {"name": "llms-full", "tools": "none"}
    study = write_study(tmp_path, assistants=[assistant], contexts=[context])
    (tmp_path / "docs/kettle.md").write_text(f"# Boil a kettle\n\n```python\n{EXAMPLE}```\n")

    finished = orchestrate("run", "--study", study, site=site)

    assert finished.returncode == 0, finished.stderr
    done = open_run("latest", runs_dir=tmp_path / "runs")
    [result] = done.results()
    assert (result.status, result.context_check) == ("completed", "verified")
    assert done.files(result.trial) == {"kettle.py": EXAMPLE.encode()}


def test_a_broken_plug_in_is_named_and_hides_no_other_assistant(tmp_path):
    info = tmp_path / "site" / "broken-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[orchestrate.assistants]\nbroken = nowhere:Nothing\n")
    listed = orchestrate("list", "assistants", "--json", site=info.parent)
    assert "claude-code" in listed.stdout
    assert "No module named 'nowhere'" in listed.stdout
    refused = orchestrate("--assistant", "broken", "--context", "none", site=info.parent)
    assert (refused.returncode, "cannot be loaded" in refused.stderr) == (2, True)
