"""`init` on a small project that is not published."""

import io
import re
import subprocess
import sys
import tarfile
import textwrap

import pytest
import yaml
from uv import find_uv_bin

from orchestrator.authoring.files import BRIEF, OWN_FOLDER, SKILL, default_folder
from orchestrator.ecosystems.python.release import _unpack
from prompts.loader import load_suite
from tests.fakes import teapot
from tests.project import Project

LIBRARY = '''
import datetime, random, urllib.request, warnings

def pad_label(text, width, fill=" "):
    """Centres a text in a wider field."""
    return text.center(width, fill)

def post_order(url, item):
    """Send an order to the kitchen."""
    return urllib.request.urlopen(url, item.encode()).status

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
    "Chance": "print(kettle.roll_dice(6))",
    "Dates": "print(kettle.days_until(2999))",
    "Doubling": 'print(kettle.old_way("tea"))',
    "Mistakes": '# Wrong:\nprint(kettle.wrong_way("tea"))',
    "Care": 'print(kettle.ignore_flag("tea", careful=True))',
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
def test_the_docs_examples_become_drills_unless_they_cannot_prove_themselves(kettle):
    project, output, tasks = kettle
    assert {name: (task.drill, task.api.require) for name, task in tasks.items()} == {
        "pad-label": (True, ("kettle.pad_label",)),
        "post-order": (True, ("kettle.post_order",)),
    }
    assert re.search(r"pad-label +drill +kettle.pad_label", output)
    assert "ask your assistant to write the tasks" in output
    topics = (project.path / "suite/topics.md").read_text()
    assert re.findall(r"^## (.*)", topics, re.M) == ["release-2-0", "guide-guide"]
    assert (project.path / SKILL).read_bytes() == BRIEF.read_bytes()


@together
def test_a_prompt_shows_the_behaviour_and_not_the_api(kettle):
    tasks = kettle[2]
    for name, shown in {
        "pad-label": "    >>> centre_text_in_wider_field('tea', 9, '*')\n    '***tea***'",
        "post-order": "(SERVER + '/orders', 'scone')\n    [request] POST /orders | ",
    }.items():
        task = tasks[name]
        assert shown in task.prompt
        assert not re.search(r"kettle\.\w|pad_label|post_order|run_main|locked=", task.prompt)
        assert b"kettle" not in task.starter["solution.py"]


@together
def test_another_right_solution_passes_and_one_without_the_library_fails(kettle):
    project = kettle[0]
    for name, result in {"own": "k.pad_label(a, b, c)", "plain": "a.center(b, c)"}.items():
        code = f"import kettle as k\n\ndef centre_text_in_wider_field(a, b, c):\n    return {result}\n"
        project.write(f"suite/tasks/pad-label/wrong/{name}/solution.py", code)
    said = project.cli("validate", "suite", "--task", "pad-label", "--mutants", "2", status=1).stdout
    assert said.splitlines()[:2] == ["FAILED pad-label", "       wrong/own passes"]
    assert "wrong/plain fails api" in said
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
    assert "## new-kettle-fill-cup\n" in (project.path / "suite/topics.md").read_text()
    assert "Removed, but with no upgrade task: kettle.vanish." in output


def test_docs_with_no_example_still_give_the_study_and_the_skill(tmp_path):
    project = Project(tmp_path)
    teapot.write_library(project, ["boil_water"])
    project.write("prose/a.md", "# A\n\nOnly words.\n")
    assert "0 drills" in project.cli("init", "./teapot", "--docs", "prose").stdout
    assert (project.path / SKILL).exists()
    assert "ask your assistant" in project.cli("--study", "study.yaml", status=2).stderr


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
