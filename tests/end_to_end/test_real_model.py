"""One small study against a real llama-server, which shares no code with our gateway."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
import yaml

from tests.model_servers import llama_server
from tests.smollm import model_file

INSTALLED_BY_CI = Path(__file__).parents[2] / ".tools/llama/bin"
PAGE = "# Counting\n\n`toolz.frequencies(items)` counts how often each item occurs.\n"


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{INSTALLED_BY_CI}")
    if not shutil.which("llama-server"):
        hint = "llama-server is not installed. With micromamba on PATH, .ci/run installs it."
        assert not os.environ.get("CI"), hint
        pytest.skip(hint)
    flags = ["--ctx-size", 2048, "--parallel", 1, "--threads", 1, "--temp", 0]
    with llama_server(tmp_path / "server", model_file("135M"), "smol", *flags) as url:
        yield url


def logged_requests(log):
    """For each request, the tokens that the server says it read anew, took from its cache, and wrote."""
    read = re.findall(r"prompt eval time = .*? / +(\d+) tokens", log)
    written = re.findall(r"(?<!prompt) eval time = .*? / +(\d+) tokens", log)
    held = re.findall(r"stop processing: n_tokens = (\d+)", log)
    # In the end it holds the whole prompt, and all of the reply but its last token.
    counts = zip(map(int, read), map(int, written), map(int, held), strict=True)
    return [(new, total - (output - 1) - new, output) for new, output, total in counts]


def test_a_study_in_both_protocols_counts_the_servers_own_tokens(project, server, tmp_path):
    project.write("short/counting.md", PAGE)
    project.study(
        docs="./short",
        tasks=["count"],
        reps=1,
        assistants=[{"name": api, "kind": "builtin", "api": api} for api in ("anthropic", "openai")],
        contexts=[{"name": name, "tools": "none"} for name in ("none", "llms-full")],
    )
    project.run("--model", "smol", "--base-url", server, "--max-output", 24, "--jobs", 1, "--yes")

    results = sorted(project.results().values(), key=lambda result: result["started"])
    ours = [tuple(r["tokens"][kind] for kind in ("input", "cache_read", "output")) for r in results]
    assert ours == logged_requests((tmp_path / "server/server.log").read_text())
    assert len(ours) == 4
    assert any(cached for _, cached, _ in ours)
    for result in results:
        assert (result["context_check"], result["cost_usd"]) == ("verified", 0)
        assert result["status"] in ("completed", "turn_limit")
        assert result["tokens"]["output"] <= 24
        [replies] = (project.path / "runs/r").rglob(f"{result['trial']}/**/replies.jsonl")
        assert ("choices" in json.loads(replies.read_text())) == (result["assistant"] == "openai")
    stored = yaml.safe_load((project.path / "runs/r/study.yaml").read_text())
    assert stored["limits"]["smol"]["window"] == 2048
