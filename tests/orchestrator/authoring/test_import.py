import json

import pytest

from contexts.errors import ContextError
from orchestrator.authoring.importing.convert import import_tasks
from orchestrator.errors import BadInput
from orchestrator.study import Study
from prompts.loader import load_suite

PACKAGE = json.dumps({"scripts": {"build": "tsc"}, "dependencies": {"react": "19", "next": "16"}})
EVAL = {"id": 1, "prompt": "Sum it", "expected_output": "Sums", "expectations": ["Has a total"]}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def one_eval(name, grader="// grades"):
    files = {"PROMPT.md": "Use Next", "EVAL.ts": grader, "package.json": PACKAGE, "src/a.ts": "`${model}`"}
    return {f"evals/{name}/{file}": text for file, text in files.items()}


def test_agent_evals_become_project_tasks_with_hidden_graders(tmp_path):
    source = write(
        tmp_path / "from",
        {
            **one_eval("App/Router"),
            **one_eval("app-router"),
            **one_eval("logged", 'read("__agent_eval__/results.json")'),
            "evals/app-router/node_modules/x/index.js": "",
            "experiments/a.ts": "export default { scripts: ['build', 'lint'] }",
            "experiments/b.ts": "// scripts: ['lint']\nexport default {\n  scripts: [\n'build'] }",
        },
    )
    (source / "evals/app-router/key").symlink_to(write(tmp_path, {"key": "secret"}) / "key")
    notes = "\n".join(import_tasks(source, tmp_path / "out").notes)

    suite = load_suite(tmp_path / "out")
    assert (list(suite.tasks), suite.libraries["next"].ecosystem) == (["app-router", "app-router-2"], "npm")
    for task in suite.tasks.values():
        assert dict(task.starter) == {"package.json": PACKAGE.encode(), "src/a.ts": b"`${model}`"}
        assert dict(task.checks) == {"EVAL.ts": b"// grades", "EVAL.test.ts": b'import "./EVAL.ts";\n'}
        assert (task.prompt, task.commands) == ("Use Next", ("npm run build",))
    assert all(words in notes for words in ("logged is left out", '["lint"]', "key is left out"))


def test_a_skills_evals_become_judged_tasks_and_the_skill_does_not_reveal_them(tmp_path):
    evals = [EVAL | {"files": ["evals/in.csv"]}, EVAL | {"id": 2, "files": ["../outside"]}]
    files = {"SKILL.md": "Sum.", "evals/in.csv": "a", "evals/evals.json": json.dumps({"evals": evals})}
    source = write(tmp_path / "skill", files | {"../outside": "secret"})
    made = import_tasks(source, tmp_path / "out", "pypi:toolz==1.0.0")

    suite = load_suite(tmp_path / "out")
    [task] = suite.tasks.values()
    assert (task.rubric, dict(task.starter)) == ("Sums\n- Has a total\n", {"evals/in.csv": b"a"})
    assert suite.libraries["toolz"].requirements == ("toolz==1.0.0",)
    assert made.notes[0].startswith("eval 2 is left out: ../outside is not a file in")
    assert [path.name for path in (tmp_path / "out/skill").iterdir()] == ["SKILL.md"]
    assert len(Study.from_file(tmp_path / "out/study.yaml").contexts) == 2


@pytest.mark.parametrize(
    ("files", "library", "message"),
    [
        ({"task.toml": ""}, None, "holds neither"),
        ({"evals.json": "{"}, None, "not valid JSON"),
        ({"evals.json": '[{"query": "q", "should_trigger": "?"}]'}, None, "0.should_trigger"),
        ({"evals.json": '{"evals": [{"id": 1}]}'}, None, "evals.0.prompt"),
        ({"evals.json": json.dumps({"evals": [EVAL]})}, "zod", "npm:NAME or pypi:NAME"),
        ({"evals/a/PROMPT.md": "Do it"}, None, "a is left out: it has no EVAL.ts"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(tmp_path, files, library, message):
    with pytest.raises(BadInput, match=message):
        import_tasks(write(tmp_path / "from", files), tmp_path / "out", library)
    assert not (tmp_path / "out").exists()


def test_nothing_is_overwritten(tmp_path):
    out = write(tmp_path / "out", {"suite.yaml": "mine"})
    with pytest.raises(ContextError, match="already exists"):
        import_tasks(write(tmp_path / "from", one_eval("a")), out)
    assert (out / "suite.yaml").read_text() == "mine"


def test_assertions_may_be_objects_and_a_skill_needs_no_library(tmp_path):
    one = {"id": 1, "prompt": "Sum.", "assertions": [{"name": "total", "text": "Has a total"}, "Is short"]}
    source = write(tmp_path / "Adder", {"SKILL.md": "Sum.", "evals/evals.json": json.dumps({"evals": [one]})})
    import_tasks(source, tmp_path / "out")
    [task] = load_suite(tmp_path / "out").tasks.values()
    assert (task.library, task.expectations) == ("adder", ("Has a total", "Is short"))


def test_a_plugins_graders_become_checks_and_expectations(tmp_path):
    whole = {
        "execution": {"prompt": "Go."},
        "graders": [{"name": "f", "type": "file_exists", "path": "*.txt"}],
    }
    files = {
        "skills/a/SKILL.md": "A.",
        "evals/notes/prompt.md": "---\r\nmax_turns: 4\r\n---\r\nWrite notes.",
        "evals/notes/graders/tone.md": "---\ntype: llm\n---\nIt is polite.",
        "evals/notes/graders/w.md": "---\ntype: regex\npattern: (?<w>v\\d)\nflags: i\nmatch: count:2\n---\n",
        "evals/notes/graders/skill.md": "---\ntype: tool_used\ntool: Skill\n---\n",
        "evals/notes/graders/order.md": "---\ntype: tool_order\n---\n",
        "evals/group/whole/case.yaml": json.dumps(whole),
        "evals/setup/case.yaml": json.dumps(whole | {"context": {"scaffold_script": "a.sh"}}),
    }
    notes = " ".join(import_tasks(write(tmp_path / "plugin", files), tmp_path / "out").notes)
    tasks = load_suite(tmp_path / "out").tasks
    assert (list(tasks), tasks["notes"].expectations) == (["notes", "whole"], ("It is polite.",))
    assert (tasks["notes"].should_trigger, tasks["notes"].metrics) == (True, ("judge", "behaviour"))
    assert "grader order is left out" in notes and "setup is left out" in notes
    first = json.loads(tasks["notes"].checks["graders.json"])[0]
    checks = tmp_path / "out/tasks/notes/checks/test_graders.py"
    exec(checks.read_text(), names := {"__file__": checks})
    names["test_grader"](first, write(tmp_path / "two", {"answer.md": "v1 and V2"}))
    with pytest.raises(AssertionError):
        names["test_grader"](first, write(tmp_path / "one", {"answer.md": "v1"}))
