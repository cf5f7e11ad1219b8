"""`docs ablate`: the search on simulated outcomes, and the command with a scripted assistant."""

import json
import random

from benchmarks.ablation import TRIAL, ablated, measured
from orchestrator.docs.ablate.search import needed
from tests.fakes.provider import fake_provider
from tests.project import Project


def test_one_harmful_passage_in_forty_is_found_despite_noise():
    found, false, _ = measured(20, 0.3, 0.9)
    assert found >= 0.8
    assert false <= 0.05
    found, _, trials = measured(10, 0, 1)
    assert (found, max(trials) < 60) == (1, True)


def test_nothing_is_confirmed_where_no_passage_matters():
    assert measured(20, 0.3, 0.3, has_fault=False)[1] <= 0.05


def test_a_fault_that_is_stated_twice_is_found_in_both_places():
    assert ablated(random.Random(0), frozenset([0, 2]), 0, 1)[0] == {0, 2}


def test_of_two_sections_that_say_the_same_one_stays():
    def without(removed):
        passes = {"a": not {1, 6} <= removed, "b": 3 not in removed}
        return lambda tasks, _: [TRIAL.model_copy(update={"task": t, "passed": passes[t]}) for t in tasks]

    gone, kept = needed(without, 8, ["a", "b"])
    assert (kept, len(gone)) == ({1: ["a"], 3: ["b"]}, 6)


# It knows how `get` is called, unless it is told otherwise. It knows `nth` only if it is told.
FOLLOWER = r"""
import os, re, sys
docs = sys.stdin.read()
module, get = [*re.findall(r"from (\w+) import (\w+)", docs), ("toolz", "get")][0]
arguments = "[5, 6], 0" if "sequence first" in docs else "0, [5, 6]"
code = f"from {module} import {get}\ndef head(): return {get}({arguments})"
open("s.py", "w").write(code if os.environ["ORCHESTRATE_TASK"] == "head" or "from 0" in docs else "x = 1")
"""
GUIDE = """# Items

Sequences are lazy.

```python
from toolz import get
```

## Order

Give the sequence first,
and then the index.

It has no side effect.
"""


def start(path, tasks, **settings):
    project = Project(path)
    project.write("suite/suite.yaml", "libraries:\n  toolz: {requirements: [toolz==1.0.0]}\n")
    for task in tasks:
        project.write(
            f"suite/tasks/{task}/task.yaml", "{file: s.py, prompt: Write it., metrics: [behaviour]}"
        )
        project.write(f"suite/tasks/{task}/checks/test_s.py", "import s\ndef test(): assert s.head() == 5")
        project.write(
            f"suite/tasks/{task}/reference/s.py", "from toolz import get\ndef head(): return get(0, [5])"
        )
    project.write("docs/guide.md", GUIDE)
    project.study(FOLLOWER, **{"models": ["stand-in"], **settings})
    return project


def test_a_misleading_passage_is_confirmed_at_its_real_lines_under_a_disguise(tmp_path):
    project = start(tmp_path, ["head"], contexts=["llms-full"], disguise=True)
    project.run()
    project.write("docs/guide.md", "The docs have changed since.")
    result = json.loads(project.cli("docs", "ablate", "r", "--json").stdout)

    [found] = result["passages"]
    assert (found["file"], found["start"], found["end"], found["effect"]) == ("guide.md", 11, 12, "harms")
    assert (found["passes"], found["interval"][1] < 0) == ("0/6 with, 6/6 without", True)
    assert result["trials"] == len(list(tmp_path.glob("runs/ablate/r/runs/*/trials/*/*/*/trial.json"))) < 60


def test_an_instruction_file_is_trimmed_within_a_budget_that_can_be_raised(tmp_path):
    asks = (
        "import io, json, os, sys, urllib.request as r\n"
        "sys.stdin = io.StringIO(said := sys.stdin.read())\n"
        "body = dict(model='claude-haiku-4-5', max_tokens=9, messages=[dict(role='user', content=said)])\n"
        "sent = {'x-api-key': os.environ['ANTHROPIC_API_KEY'], 'content-type': 'application/json'}\n"
        "url = os.environ['ANTHROPIC_BASE_URL'] + '/v1/messages'\n"
        "r.urlopen(r.Request(url, json.dumps(body).encode(), sent))\n"
    )
    dear = {"claude-haiku-4-5": {"input": 0, "cache_read": 0, "cache_write": 0, "output": 1000}}
    context = {"name": "mine", "kind": "agents-md", "path": "AGENTS.md"}
    project = start(
        tmp_path, ["nth"], contexts=[context], models=["claude-haiku-4-5"], prices=dear, judge="none"
    )
    project.write("agent.py", asks + FOLLOWER)
    project.write("AGENTS.md", "# Style\n\nBe brief.\n\n# Counting\n\nIndexes count from 0.\n")
    with fake_provider() as provider:
        env, line = provider.environment(), ["docs", "ablate", "r", "--json"]
        project.run("--yes", env=env)
        assert "--budget" in project.cli(*line, env=env, status=2).stderr
        assert "Estimate" in project.cli(*line, "--budget", "0.1", env=env, status=2).stderr
        assert "command again" in project.cli(*line, "--budget", "0.1", "-y", env=env, status=3).stderr
        assert 0 < json.loads((tmp_path / "runs/ablate/r/ablation.json").read_text())["spent"] <= 0.1
        result = json.loads(project.cli(*line, "--budget", "50", "-y", env=env).stdout)

    found = [(one["start"], one["effect"], one["removable"]) for one in result["passages"]]
    assert found == [(5, "helps", False), (1, "not_shown", True)]
    assert result["tokens_saved"] == result["passages"][1]["tokens"] > 0
    assert len(list(tmp_path.glob("runs/ablate/r/runs/*/trials/*/*/*/trial.json"))) == result["trials"]


def test_with_helpful_the_section_of_a_page_that_a_task_needs_is_named(tmp_path):
    project = start(tmp_path, ["nth"], contexts=["llms-full"])
    project.write("docs/guide.md", "# Items\n\n# Style\n\n# Counting\n\nIndexes count from 0.\n")
    project.run()
    result = json.loads(project.cli("docs", "ablate", "r", "--helpful", "--json").stdout)

    assert [(one["file"], one["start"]) for one in result["passages"] if one["effect"] == "helps"] == [
        ("guide.md", 5)
    ]


def test_a_misleading_passage_in_a_file_of_a_skill_is_confirmed(tmp_path):
    reads_the_skill = (
        "import io, pathlib, re, sys\n"
        "folder = pathlib.Path(re.search(r'[^\\s`(]+SKILL.md', sys.stdin.read())[0]).parent\n"
        "sys.stdin = io.StringIO(''.join(path.read_text() for path in folder.rglob('*.md')))\n"
    )
    project = start(tmp_path, ["head"], contexts=[{"name": "own", "kind": "skill", "path": "items"}])
    project.write("agent.py", reads_the_skill + FOLLOWER)
    project.write("items/SKILL.md", "---\nname: items\ndescription: On items.\n---\n\nRead guide.md.\n")
    project.write("items/guide.md", GUIDE)
    project.run()
    # This assistant reports no tool calls, which does not show that it left the skill unread.
    assert project.results()["mine_own/head/1"]["context_used"] is None
    result = json.loads(project.cli("docs", "ablate", "r", "--json").stdout)

    found = [(one["file"], one["start"], one["effect"]) for one in result["passages"]]
    assert found == [("items/guide.md", 11, "harms")]
