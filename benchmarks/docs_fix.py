"""Plant faults in the real docs of three libraries, and count those that are named and repaired.

    ./dev python -m benchmarks.docs_fix [PACKAGE...]

The docs come from the libraries' source distributions. A scripted assistant copies one example in each trial.
The unharmed docs are tried as well, with a task for every example.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import yaml

from benchmarks.copying_assistant import examples
from orchestrator.ecosystems.packages import installed_library
from orchestrator.planning.loading_docs import read_docs

PROGRAM = Path(sys.executable).with_name("orchestrate")
# By library: the kind of fault, the file, the line at which the example starts, the text to replace in it and
# its replacement, and the text of the line that is then at fault.
FAULTS = {
    "attrs==26.1.0": [
        ("missing import", "docs/comparison.md", 24, ">>> from attrs import define, field\n", "", "@define"),
        ("missing import", "docs/how-does-it-work.md", 24, ">>> import inspect\n", "", "inspect.get"),
        ("renamed function", "docs/why.md", 76, "make_class", "makeclass", "makeclass"),
        ("moved module", "docs/examples.md", 661, "from attrs import", "from attrs.funcs import", "funcs"),
        ("renamed keyword", "docs/types.md", 9, "factory=", "factory_fn=", "factory_fn"),
    ],
    "marshmallow==4.4.0": [
        ("missing import", "README.rst", 29, "    from datetime import date\n", "", "date(1971"),
        ("renamed keyword", "docs/nesting.rst", 236, "dump_only", "output_only", "output_only"),
        ("renamed class", "docs/quickstart.rst", 223, "validate.Range", "validate.InRange", "InRange"),
        ("syntax", "docs/custom_fields.rst", 188, "required=True,", "required=True", "required=True error"),
        (
            "renamed decorator",
            "docs/extending/schema_validation.rst",
            10,
            "validates_schema",
            "validate_schema",
            "validate_schema",
        ),
    ],
    "structlog==26.1.0": [
        ("missing import", "docs/getting-started.md", 25, ">>> import structlog\n", "", "get_logger()"),
        (
            "missing import",
            "docs/testing.md",
            8,
            ">>> from structlog.testing import capture_logs\n",
            "",
            "with ",
        ),
        ("renamed keyword", "docs/api.rst", 212, "key_order=", "keys_order=", "keys_order"),
        ("moved function", "docs/thread-local.md", 62, ".threadlocal", ".contextvars", "contextvars"),
        ("renamed function", "docs/bound-loggers.md", 73, "get_logger", "get_log", "get_log"),
        ("renamed class", "docs/recipes.md", 18, "EventRenamer", "KeyRenamer", "KeyRenamer"),
    ],
}


def cli(folder, *arguments):
    done = subprocess.run([PROGRAM, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def download(package, folder):
    line = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--no-binary", package.split("==")[0]]
    subprocess.run([*line, package, "-d", folder], check=True, capture_output=True)
    with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
        archive.extractall(folder, filter="data")
    return folder / package.replace("==", "-")


def write_study(package, docs, folder):
    """A task for each example."""
    name, tasks = package.split("==")[0], {}
    for index, page in enumerate(read_docs(str(docs), installed_library(package)).pages):
        for number, _ in enumerate(examples(page.text)):
            tasks[f"p{index}-{number}"] = f"Copy example {number} of {page.path} into solution.py."
    program = str(Path(__file__).with_name("copying_assistant.py"))
    files = {
        f"suite/tasks/{task}/task.yaml": {"file": "solution.py", "prompt": tasks[task]} for task in tasks
    }
    files["suite/suite.yaml"] = {"libraries": {name: {"requirements": [package]}}}
    files["study.yaml"] = {
        "suite": "./suite",
        "assistants": [{"name": "copier", "kind": "command", "run": ["python3", program]}],
        "contexts": ["llms-full"],
        "models": ["stand-in"],
        "limits": {"stand-in": {"window": 1_000_000}},
    }
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(yaml.safe_dump(content))


def passing(folder, name, project, tasks=()):
    """The tasks that pass on the project's docs."""
    chosen = ["--task", ",".join(tasks)] if tasks else []
    cli(folder, "--study", "study.yaml", "--docs", project / "docs", "--run-name", name, *chosen)
    results = map(json.loads, (folder / "runs" / name / "results.jsonl").read_text().splitlines())
    return {result["task"] for result in results if result["passed"]}


def fixed(folder, run, project):
    """Apply the patch. Returns the changes that it holds, each with the tasks behind it."""
    result = json.loads(cli(folder, "docs", "fix", run, "--out", f"fix-{run}", "--json"))
    if result["patch"]:
        subprocess.run(["git", "apply", folder / result["patch"]], cwd=project, check=True)
    repairs = [change for change in result["changes"] if change["verdict"] == "repaired"]
    return [(change, {trial.split("/")[1] for trial in change["trials"]}) for change in repairs]


def plant(project, file, start, old, new, at_fault):
    """Returns the place of the fault, as the report would write it."""
    lines = (project / file).read_text().splitlines(keepends=True)
    example = "".join(lines[start - 1 : start + 15])
    assert old in example, (file, old)
    example = example.replace(old, new) if old.isidentifier() else example.replace(old, new, 1)
    rest = example + "".join(lines[start + 15 :])
    (project / file).write_text("".join(lines[: start - 1]) + rest)
    return os.path.relpath(file, "docs"), start + rest[: rest.index(at_fault)].count("\n")


def unharmed(folder, original):
    project = Path(shutil.copytree(original, folder / "unharmed"))
    passed = passing(folder, "unharmed", project)
    repairs = fixed(folder, "unharmed", project)
    behind = sorted({task for _, tasks in repairs for task in tasks})
    now = passing(folder, "unharmed-fixed", project, behind) if behind else set()
    total = len(list((folder / "suite" / "tasks").iterdir()))
    print(f"  Unharmed: {len(passed)} of {total} copied examples pass. The patch changes {len(repairs)}.")
    print(f"    Of those, passed before: {sum(bool(tasks & passed) for _, tasks in repairs)}", end="; ")
    print(f"pass after: {sum(bool(tasks & now) for _, tasks in repairs)}", end="; ")
    print(f"only add imports: {sum('Replace' not in change['what'] for change, _ in repairs)}")
    for change, tasks in repairs:
        print(f"    {change['place']}: {change['what']}", "" if tasks & now else "(its copy still fails)")
    return sorted(passed)


def planted(folder, original, faults, tasks):
    project = Path(shutil.copytree(original, folder / "planted"))
    places = [plant(project, *fault[1:]) for fault in faults]
    failed = set(tasks) - passing(folder, "planted", project, tasks)
    rows = json.loads(cli(folder, "compare", "planted", "--json"))["pages_to_fix"]
    named = [(row["source"], row["line"]) for row in rows]
    repairs = fixed(folder, "planted", project)
    now = passing(folder, "planted-fixed", project, tasks)
    good = {change["place"].partition(":")[0] for change, behind in repairs if behind <= now}
    print(
        f"  Planted: {len(failed)} of {len(tasks)} trials fail, and {len(tasks) - len(now)} after the patch."
    )
    for (kind, *_), place in zip(faults, places, strict=True):
        print(f"    {kind:18} {place[0]}:{place[1]}: named {place in named}, repaired {place[0] in good}")
    files = {file for file, _ in places}
    others = [change for change, _ in repairs if change["place"].partition(":")[0] not in files]
    return len(files & good), sum(place in places for place in named), len(rows), len(others)


def main(packages):
    counts = []
    for package in packages:
        with tempfile.TemporaryDirectory() as scratch:
            print(package)
            original = download(package, folder := Path(scratch))
            write_study(package, original / "docs", folder)
            counts.append(planted(folder, original, FAULTS[package], unharmed(folder, original)))
    planted_in_all = sum(len(FAULTS[package]) for package in packages)
    repaired, named, rows, others = map(sum, zip(*counts, strict=True))
    print(f"Repaired: {repaired} of {planted_in_all}. Other changes: {others}.")
    print(f"Rows of Pages to fix that name a planted line: {named} of {rows}.")


if __name__ == "__main__":
    main(sys.argv[1:] or list(FAULTS))
