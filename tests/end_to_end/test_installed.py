"""The product as a wheel, outside its checkout."""

import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

from tests import project as projects

ROOT = Path(__file__).parents[2]


def test_a_wheel_holds_the_suites_and_runs_beside_a_users_own_prompts_package(project, tmp_path, monkeypatch):
    def uv(*arguments):
        subprocess.run([find_uv_bin(), "--quiet", *arguments], cwd=tmp_path, check=True)

    uv("build", "--wheel", "--out-dir", "dist", ROOT)
    tools = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    for name, folder in tools.items():
        monkeypatch.setenv(name, folder)
    wheel = next(tmp_path.glob("dist/orchestrate_docs-*.whl"))
    uv("tool", "install", "--python", sys.executable, "-c", ROOT / "constraints.txt", wheel)
    monkeypatch.setattr(projects, "PROGRAM", str(tmp_path / "bin/orchestrate"))
    monkeypatch.setenv("PYTHONPATH", str(project.path))
    for name in ("prompts", "orchestrator", "yaml", "logging"):
        project.write(f"{name}/__init__.py", "raise RuntimeError('the user has a package of this name')")
    project.study(contexts=["vectorstore"], tasks=["count"])
    project.run()

    assert project.results()["claude-code_vectorstore/count/1"]["passed"] is True
    assert project.cli("list", "tasks", "--suite", "libraries", "--json").stdout.count('"library"') == 84
    assert "[cluster]" in project.run("--cluster", "local", name="other", status=2).stderr
