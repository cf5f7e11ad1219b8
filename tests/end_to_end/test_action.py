"""The steps of action.yml, played on a local repository against stand-ins for GitHub's API and its cache."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml

from assistants.transcript import Tokens
from orchestrator.gateway.wire.conversation import Reply, Text
from tests.fakes.provider import fake_provider
from tests.project import Project

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
SKILL = "---\nname: tips\ndescription: Tips.\n---\nimport toolz\n"
# It makes one paid request, and writes what the skill says.
FOLLOWER = """
import json, os, re, sys, urllib.request
messages = [{"role": "user", "content": (text := sys.stdin.read())}]
body = json.dumps({"model": "claude-haiku-4-5", "max_tokens": 9, "messages": messages}).encode()
headers = {"x-api-key": os.environ["ANTHROPIC_API_KEY"], "content-type": "application/json"}
url = os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages"
urllib.request.urlopen(urllib.request.Request(url, body, headers))
open("s.py", "w").write(open(re.search(r"/\\S+SKILL.md", text)[0]).read().split("---")[2])
"""


@pytest.fixture
def github():
    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            assert self.headers["Authorization"] == "Bearer token"
            if self.command != "GET":
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
                number = int(self.path.rpartition("/")[2]) if self.command == "PATCH" else len(comments)
                comments[number] = {"id": number, "body": body, "user": {"type": "Bot"}}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(list(comments.values())).encode())

        do_GET = do_POST = do_PATCH = answer

    comments = {0: {"id": 0, "body": "<!-- orchestrate --> Not ours.", "user": {"type": "User"}}}
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", comments
        server.shutdown()


def play(project, caches, env, event, head="us/lib", **inputs):
    """Run one job on a new runner. Installing is left out, and the environments' cache is this machine's."""
    temp = project.path.parent / "runner"
    shutil.rmtree(temp, ignore_errors=True)
    temp.mkdir()
    (temp / "orchestrate").symlink_to(sys.prefix)
    pull = {"number": 7, "title": "$(touch pwned)", "head": {"repo": {"full_name": head}}}
    (temp / "event.json").write_text(json.dumps({"pull_request": pull} if event == "pull_request" else {}))
    values = {f"inputs.{name}": about.get("default", "") for name, about in ACTION["inputs"].items()}
    values |= {f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()}
    values |= {"inputs.github-token": "token", "inputs.anthropic-api-key": env["ANTHROPIC_API_KEY"]}
    values |= {"runner.temp": temp, "github.run_id": len(caches), "github.run_attempt": 1}
    values["github.base_ref || github.ref_name"] = "main"

    def filled(settings):
        return {k: re.sub(r"\$\{\{ (.*?) \}\}", lambda m: str(values[m[1]]), v) for k, v in settings.items()}

    env = env | {"GITHUB_EVENT_NAME": event, "GITHUB_EVENT_PATH": str(temp / "event.json")}
    env |= {
        "GITHUB_REPOSITORY": "us/lib",
        "RUNNER_TEMP": str(temp),
        "GITHUB_STEP_SUMMARY": str(temp / "summary"),
    }
    restore, run, save = ACTION["runs"]["steps"][-3:]
    given = filled(restore["with"])
    for key in [key for key in caches if key.startswith(given["restore-keys"])][-1:]:
        shutil.copytree(caches[key], given["path"])
    env = os.environ | env | {k: v for k, v in filled(run["env"]).items() if k != "ORCHESTRATE_CACHE"}
    done = subprocess.run(
        ["bash", "-ec", run["run"]], cwd=project.path, env=env, capture_output=True, text=True
    )
    assert save["if"] == "always() && github.event_name != 'pull_request'"
    if event != "pull_request":
        given = filled(save["with"])
        caches[given["key"]] = shutil.copytree(given["path"], temp.with_name(f"cache-{len(caches)}"))
    return done


def test_a_baseline_that_was_cut_off_a_broken_skill_its_repair_and_a_fork(tmp_path, github):
    project, caches, (api, comments) = Project(tmp_path / "repo"), {}, github
    project.write("suite/suite.yaml", "libraries:\n  toolz: {requirements: [toolz==1.0.0]}\n")
    for number in range(6):
        project.write(
            f"suite/tasks/t{number}/task.yaml", "{file: s.py, prompt: Write s.py., metrics: [import]}"
        )
    project.write("skill/SKILL.md", SKILL)
    project.write("docs/a.md", "# A\n\n```python\nimport toolz\ntoolz.frequency([1])\n```\n")
    project.study(
        FOLLOWER, contexts=[{"kind": "skill", "path": "./skill"}], models=["claude-haiku-4-5"], jobs=1
    )

    with fake_provider(lambda _: Reply((Text("Fine."),), tokens=Tokens(input=100_000))) as provider:
        env = provider.environment() | {"GITHUB_API_URL": api}

        def job(event, status, **more):
            before, done = len(provider.served), play(project, caches, env, event, **{"budget": 5} | more)
            assert done.returncode == status, done.stdout + done.stderr
            return len(provider.served) - before, done.stdout

        first, _ = job("push", 3, budget=0.35)
        assert 0 < first < 6
        assert job("push", 0)[0] == 6 - first
        assert job("push", 0)[0] == 0
        [site] = json.loads((list(caches.values())[-1] / "site/results.json").read_text())["runs"]
        assert site["not_run"] == 0

        project.write("skill/SKILL.md", SKILL.replace("toolz", "tools"))
        paid, audit = job("pull_request", 0, head="stranger/lib")
        assert (paid, len(comments)) == (0, 1)
        assert re.search(r"^::\w+ file=docs/a.md,line=5", audit, re.M)
        assert job("pull_request", 1)[0] == 6
        assert "worse" in comments[1]["body"].lower()

        project.write("skill/SKILL.md", SKILL)
        assert job("pull_request", 0)[0] == 0
        assert (len(comments), comments[1]["body"].partition("\n")[2][:7]) == (2, "Nothing")
        assert job("pull_request_target", 2)[0] == 0


def test_no_expression_reaches_a_shell_and_the_examples_are_short():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]
    for file in ROOT.glob("examples/github-actions/*.yml"):
        steps = file.read_text().partition("    steps:\n")[2].partition("\n\n")[0]
        assert len(steps.splitlines()) <= 10
