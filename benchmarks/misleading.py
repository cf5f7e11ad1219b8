"""Plant faults of meaning in real docs, and count those that are named, confirmed and repaired.

    ./dev python -m benchmarks.misleading RELEASES [--leads] [LIBRARY...]

RELEASES holds the unpacked source release of each library in misleading.yaml, in a folder such as qs-6.17.2.
The assistant is scripted, and gets the whole docs in its prompt. With --leads, only the free diagnosis is
measured, on the faults of misleading_leads.yaml.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import yaml

from benchmarks.docs_fix import cli

LIBRARIES = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())
FOR_LEADS = yaml.safe_load(Path(__file__).with_name("misleading_leads.yaml").read_text())
PYTHON = "solution.py", "test_it.py", "from solution import run\n\ndef test_it():\n    assert {}\n"
NPM = (
    "solution.ts",
    "it.test.ts",
    "import {{ expect, test }} from 'vitest';\nimport {{ run }} from './solution';\n"
    "test('it', () => expect({}).toBe(true));\n",
)


def copy_docs(releases, package, folder):
    source = releases / re.sub("==|@", "-", package) / LIBRARIES[package]["docs"]
    if source.parent.name == "docs":
        return shutil.copytree(source.parent, folder / "docs") / source.name
    (folder / "docs").mkdir(parents=True)
    return Path(shutil.copy(source, folder / "docs"))


def plant(file, faults):
    """Change the file. Return each fault's line in it, and the edit that would put it right."""
    lines, found = file.read_text().splitlines(keepends=True), {}
    for name, fault in sorted(faults.items(), key=lambda item: item[1]["plant"]):
        number, old, new = fault["plant"]
        assert old in lines[number - 1], name
        before = "".join(lines[number - 2 : number + 1])
        lines[number - 1] = lines[number - 1].replace(old, new)
        repair = {"file": file.name, "old": "".join(lines[number - 2 : number + 1]), "new": before}
        found[name] = "".join(lines[: number - 1]).count("\n") + 1, repair
    file.write_text("".join(lines))
    return found


def write_study(folder, package, tasks):
    name, is_npm = re.split("==|@", package)[0], "@" in package
    solution, check, template = NPM if is_npm else PYTHON
    run = ["python3", str(Path(__file__).with_name("following_assistant.py")), "tasks.json"]
    library = {"requirements": [package], "ecosystem": "npm" if is_npm else "pypi"}
    study = {
        "suite": "./suite",
        "docs": "./docs",
        "assistants": [{"name": "follower", "kind": "command", "run": run}],
        "contexts": ["none", "llms-full"],
        "models": ["stand-in"],
    }
    files = {
        "study.yaml": json.dumps(study),
        "suite/suite.yaml": json.dumps({"libraries": {name: library}}),
        "tasks.json": json.dumps({key: task | {"solution": solution} for key, task in tasks.items()}),
    }
    for key, task in tasks.items():
        declared = {"file": solution, "prompt": task["prompt"], "metrics": ["behaviour"]}
        files[f"suite/tasks/{key}/task.yaml"] = json.dumps(declared)
        files[f"suite/tasks/{key}/checks/{check}"] = template.format(task["check"])
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def passing(folder, name):
    cli(folder, "--study", "study.yaml", "--run-name", name)
    results = map(json.loads, (folder / "runs" / name / "results.jsonl").read_text().splitlines())
    return {result["task"] for result in results if result["passed"] and result["context"] != "none"}


def leads(folder, file, planted):
    """Run the harmed docs, and count the faults that the free diagnosis names."""
    assert not passing(folder, "harmed")
    found, counts = json.loads(cli(folder, "compare", "harmed", "--json"))["failures"], Counter()
    for name, (line, _) in planted.items():
        own = [one for one in found if f"/{name}/" in one["trial"]]
        own = [one["source"] == file.name and one["line"] <= line <= one["end_line"] for one in own]
        counts.update(first_lead=any(own[:1]), in_three_leads=any(own[:3]))
        print(f"  {name}: lead {own.index(True) + 1 if any(own) else None}", flush=True)
    return counts


def measure_leads(releases, package, folder):
    faults, file = FOR_LEADS[package]["faults"], copy_docs(releases, package, folder)
    write_study(folder, package, faults)
    return leads(folder, file, plant(file, faults))


def measure(releases, package, folder):
    faults, file = LIBRARIES[package]["faults"], copy_docs(releases, package, folder)
    # So that there is something to search for on the unharmed docs, one more task fails with any docs.
    write_study(folder, package, faults | {"distracted": next(iter(faults.values())) | {"follows": "==>"}})
    assert passing(folder, "unharmed") == faults.keys()
    unharmed = json.loads(cli(folder, "docs", "ablate", "unharmed", "--json"))

    planted = plant(file, faults)
    shutil.rmtree(folder / "suite")
    write_study(folder, package, {name: faults[name] | {"repair": planted[name][1]} for name in faults})
    counts = leads(folder, file, planted)
    ablated = json.loads(cli(folder, "docs", "ablate", "harmed", "--json"))
    harmful = [one for one in ablated["passages"] if one["effect"] == "harms"]
    fixed = json.loads(cli(folder, "docs", "fix", "harmed", "--assistant", "follower", "--json"))
    subprocess.run(["git", "apply", folder / fixed["patch"]], cwd=fixed["apply_in"], check=True)
    repaired = passing(folder, "repaired")

    counts.update(trials=ablated["trials"], trials_unharmed=unharmed["trials"], repaired=len(repaired))
    counts["confirmed_unharmed"] = sum(one["effect"] != "not_shown" for one in unharmed["passages"])
    counts["confirmed"] = sum(
        any(one["file"] == file.name and one["start"] <= line <= one["end"] for one in harmful)
        for line, _ in planted.values()
    )
    counts["confirmed_wrongly"] = len(harmful) - counts["confirmed"]
    return counts


def main(releases, *arguments):
    libraries, method = (FOR_LEADS, measure_leads) if "--leads" in arguments else (LIBRARIES, measure)
    total, names = Counter(), tuple(word for word in arguments if word != "--leads")
    for package in (package for package in libraries if package.startswith(names or "")):
        print(package, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            total.update(method(Path(releases), package, Path(scratch)))
    print(dict(total))


if __name__ == "__main__":
    main(*sys.argv[1:])
