import tomllib

import yaml


def test_tasks_whose_scripts_prove_themselves_are_exported_and_the_rest_are_named(project):
    checks = {
        "count": "async def test_it(solution):\n    assert solution.tally('aa') == {'a': 2}\n",
        "model": "def test_it(model): ...\n",
    }
    for name, check in checks.items():
        task = {"prompt": "Write `tally`.", "file": "count.py", "commands": ["test -f 'count.py'"]}
        project.write(f"suite/tasks/{name}/task.yaml", yaml.safe_dump(task))
        project.write(f"suite/tasks/{name}/checks/test_it.py", check)
        project.write(f"suite/tasks/{name}/reference/count.py", "from toolz import frequencies as tally\n")
    said = project.cli("export", "--suite", "suite", "--format", "harbor", "--out", "out").stdout

    assert [path.name for path in (project.path / "out").iterdir()] == ["count"]
    assert "model: without orchestrate, its reference does not get 1" in said
    assert "pairs: it has neither checks nor commands" in said
    task = project.path / "out/count"
    assert (task / "instruction.md").read_text() == "Write `tally`.\n\nWrite it to `count.py`.\n"
    assert tomllib.loads((task / "task.toml").read_text())["metadata"]["library"] == "toolz"
    assert "toolz==1.0.0\n" in (task / "environment/packages/requirements.txt").read_text()
    assert not list((task / "environment").rglob("*.py"))
