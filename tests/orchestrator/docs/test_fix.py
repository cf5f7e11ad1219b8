"""`docs fix`, with a scripted assistant that copies from the docs, and a scripted writer."""

import json
import subprocess

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from assistants.transcript import Tokens
from orchestrator.docs.fix.edits import SourceFile, patch
from orchestrator.docs.fix.leaks import Leaks
from orchestrator.docs.fix.repairs import is_respelling
from orchestrator.gateway.wire.conversation import Reply, Text
from prompts.suite import Task
from tests.fakes.provider import fake_provider
from tests.project import Project

COPIER = r"""
import glob, os, re, sys, textwrap
docs = sys.stdin.read() + "".join(open(f).read() for f in glob.glob(os.path.expanduser("~/skills/*/*.md")))
block = re.search(rf"Topic {os.environ['ORCHESTRATE_TASK']}\b.*?```\w+\n(.*?)```", docs, re.S)[1]
open("s.py", "w").write("\n".join(re.findall(r">>> (.*)", block)) or textwrap.dedent(block))
"""
SKILL = "---\nname: mine\ndescription: Tips.\n---\nTopic skill\n\n```python\nprint(toolz.last([1]))\n```\n"


def notebook(*code):
    cells = [{"cell_type": "markdown", "source": ["Topic cell"]}, {"cell_type": "code", "source": code}]
    return json.dumps({"cells": cells}, indent=1)


DOCS = {
    "docs/book.ipynb": notebook('toolz.identity("a")'),
    "docs/a b.md": "Topic crlf\r\n\r\n```pycon\r\n>>> toolz.first([1])\r\n1\r\n```",
    "docs/rest.rst": "Topic rest\n\n.. code:: python\n\n   import toolz\n   toolz.get(0, [1], defaults=2)\n",
    "docs/include.md": 'Topic snippet\n\n```python\n--8<-- "snippets/one.py"\n```\n',
    "snippets/one.py": "from toolz import sliding_windows\n\nprint(sliding_windows(1, 'sliding_windows'))\n",
    "docs/part.rst": "Topic part\n\n.. literalinclude:: ../snippets/two.py\n   :lines: 2\n",
    "snippets/two.py": "import toolz\ntoolz.second([1, 2])\n",
    "docs/upgrade.md": "Before:\n\n```python\nimport toolz\nprint(toolz.sliding_windows)\n```\n",
    "docs/key.md": "Topic placeholder\n\n```python\nprint(token)\n```\n",
    "docs/guess.md": "Topic guess\n\n```python\nimport toolz\ntoolz.firstly_not([1])\n```\n",
    "mine/SKILL.md": SKILL,
    "pyproject.toml": "",
}


def start(path, files, tasks, script, **settings):
    project = Project(path)
    project.write(
        "suite/suite.yaml",
        "libraries:\n  key: {name: toolz, requirements: [toolz==1.0.0], modules: [toolz]}\n",
    )
    for name, prompt in tasks.items():
        project.write(f"suite/tasks/{name}/task.yaml", yaml.safe_dump({"file": "s.py", "prompt": prompt}))
    for name, text in files.items():
        project.write(name, text)
    project.study(script, models=["stand-in"], **settings)
    return project


def test_copied_examples_are_repaired_in_their_source_files(tmp_path):
    tasks = dict.fromkeys(["crlf", "rest", "snippet", "part", "placeholder", "guess", "skill", "cell"], "Go.")
    both = {"name": "both", "kind": "combination", "of": ["llms-full", {"kind": "skill", "path": "mine"}]}
    project = start(tmp_path, DOCS, tasks, COPIER, contexts=[both])
    project.run()
    result = json.loads(project.cli("docs", "fix", "r", "--out", "out", "--json").stdout)

    assert {change["trials"][0].split("/")[1]: change["verdict"] for change in result["changes"][::-1]} == {
        **dict.fromkeys(["crlf", "rest", "snippet", "skill", "cell"], "repaired"),
        **dict.fromkeys(["part", "placeholder"], "by_hand"),
        "guess": "set_apart",
    }
    assert {name: (tmp_path / name).read_bytes().decode() for name in DOCS} == DOCS
    subprocess.run(["git", "apply", "out/fix.patch"], cwd=tmp_path, check=True)
    assert {name: (tmp_path / name).read_bytes().decode() for name in DOCS} == DOCS | {
        "docs/a b.md": "Topic crlf\r\n\r\n```pycon\r\n>>> import toolz\r\n>>> toolz.first([1])\r\n1\r\n```",
        "docs/book.ipynb": notebook("import toolz\n", "\n", 'toolz.identity("a")'),
        "docs/rest.rst": DOCS["docs/rest.rst"].replace("defaults", "default"),
        "snippets/one.py": DOCS["snippets/one.py"].replace("windows", "window", 2),
        "mine/SKILL.md": SKILL.replace("print", "import toolz\n\nprint"),
    }
    checked = project.cli("check", "--baseline", "r", "--run-name", "after")
    passed = {one["task"] for one in project.results("after").values() if one["passed"]}
    assert passed == {"crlf", "rest", "snippet", "skill", "cell"}
    assert "| mine/SKILL.md | edited |" in (tmp_path / "runs/after/check.md").read_text()
    assert "too few for a verdict" in checked.stderr.partition("Run: ")[0]
    assert "already exists" in project.cli("docs", "fix", "r", "--out", "out", status=2).stderr


# It fails a task unless the docs give the general advice, or name the task. Bad advice fails every task.
FOLLOWER = """
import os, sys
docs, task = sys.stdin.read().rpartition("# Task")[0], os.environ["ORCHESTRATE_TASK"]
works = "Never" not in docs and ("Always sort" in docs or f"For {task}," in docs or task < "t3")
open("s.py", "w").write("import toolz" if works else "raise SystemExit(1)")
"""
SOLUTION = "import toolz\nprint(toolz.frequencies(toolz.concat([[1], [2]])))\n"


def edit(old, new):
    return {"file": "guide.md", "old": old, "new": f"{old}\n{new}", "why": f"Adds to {old}"}


def searched(tmp_path, count, reps, script=FOLLOWER):
    tasks = {f"t{number}": f"Hidden wording {number}." for number in range(count)}
    files = {"docs/guide.md": "One.\n\nTwo.\n\nThree.\n\nFour.\n", "suite/tasks/t0/reference/s.py": SOLUTION}
    project = start(tmp_path, files, tasks, script, contexts=["llms-full"], reps=reps)
    project.run()
    return project


def test_only_an_edit_that_helps_unseen_tasks_is_kept(tmp_path):
    project, prompts = searched(tmp_path, 9, 2), []

    def write(conversation):
        prompts.append(prompt := conversation.turns[0].text)
        seen = " ".join(f"For t{number}," for number in range(9) if f"wording {number}" in prompt)
        edits = [
            edit("One.", "Never sort."),
            edit("Two.", f"Always sort.\n```python\n{SOLUTION}```"),
            edit("Three.", seen),
            edit("Four.", "Always sort."),
        ]
        return Reply((Text(f"```json\n{json.dumps(edits)}\n```"),), tokens=Tokens(output=9))

    with fake_provider(write) as provider:
        line, env = (
            ["docs", "fix", "r", "--out", "out", "--model", "claude-haiku-4-5"],
            provider.environment(),
        )
        assert "--budget" in project.cli(*line, env=env, status=2).stderr
        assert "--yes" in project.cli(*line, "--budget", "5", env=env, status=2).stderr
        assert provider.served == []
        result = json.loads(project.cli(*line, "--budget", "5", "--yes", "--json", env=env).stdout)

    harmful, leaking, narrow, helpful = result["changes"]
    assert (harmful["verdict"], harmful["evidence"][-23:]) == ("dropped", " 2/6 before, 0/6 after."), harmful
    assert (leaking["verdict"], leaking["evidence"]) == ("dropped", "It repeats a task's solution.")
    assert narrow["verdict"] == "set_apart"
    assert narrow["evidence"].endswith("2/6 before, 6/6 after. On other tasks: 2/6 before, 2/6 after.")
    assert (helpful["verdict"], len(helpful["trials"]), result["shown"]) == ("kept", 4, True)
    assert not [task for task in result["held_out"] if f"wording {task[1]}" in "".join(prompts)]
    tried = [
        path.read_text() for path in tmp_path.glob("out/runs/*/results.jsonl") if "held" not in str(path)
    ]
    assert not [task for task in result["held_out"] if f'"{task}"' in "".join(tried)]
    assert not [path for path in tmp_path.glob("out/**/*.patch") if "frequencies" in path.read_text()]
    assert len((tmp_path / "out/spend.jsonl").read_text().splitlines()) == len(provider.served)
    subprocess.run(["git", "apply", tmp_path / "out/fix.patch"], cwd=result["apply_in"], check=True)
    assert (tmp_path / "docs/guide.md").read_text() == "One.\n\nTwo.\n\nThree.\n\nFour.\nAlways sort.\n"


def test_with_no_gain_on_held_out_tasks_the_edit_is_set_apart(tmp_path):
    edits = [edit("One.", "```python\nimport toolz\ntoolz.first([])\n```"), edit("Two.", "Always sort.")]
    writes = f"if task == 'docs-edits': open('edits.json', 'w').write({json.dumps(edits)!r})\n"
    project = searched(tmp_path, 3, 1, FOLLOWER.replace('task < "t3"', "False") + writes)
    writer = "{name: w, kind: command, run: [python3, agent.py]}"
    done = project.cli("docs", "fix", "r", "--out", "out", "--assistant", writer)

    assert "too few for any verdict" in done.stderr.partition("Run: ")[0]
    assert "too few tasks to tell" in done.stdout.partition("\n")[0]
    assert "keep your docs" not in done.stdout
    assert "An example that it touches does not run: StopIteration" in done.stdout
    assert "+Always sort." in (tmp_path / "out/set-apart/1.patch").read_text()
    assert not (tmp_path / "out/fix.patch").exists()


LINES = st.lists(st.sampled_from(["a", "b", "", "é\x0c", "--- a"]), max_size=6)


@given(LINES, LINES, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff"]))
def test_a_patch_applies_and_keeps_line_endings(tmp_path_factory, old, new, ending, mark):
    path = tmp_path_factory.mktemp("patch") / "a page.md"
    before, after = (mark + ending.join(["# T", "", *lines]) for lines in (old, new))
    path.write_bytes(before.encode())
    file = SourceFile.read(path)
    if edits := file.edits_to("\n".join(["# T", "", *new])):
        made = patch(edits, path.parent, ["A remark\n--- a/x"])
        subprocess.run(["git", "apply", "-"], input=made, cwd=path.parent, check=True, capture_output=True)
    assert path.read_bytes().decode() == after


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("So WRITE a program that counts the words.", "a task's text"),
        ("The result is 48213.", "a task's checks"),
        ("import toolz; print(toolz.frequencies(toolz.concat(x)))", None),
        ("Counting is done by `frequencies`.", None),
    ],
)
def test_what_the_docs_did_not_hold_already_is_a_leak(text, source):
    files = {"checks": {"test_s.py": b"assert solution.n == 48213"}, "reference": {"s.py": SOLUTION.encode()}}
    task = Task(id="t", library="toolz", prompt="Please write a program that counts the words", **files)
    assert Leaks([task], [SOLUTION]).source_of(text) == source


def test_an_answer_that_a_typescript_check_expects_is_a_leak_and_its_import_is_none():
    check = b'import { n, s } from "./solution";\nexpect(n).toBe(48_213);\nexpect(s).toBe(`tea\\nfor two`);'
    leaks = Leaks([Task(id="t", library="zod", prompt="Go on.", checks={"s.test.ts": check})])
    found = map(leaks.source_of, ["It gives 48213.", "It prints: tea for two", "One solution is this."])
    assert list(found) == ["a task's checks", "a task's checks", None]


def test_an_opposite_is_not_taken_for_a_new_spelling():
    same = "makeclass make_class, factory_fn factory, InRange Range, keys_order key_order, get_log get_logger"
    opposite = "unregister register, min_connections max_connections, is_not_null is_null, get_a set_a"
    assert all(is_respelling(*pair.split()) for pair in same.split(", "))
    assert not any(is_respelling(*pair.split()) for pair in opposite.split(", "))
