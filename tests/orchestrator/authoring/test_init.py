"""`init` on a small project that is not published."""

import io
import json
import re
import subprocess
import sys
import tarfile
import textwrap

import pytest
import yaml
from uv import find_uv_bin

from assistants.transcript import Tokens
from contexts.corpus.pages import Page
from orchestrator.authoring.drills.sources import page_sources
from orchestrator.authoring.files import OWN_FOLDER, default_folder
from orchestrator.authoring.release import _unpack
from orchestrator.gateway.wire.conversation import Reply, Text
from prompts.loader import load_suite
from tests.fakes import teapot
from tests.fakes.provider import fake_provider
from tests.project import Project

LIBRARY = '''
import argparse, dataclasses, datetime, random, urllib.request, warnings

def pad_label(text, width, fill=" "):
    """Centres a text in a wider field."""
    return text.center(width, fill)

def post_order(url, item):
    """Send an order to the kitchen."""
    return urllib.request.urlopen(url, item.encode()).status

def record(cls=None, *, locked=False):
    return dataclasses.dataclass(cls, frozen=locked) if cls else lambda cls: record(cls, locked=locked)

def run_main(function):
    parser = argparse.ArgumentParser()
    parser.add_argument("name")
    function(parser.parse_args().name)

def shout_order(text): return text.upper()
def roll_dice(sides): return random.random() * sides
def days_until(year): return (datetime.date(year, 1, 1) - datetime.date.today()).days
def old_way(text): warnings.warn("Gone soon.", DeprecationWarning, stacklevel=2); return text * 2
def from_changelog(text): return text * 3
def wrong_way(text): return text * 4
def ignore_flag(text, careful=False): return text * 5
'''
EXAMPLES = {
    "Padding": '>>> kettle.pad_label("tea", 9, fill="*")\n\'***tea***\'',
    "Ordering": 'print(kettle.post_order("https://kitchen.example/orders", "scone"))',
    "Locked records": ">>> @kettle.record(locked=True)\n... class Cup:\n...     size: int\n"
    ">>> cup = Cup(3)\n>>> cup\nCup(size=3)\n>>> cup.size = 4",
    "Chance": "print(kettle.roll_dice(6))",
    "Dates": "print(kettle.days_until(2999))",
    "Doubling": 'print(kettle.old_way("tea"))',
    "Mistakes": '# Wrong:\nprint(kettle.wrong_way("tea"))',
    "Care": 'print(kettle.ignore_flag("tea", careful=True))',
    "Programs": 'def main(name):\n    print(f"Tea for {name}")\n\n'
    'if __name__ == "__main__":\n    kettle.run_main(main)\n```\n\n```console\n$ python main.py Ada',
}


def write_package(project, source, folder="kettle", version="2.0"):
    build = '[build-system]\nrequires = ["flit_core"]\nbuild-backend = "flit_core.buildapi"\n'
    about = f'[project]\nname = "kettle"\nversion = "{version}"\ndescription = "Tea."\n'
    project.write(f"{folder}/pyproject.toml", build + about)
    project.write(f"{folder}/kettle/__init__.py", textwrap.dedent(source))


@pytest.fixture(scope="module")
def kettle(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("init"))
    write_package(project, LIBRARY)
    guide = "".join(f"## {title}\n\n```python\n{code}\n```\n\n" for title, code in EXAMPLES.items())
    project.write("kettle/docs/guide.md", f"# Guide\n\n{guide}")
    project.write("kettle/docs/changelog.md", '# 2.0\n\n```python\nprint(kettle.from_changelog("a"))\n```\n')
    test = 'import kettle\n\ndef test_loud_order():\n    assert kettle.shout_order("tea") == "TEA"\n'
    project.write("kettle/tests/test_orders.py", test)
    output = project.cli("init", "./kettle").stdout
    return project, output, load_suite(project.path / "suite").tasks


# One worker runs these, so that the suite is generated once.
together = pytest.mark.xdist_group("kettle")


@together
def test_examples_and_tests_become_tasks_unless_they_cannot_prove_themselves(kettle):
    _, output, tasks = kettle
    assert set(tasks) == {"pad-label", "post-order", "locked-records", "programs", "shout-order"}
    assert re.search(r"shout-order +function +kettle.shout_order +tests/test_orders.py:3 +3\+\d +2/2", output)
    assert "use 5 of 11 public symbols (45%)" in output
    assert "depend on chance, the date or the machine (2)" in output
    assert "let mutants pass (1)" in output


@together
def test_a_prompt_shows_the_behaviour_and_not_the_api(kettle):
    tasks = kettle[2]
    for name, shown in {
        "pad-label": "    >>> centre_text_in_wider_field('tea', 9, '*')\n    '***tea***'",
        "post-order": "(SERVER + '/orders', 'scone')\n    [request] POST /orders | ",
        "locked-records": ">>> cup.size = 4\n    [raises FrozenInstanceError]",
        "programs": "$ python solution.py Ada\n    Tea for Ada",
    }.items():
        task = tasks[name]
        assert shown in task.prompt
        assert not re.search(r"kettle\.\w|pad_label|post_order|run_main|locked=", task.prompt)
        assert b"kettle" not in task.starter["solution.py"]
    assert tasks["locked-records"].starter["solution.py"] == b"class Cup:\n    size: int\n"


@together
def test_another_right_solution_passes_and_one_without_the_library_fails(kettle):
    project = kettle[0]
    for name, result in {"own": "k.pad_label(a, b, c)", "plain": "a.center(b, c)"}.items():
        code = f"import kettle as k\n\ndef centre_text_in_wider_field(a, b, c):\n    return {result}\n"
        project.write(f"suite/tasks/pad-label/wrong/{name}/solution.py", code)
    said = project.cli("validate", "suite", "--task", "pad-label", "--mutants", "2", status=1).stdout
    assert said.splitlines()[:2] == ["FAILED pad-label", "       wrong/own passes"]
    assert said.count("passes") == 1
    assert "They catch 2 of 2 mutants" in said


@together
def test_nothing_is_overwritten_and_the_users_pytest_collects_no_check(kettle):
    project = kettle[0]
    study = (project.path / "study.yaml").read_text()
    assert yaml.safe_load(study)["docs"] == "./kettle/docs"
    assert "already exists" in project.cli("init", "./kettle", status=2).stderr
    assert (project.path / "study.yaml").read_text() == study
    line = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--ignore", "kettle"]
    assert subprocess.run(line, cwd=project.path, capture_output=True).returncode == 5  # no tests


def test_since_makes_a_task_for_each_kind_of_removal(tmp_path):
    project = Project(tmp_path)
    old = """
        def brew(leaves, flavour=None): return f"{leaves} with {flavour}"
        def pour_cup(size): return [size] * 2
        def stir(text, times=1): return text * times
        def vanish(text): return text
    """
    new = """
        class Extra:
            def __init__(self, name): self.name = name
        def brew(leaves, extra=None): return f"{leaves} with {extra and extra.name}"
        def fill_cup(size): return [size] * 2
        def stir(text, turns=1): return text * turns
    """
    write_package(project, old, "old", "1.0")
    write_package(project, new)
    examples = ['brew("mint", extra=kettle.Extra("honey"))', "fill_cup(3)", 'stir("tea").title()']
    project.write("kettle/docs/a.md", "".join(f"```python\nkettle.{one}\n```\n" for one in examples))
    project.write("kettle/tests/test_a.py", "def test_private():\n    helper(turns=3)\n")
    build = [find_uv_bin(), "build", "-q", "--wheel", "-o", "wheels", "old"]
    subprocess.run(build, cwd=project.path, check=True)
    env = {"UV_FIND_LINKS": str(project.path / "wheels"), "ORCHESTRATE_CACHE": str(project.path / "cache")}
    output = project.cli("init", "./kettle", "--since", "1.0", "--max-tasks", "3", env=env).stdout

    tasks = load_suite(project.path / "suite").tasks
    for name, (change, before, after) in {
        "upgrade-brew-flavour": ("kettle.brew(flavour=)", b"flavour=name", b"extra=kettle.Extra(name)"),
        "upgrade-pour-cup": ("kettle.pour_cup", b"kettle.pour_cup(", b"kettle.fill_cup("),
        "upgrade-stir-times": ("kettle.stir(times=)", b"times=times", b"turns=times"),
    }.items():
        assert f"no longer has `{change}`" in tasks[name].prompt
        assert before in tasks[name].starter["solution.py"]
        assert after in tasks[name].reference["solution.py"]
    assert "Removed, but with no upgrade task: kettle.vanish." in output


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    # Its version is also what each example prints, which must not count as showing the version.
    teapot.write_library(project, list(teapot.TOPICS)[:5], version="4")
    return project


def test_docs_with_no_example_are_named_and_nothing_is_written(project):
    project.write("prose/a.md", "# A\n\nOnly words.\n")
    assert "no example" in project.cli("init", "./teapot", "--docs", "prose", status=2).stderr
    assert not (project.path / "suite").exists()


def test_a_model_words_the_tasks_and_each_bad_reply_is_reported(project):
    def respond(conversation):
        name = re.search(r'<task id="(.*)">', conversation.turns[0].text)[1]
        text, stop = {
            "boil-water": ("I would rather not.", "refusal"),
            "grind-beans": ('{"goal": "I need', "length"),
            "steep-leaves": ('{"goal": "Please call steep_leaves for me."}', "end"),
            "froth-milk": ("{}", "end"),
        }.get(name, ('{"goal": "I want twice as many wedges."}', "end"))
        return Reply((Text(text),), stop=stop, tokens=Tokens(input=900, output=200))

    with fake_provider(respond, failures=["529"]) as provider:
        output = project.cli("init", "./teapot", "--yes", env=provider.environment())

    tasks = load_suite(project.path / "suite").tasks
    assert [name for name, task in tasks.items() if "Worded by" in task.generated] == ["slice-lemon"]
    assert tasks["slice-lemon"].prompt.startswith("I want twice as many wedges.\n\nComplete the function")
    for said in (
        "boil-water: .* refused",
        "grind-beans: .* cut off",
        "steep-leaves: .* gives away",
        "froth-milk: .* no goal",
    ):
        assert re.search(f"not worded: {said}", output.stderr)
    assert "Spent: $0." in output.stderr


def test_nothing_is_spent_or_written_without_consent(project):
    with fake_provider(lambda _: Reply((Text("{}"),))) as provider:
        said = project.cli("init", "./teapot", "--max-tasks", "1", env=provider.environment(), status=2)
    assert "--yes" in said.stderr
    assert (provider.served, (project.path / "suite").exists()) == ([], False)


def test_an_assistant_words_the_tasks(project):
    goals = json.dumps({"boil-water": "I want twice as much hot water."})
    project.write("author.py", f"open('goals.json', 'w').write({goals!r})\n")
    entry = "{kind: command, run: [python3, author.py]}"
    assert "no model" in project.cli("init", "./teapot", "--assistant", entry, status=2).stderr
    with fake_provider(lambda _: Reply((Text("unused"),))) as provider:
        flags = "--assistant", entry, "--max-tasks", "2", "--yes"
        output = project.cli("init", "./teapot", *flags, env=provider.environment())
    assert load_suite(project.path / "suite").tasks["boil-water"].prompt.startswith("I want twice as much")
    assert "not worded: grind-beans: the reply has no goal" in output.stderr


@pytest.mark.parametrize(
    ("files", "moved"),
    [
        ({}, False),
        ({"pyproject.toml": "[project]"}, True),
        ({"pyproject.toml": "[project]", "src/a.py": ""}, False),
        ({"pyproject.toml": "[project]\n[tool.setuptools]\npackages = ['a']"}, False),
        ({"pyproject.toml": "[project]\n[tool.setuptools.packages.find]"}, True),
        ({"pyproject.toml": "[project]\n[tool.setuptools.packages.find]\ninclude = ['a*']"}, False),
        ({"pyproject.toml": "[project]\n[build-system]\nbuild-backend = 'hatchling.build'"}, False),
        ({"setup.py": "setup(name='a')"}, True),
        ({"setup.py": "setup(packages=find_packages())"}, False),
        ({"setup.cfg": "[options]\npackages = find_namespace:"}, True),
    ],
)
def test_the_files_go_where_setuptools_takes_them_for_no_package(files, moved, tmp_path, monkeypatch):
    for name, text in files.items():
        Project(tmp_path).write(name, text)
    monkeypatch.chdir(tmp_path)
    assert (default_folder() == OWN_FOLDER) == moved


def test_a_source_release_writes_nothing_outside_its_folder(tmp_path):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        for name in ("a-1/docs/index.md", "a-1/../outside"):
            tar.addfile(tarfile.TarInfo(name))
    with pytest.raises(tarfile.TarError):
        _unpack(archive.getvalue(), tmp_path / "in")
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["index.md"]


def test_a_function_that_the_docs_invoke_is_a_program_with_those_arguments():
    text = "```python\ndef hi(name): ...\n```\n```text\ninvoke(hi, args=['-n', 'A b'], input=['y'])\n```\n"
    [source] = page_sources([Page(path="a.md", title="A", text=text, source="a.md")], "docs", npm=False)
    assert source.code.endswith("if __name__ == '__main__':\n    hi()\n")
    assert source.commands == ("$ printf 'y\\n' | python solution.py -n 'A b'",)
