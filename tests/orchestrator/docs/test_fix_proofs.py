"""`docs fix` on faults that raise nothing, and on TypeScript."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from orchestrator.docs.claims.judge import JudgedClaim
from orchestrator.docs.fix.corrections import _edits
from orchestrator.docs.fix.edits import SourceFile
from tests.fakes.npm import REQUIREMENTS
from tests.project import Project

GUIDE = """# Items

```python
head = toolz.get(rows, 0)
```

Keys are hashed.

`partition` pads a short last group
with `None` by default.
"""
EDITS = [
    {"old": "get(rows, 0)", "new": "gett(0, rows)"},
    {"old": "get(rows, 0)\n```\n\nKeys", "new": "get(0, rows)\n```\n\nNo keys"},
    {"old": "get(rows, 0)", "new": "get(0, rows)"},
]
# It knows how `get` is called, unless it reads otherwise. The task `keys` needs a sentence of the docs.
FOLLOWER = f"""
import json, os, sys
docs, task = sys.stdin.read(), os.environ["ORCHESTRATE_TASK"]
if task == "docs-edits":
    json.dump([dict(edit, file="guide.md") for edit in {EDITS!r}], open("edits.json", "w"))
else:
    works = "get(rows, 0)" not in docs if task == "head" else "Keys are" in docs
    open("s.py", "w").write("import toolz\\nrows = [5]\\ntoolz.get(%s)" % ("0, rows" if works else "rows, 0"))
"""


def start(path, library, file, script, docs, tasks, **settings):
    project = Project(path)
    project.write("suite/suite.yaml", json.dumps({"libraries": library}))
    for task in tasks:
        project.write(
            f"suite/tasks/{task}/task.yaml", f"{{file: {file}, prompt: Write it., metrics: [run, api]}}"
        )
    project.write("docs/guide.md", docs)
    project.study(script, models=["stand-in"], **settings)
    project.run()
    return project


def test_a_fragment_is_proved_by_the_misled_task_and_prose_by_its_claim(tmp_path):
    library, contexts = {"toolz": {"requirements": ["toolz==1.0.0"]}}, ["none", "llms-full"]
    project = start(tmp_path, library, "s.py", FOLLOWER, GUIDE, ["head", "keys"], contexts=contexts)
    correction = "`partition` drops a short last group by default."
    shutil.unpack_archive(Path(__file__).parents[2] / "stored" / "claims-1.tar.gz", tmp_path)
    line = ["docs", "fix", "r", "--out", "out", "--claims", "claims-1", "--assistant", "mine", "--json"]
    result = json.loads(project.cli(*line).stdout)

    claim, invented, harmful, exact = result["changes"]
    assert (claim["verdict"], claim["proof"]) == ("repaired", "claim")
    assert (invented["verdict"], "toolz.gett" in invented["evidence"]) == ("dropped", True)
    assert (harmful["verdict"], harmful["evidence"][-25:]) == ("set_apart", "But now these fail: keys.")
    assert (exact["verdict"], exact["proof"]) == ("kept", "misled tasks")
    assert "0/6 passed before, 6/6 after" in exact["evidence"]
    page = (tmp_path / "out/result.md").read_text()
    assert "mine_llms-full/head/1.\n\n````diff\n" in page
    assert "+head = toolz.get(0, rows)" in page

    again = project.cli(*line)
    assert (json.loads(again.stdout), "Run: " in again.stderr) == (result, False)
    subprocess.run(["git", "apply", tmp_path / "out/fix.patch"], cwd=result["apply_in"], check=True)
    repaired = GUIDE.replace("rows, 0", "0, rows").partition("`partition`")[0] + correction + "\n"
    assert (tmp_path / "docs/guide.md").read_text() == repaired


@pytest.mark.parametrize(
    ("source", "correction", "edited"),
    [
        ("   :func:`hold` waits\n   10 s.", "`hold` waits 5 s.", "   :func:`hold` waits\n   5 s."),
        ("   `hold` waits 10 s.", "`hold` waits 10 s.\nHeat first.", "   `hold` waits 10 s.\n   Heat first."),
        ("10: `hold` waits 10 s.", "`hold` waits 9 s.", "10: `hold` waits 9 s."),
    ],
)
def test_a_correction_keeps_the_sources_markup_and_margin(tmp_path, source, correction, edited):
    quote = "`hold` waits" + ("\n" if "\n" in source else " ") + "10 s."
    file = SourceFile(tmp_path / "p.rst", f"It waits 10 s.\n{source}\n")
    claim = JudgedClaim("c", "false", line=2, quote=quote, correction=correction)
    assert file.edited(_edits(claim, file)).text == f"It waits 10 s.\n{edited}\n"


COPIER = "import re, sys\nopen('s.ts', 'w').write(re.search('```ts\\n(.*?)```', sys.stdin.read(), re.S)[1])"
TYPESCRIPT = "# Ids\n\n```ts\nimport { strictObjects } from 'zod';\n\nstrictObjects({}).parse({});\n```\n"


def test_a_typescript_example_is_repaired_by_the_compiler_and_by_running(tmp_path):
    library = {"zod": {"ecosystem": "npm", "requirements": REQUIREMENTS}}
    project = start(tmp_path, library, "s.ts", COPIER, TYPESCRIPT, ["id"], contexts=["llms-full"])
    result = json.loads(project.cli("docs", "fix", "r", "--out", "out", "--json").stdout)

    assert [change["evidence"] for change in result["changes"]] == [
        "The compiler now accepts it, and it runs."
    ]
    subprocess.run(["git", "apply", tmp_path / "out/fix.patch"], cwd=result["apply_in"], check=True)
    assert (tmp_path / "docs/guide.md").read_text() == TYPESCRIPT.replace("Objects", "Object")
