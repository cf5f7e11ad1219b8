"""CPU beside a bare loop over the same Claude Code and stand-in: ./dev python -m benchmarks.overhead

To measure promptfoo too, `npm install --prefix DIR promptfoo @anthropic-ai/claude-agent-sdk`, and give
`--promptfoo DIR`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from assistants.claude_code.program import QUIET, installed
from benchmarks.cpu import cpu_seconds
from orchestrator.gateway.standin.agent import AgentStandIn
from orchestrator.store.run_folder import RunFolder
from tests.fakes.provider import fake_provider
from tests.project import Project

FEW, MANY, ROUNDS = 8, 40, 3
TOOLS = ["Read", "Write", "Edit", "Glob", "Grep", "Bash"]
OFFLINE = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"]
MODEL = "claude-haiku-4-5"
_names = count()


def ours(project: Project, context: str, trials: int) -> str:
    name = f"run{next(_names)}"
    project.run("--no-score", "--jobs", "1", "--context", context, "--reps", trials, name=name)
    assert [result["status"] for result in project.results(name).values()] == ["completed"] * trials
    return name


@contextmanager
def fresh(url: str, tuned: bool = True) -> Iterator[tuple[Path, dict[str, str]]]:
    with tempfile.TemporaryDirectory() as home:
        (Path(home) / "work").mkdir()
        env = {
            "HOME": home,
            "PATH": os.environ["PATH"],
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "none",
        }
        yield (
            Path(home, "work"),
            env | dict.fromkeys(QUIET if tuned else OFFLINE, "1") | {"ENABLE_TOOL_SEARCH": "false"},
        )


def bare(url: str, prompt: str, server: Path | None, trials: int, *, tuned: bool = True) -> None:
    """`tuned` gives Claude Code our tools and switches. Otherwise only its telemetry and updates are off."""
    servers = {"docs": {"command": sys.executable, "args": [str(server)]}} if server else {}
    flags = ["--print", "--output-format=stream-json", "--verbose", "--no-session-persistence"]
    flags += [f"--model={MODEL}", f"--allowedTools={','.join(TOOLS)},mcp__docs"]
    flags += [f"--mcp-config={json.dumps({'mcpServers': servers})}"]
    flags += [f"--tools={','.join(TOOLS)}", "--setting-sources=", "--strict-mcp-config"] * tuned
    for _ in range(trials):
        with fresh(url, tuned) as (work, env):
            line = [installed()[0], *flags]
            subprocess.run(line, input=prompt.encode(), cwd=work, env=env, check=True, capture_output=True)
            assert ("frequencies" in (work / "count.py").read_text()) == bool(server)


def promptfoo(folder: Path, url: str, prompt: str, trials: int) -> None:
    with fresh(url) as (work, env):
        config = {
            "model": MODEL,
            "working_dir": str(work),
            "path_to_claude_code_executable": installed()[0],
            "permission_mode": "acceptEdits",
            "tools": TOOLS,
            "custom_allowed_tools": TOOLS,
        }
        providers = [{"id": "anthropic:claude-agent-sdk", "config": config}]
        study = {"prompts": [prompt], "providers": providers, "tests": [{"vars": {}}]}
        (folder / "benchmark.json").write_text(json.dumps(study))
        env |= {f"PROMPTFOO_DISABLE_{name}": "1" for name in ("TELEMETRY", "UPDATE", "SHARING")}
        line = ["node_modules/.bin/promptfoo", "eval", "-c", "benchmark.json", "--no-cache", "-j", "1"]
        done = subprocess.run(
            [*line, "--repeat", str(trials)], cwd=folder, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0 and (work / "count.py").exists(), done.stdout + done.stderr


def measured(ways: dict[str, Callable[[int], object]]) -> dict[str, tuple[float, float]]:
    """For each way, the CPU for the first trials and for each further one. Rounds are interleaved."""
    times: dict[tuple[str, int], list[float]] = {}
    for _ in range(ROUNDS):
        for name, way in ways.items():
            for trials in (FEW, MANY):
                times.setdefault((name, trials), []).append(cpu_seconds(partial(way, trials)))
    few, many = ({name: median(times[name, trials]) for name in ways} for trials in (FEW, MANY))
    return {name: (few[name], (many[name] - few[name]) / (MANY - FEW)) for name in ways}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--promptfoo", type=Path, metavar="DIR")
    peer = parser.parse_args().promptfoo
    with tempfile.TemporaryDirectory() as folder, fake_provider(AgentStandIn(), key=None) as model:
        project = Project.make(Path(folder))
        project.study(tasks=["count"])
        helps = [cpu_seconds(lambda: project.cli("--help")) for _ in range(9)]
        print(f"--help: {median(helps):.2f} CPU s")
        for context in ("none", "llms-txt"):
            name = ours(project, context, 1)
            run = RunFolder(project.path / "runs" / name)
            prompt, server = run.transcript(run.plan[0].trial)[0].text, None
            if context != "none":
                project.cli("docs", "build", "--run", name, "--as", "mcp", "--out", "built")
                server = next((project.path / "built").rglob("server.py"))
            ways = {
                "bare loop": partial(bare, model.url, prompt, server),
                "orchestrate": partial(ours, project, context),
            }
            if not server:
                ways["untuned loop"] = partial(bare, model.url, prompt, None, tuned=False)
            if peer and not server:
                ways["promptfoo"] = partial(promptfoo, peer, model.url, prompt)
            found = measured(ways)
            for way, (few, each) in found.items():
                first, further = few / found["bare loop"][0], each / found["bare loop"][1]
                print(
                    f"{context}, {way}: {few:.1f} s ({first:.2f}×), then {each:.2f} s each ({further:.2f}×)"
                )


if __name__ == "__main__":
    main()
