import json

import pytest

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
    with pytest.raises(BadInput, match="already exists"):
        import_tasks(write(tmp_path / "from", one_eval("a")), out)
    assert (out / "suite.yaml").read_text() == "mine"
