import json

import pytest

from prompts.loader import load_suite
from prompts.suite import SuiteError


def test_each_langgraph_prompt_states_its_file_its_input_and_the_model():
    suite = load_suite("langgraph")
    assert sorted(suite.tasks) == ["agent", "evaluator-optimizer", "multi-agent", "prompt-chaining", "router"]
    for task in suite.tasks.values():
        assert f"`{task.file}`" in task.prompt
        assert json.dumps(task.entry.input) in task.prompt
        assert "claude-sonnet-4-6" in task.prompt


def test_a_parameter_reaches_prompts_and_solutions():
    task = load_suite("langgraph", {"model": "other-model"}).tasks["router"]
    assert "other-model" in task.prompt
    assert b"other-model" in task.reference["router.py"]


def test_a_task_takes_its_files_from_its_folders(project):
    for name in ("starter/data/a.txt", "checks/test_it.py", "reference/count.py", "wrong/old/count.py"):
        project.write(f"suite/tasks/count/{name}", name)
    project.write("suite/tasks/count/checks/__pycache__/x.pyc", "")
    project.write("suite/tasks/.DS_Store", "")

    task = load_suite(project.path / "suite").tasks["count"]

    assert (list(task.starter), list(task.checks)) == (["data/a.txt"], ["test_it.py"])
    assert task.wrong == {"old": {"count.py": b"wrong/old/count.py"}}
    assert task.metrics == ("import", "run", "api", "behaviour")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(project, encoding):
    clean = load_suite(project.path / "suite").tasks
    path = project.path / "suite/tasks/count/task.yaml"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert load_suite(project.path / "suite").tasks == clean


def test_python_3_10_is_not_read_as_3_1(project):
    project.write("suite/suite.yaml", "libraries:\n  toolz: {python: 3.10}\n")
    assert load_suite(project.path / "suite").libraries["toolz"].python == "3.10"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file: a.py\npromt: x\n", 'task.yaml:2: unknown key "promt". Did you mean "prompt"?'),
        ("file: a.py\n", '"prompt" is missing'),
        ("prompt: x\nfile: ../a.py\n", "task.yaml:2: file: must be a path inside the workspace"),
        ("prompt: x\nfile: a.py\nprompt: y\n", 'task.yaml:3: not valid YAML: "prompt" is given twice'),
        (
            "prompt: x\nfile: a.py\nlibrary: tools\n",
            'task.yaml:3: unknown library "tools". Did you mean "toolz"?',
        ),
        ("prompt: x\nfile: a.py\nmetrics: [judge]\n", "needs a rubric"),
        ("prompt: x\nfile: a.py\napi:\n\trequire: []\n", "Indent with spaces"),
    ],
)
def test_a_mistake_is_named_with_its_line(project, text, message):
    project.write("suite/tasks/count/task.yaml", text)
    with pytest.raises(SuiteError) as error:
        load_suite(project.path / "suite")
    assert message in str(error.value)


def test_a_scoped_npm_package_gets_its_name_as_requirement_and_module(tmp_path):
    (tmp_path / "tasks/t").mkdir(parents=True)
    (tmp_path / "tasks/t/task.yaml").write_text("prompt: Do it.\nfile: a.ts")
    (tmp_path / "suite.yaml").write_text('libraries: {"@a/b-c": {ecosystem: npm}}')
    library = load_suite(tmp_path).libraries["@a/b-c"]
    assert (library.ecosystem, library.requirements, library.modules) == ("npm", ("@a/b-c",), ("@a/b-c",))
