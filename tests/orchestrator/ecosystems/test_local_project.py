import subprocess

from orchestrator.ecosystems.python.environment import build_environment
from tests.project import Project

SETTINGS = """
[project]
name = "kettle"
version = "1"
[tool.setuptools.packages.find]
[tool.setuptools.package-data]
kettle = ["*.json"]
"""


def test_only_the_library_is_installed_and_only_its_own_changes_count(tmp_path):
    project = Project(tmp_path / "repository/kettle")
    project.write("pyproject.toml", SETTINGS)
    for name in ("kettle/__init__.py", "kettle/runs/__init__.py", "kettle/a.json", "build/lib/kettle/old.py"):
        project.write(name, "")
    for name in (
        "suite/suite.yaml",
        "suite/tasks/a/reference/s.py",
        "runs/r/inputs/plan.jsonl",
        "runs/r/repo/s.py",
    ):
        project.write(name, "")
    subprocess.run(["git", "init", "-q", project.path.parent], check=True)
    before = sorted(project.path.rglob("*"))
    first = build_environment([str(project.path)])

    installed = {str(p.relative_to(first.site_packages)) for p in first.site_packages.glob("*/**/*.py")}
    assert installed == {"kettle/__init__.py", "kettle/runs/__init__.py"}
    assert sorted(project.path.rglob("*")) == before
    project.write("notes.txt", "No part of the library.")
    digests = [first.digest, build_environment([str(project.path)]).digest]
    for name in ("kettle/runs/__init__.py", "kettle/a.json"):
        project.write(name, "1")
        digests.append(build_environment([str(project.path)]).digest)
    assert (digests[0] == digests[1], len(set(digests))) == (True, 3)
