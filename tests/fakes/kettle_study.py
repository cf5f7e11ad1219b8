"""A study of one task, for the assistants' tests: a small library, a few docs and a slow docs server."""

import yaml

EXAMPLE = 'import iniconfig\n\nkettle = iniconfig.IniConfig("kettle.ini", "[boil]")\nprint("kettle boils")\n'
SERVER = """
import json, sys, time
from pathlib import Path

if "dead" in sys.argv:
    sys.exit("no licence")
time.sleep(1)
schema = {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}
for request in map(json.loads, sys.stdin):
    answers = {
        "initialize": {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "kettle", "version": "1"},
        },
        "tools/list": {"tools": [{"name": "ask", "description": "Search the docs.", "inputSchema": schema}]},
        "tools/call": {"content": [{"type": "text", "text": Path("answer.md").read_text()}]},
    }
    if "id" in request:
        answer = answers.get(request["method"])
        body = {"result": answer} if answer else {"error": {"code": -32601, "message": "no"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **body}), flush=True)
"""
# Longer than any assistant lets a result be by default, with the example where a cut would fall.
FILLER = "".join(f"Note {number} says nothing of much use.\n" for number in range(1300))
ANSWER = f"{FILLER}\nBoil a kettle:\n\n```python\n{EXAMPLE}```\n\n{FILLER}"
TASK = {"prompt": "Write `kettle.py`, which boils a kettle with iniconfig.", "file": "kettle.py"}


def write_study(folder, **study):
    """Returns the study file's path."""
    files = {
        "suite/suite.yaml": yaml.safe_dump({"name": "kettle", "libraries": {"iniconfig": {}}}),
        "suite/tasks/kettle/task.yaml": yaml.safe_dump(TASK),
        "docs/cups.md": "# Cups\n\nA @cup holds $TEA, <b>hot</b> or {cold}. é😀\n",
        "server.py": SERVER,
        "answer.md": ANSWER,
        "study.yaml": yaml.safe_dump({"suite": "./suite", "docs": "./docs", "score": False, **study}),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / "study.yaml"


def server(name, *arguments):
    return {"name": name, "kind": "mcp", "command": ["python3", "server.py", *arguments]}
