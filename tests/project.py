"""A user's folder with a small suite and docs, and the real command line to run in it."""

import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import yaml

PROGRAM = str(Path(sys.executable).with_name("orchestrate"))
PLANTED = "planted_in_the_docs_7391"

TASKS = {
    "count": "Write a program that counts how often each word occurs in a list, with toolz.",
    "pairs": "Write a program that lists the neighbouring pairs of a sequence, with toolz.",
}
PAGES = {
    "counting.md": (
        "# Counting words\n\nCount how often each word occurs in a list.\n\n"
        f"```python\nfrom toolz import frequencies\n\n{PLANTED} = frequencies(['a', 'b', 'a'])\n"
        f"print({PLANTED})\n```\n"
    ),
    "windows.md": (
        "# Neighbouring pairs\n\nList the neighbouring pairs of a sequence with a sliding window.\n\n"
        "```python\nfrom toolz import sliding_window\n\nprint(list(sliding_window(2, [1, 2, 3])))\n```\n"
    ),
    "history.md": "# Heritage\n\nThe ideas come from functional languages, and from the standard library.\n",
}
WRITES_THE_FILE = """
import os
open(os.environ["ORCHESTRATE_TASK"] + ".py", "w").write("import toolz\\nprint(toolz.first([1]))\\n")
"""


@dataclass
class Project:
    path: Path

    @classmethod
    def make(cls, path):
        project = cls(path)
        project.write("suite/suite.yaml", "libraries:\n  toolz: {requirements: [toolz==1.0.0]}\n")
        for name, prompt in TASKS.items():
            task = {"file": f"{name}.py", "prompt": f"{prompt} Save it as `{name}.py`."}
            project.write(f"suite/tasks/{name}/task.yaml", yaml.safe_dump(task))
        for name, text in PAGES.items():
            project.write(f"docs/{name}", text)
        return project

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(text, encoding="utf-8")

    def study(self, script=None, **settings):
        """Write study.yaml. With `script`, the assistant `mine` is that Python program."""
        assistants = ["claude-code"]
        if script is not None:
            self.write("agent.py", textwrap.dedent(script))
            assistants = [{"name": "mine", "kind": "command", "run": ["python3", "agent.py"]}]
        study = {
            "suite": "./suite",
            "docs": "./docs",
            "assistants": assistants,
            "contexts": ["none"],
            **settings,
        }
        self.write("study.yaml", yaml.safe_dump(study))

    def start(self, *arguments, env=None, within=(), **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        environment = {**os.environ, **(env or {})}
        line = [*within, PROGRAM, *map(str, arguments)]
        return subprocess.Popen(
            line, cwd=self.path, env=environment, text=True, errors="replace", **pipes | options
        )

    def cli(self, *arguments, status=0, env=None, stdin=""):
        process = self.start(*arguments, env=env)
        stdout, stderr = process.communicate(stdin)
        assert process.returncode == status, f"exit {process.returncode}\n{stdout}\n{stderr}"
        assert "Traceback" not in stderr, stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def run(self, *arguments, name="r", **options):
        return self.cli("--study", "study.yaml", "--run-name", name, *arguments, **options)

    def results(self, name="r"):
        lines = (self.path / "runs" / name / "results.jsonl").read_text("utf-8").splitlines()
        return {result["trial"]: result for result in map(json.loads, lines)}

    def git(self, *arguments, name="r"):
        repository = self.path / "runs" / name / "repo"
        return subprocess.run(["git", "-C", repository, *arguments], check=True, capture_output=True).stdout

    def written(self, trial, file, name="r"):
        return self.git("show", f"main:experiments/{trial}/{file}", name=name)
