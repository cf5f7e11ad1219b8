"""A scripted assistant that knows the library, and believes the docs over what it knows.

As a writer of edits, it puts right each planted fault that its brief has among the passages that were read.
"""

import json
import os
import re
import sys
from pathlib import Path

tasks, name = json.loads(Path(sys.argv[1]).read_text()), os.environ["ORCHESTRATE_TASK"]
prompt = sys.stdin.read()


def says(text, task):
    return task["follows"] in " ".join(text.split())


if name == "docs-edits":
    leads = "\n".join(re.findall(r"<passage .*?</passage>", prompt, re.S))
    edits = [
        {
            **task["repair"],
            "why": "Corrects it.",
            "trials": re.findall(rf'<trial name="(\S+/{name}/\d+)"', prompt),
        }
        for name, task in tasks.items()
        if "repair" in task and says(leads, task)
    ]
    Path("edits.json").write_text(json.dumps(edits))
else:
    task = tasks[name]
    Path(task["solution"]).write_text(task["wrong" if says(prompt, task) else "right"])
