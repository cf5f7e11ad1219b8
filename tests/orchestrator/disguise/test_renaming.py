"""A small library with the traps of real ones, renamed and then run."""

import io
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contexts.attachment import Attachment, HttpServer, Skill
from contexts.library import Library
from orchestrator.disguise.choosing import choose_renaming
from orchestrator.disguise.code import renamed_file
from orchestrator.disguise.inputs import renamed_attachment, renamed_task
from orchestrator.disguise.installed import Installed
from orchestrator.disguise.proof import Breakage
from orchestrator.disguise.text import renamed_text
from orchestrator.errors import BadInput
from orchestrator.store.renaming import Renaming, with_real_names
from prompts.suite import Task

PACKAGES = {
    "teakettle": {
        "teakettle/__init__.py": """
            from teakettle.core import Counter, Kettle, get, sum
            from .walk import Walker
            from .stove import Stove
            stove = Stove()
            __all__ = ["Counter", "Kettle", "Walker", "get", "sum"]
        """,
        "teakettle/core.py": """
            import collections
            import importlib
            import typing

            class Counter:
                def total(self):
                    return collections.Counter("aab")["a"]

            class Kettle:
                def get(self, key) -> "Counter":
                    return {"get": Counter()}.get(key)

                def boil_water(self, until_whistling=False):
                    return f"{get(until_whistling)} {importlib.import_module('teakettle.walk').NAME}"

                def shared_verb(self):
                    return typing.get_type_hints(Kettle.get)["return"]

            def get(value):
                return [get for get in [value]][0]

            def sum(values):
                return "ours"
        """,
        "teakettle/stove.py": "class Stove:\n    get = 'a field'",
        "teakettle/walk.py": """
            import typing
            NAME = "walk"

            class Reading(typing.TypedDict):
                water_degrees: int

            class Walker:
                def step(self, kind):
                    return getattr(self, f"pour_{kind}")(), sum([1, 2])

                def pour_oolong(self):
                    return "poured"
        """,
    },
    "neighbour": {"neighbour.py": "def shared_verb(): ..."},
    "plugin": {"plugin.py": "import teakettle\nVALUE = teakettle.get(7)"},
}
PROGRAM = b"""
import collections, plugin
import teakettle as tk
from teakettle import Kettle, get

def local(get):
    return get

kettle = Kettle()
print(kettle.boil_water(until_whistling=True), kettle.get("get").total(), get(1), local(2), tk.sum([]))
print(tk.stove.get)
print(tk.Walker().step("oolong"), kettle.shared_verb() is tk.Counter, collections.Counter("a"), plugin.VALUE)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    for name, files in PACKAGES.items():
        needs = "Requires-Dist: teakettle\n" * (name == "plugin")
        info = {
            f"{name}-1.0.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n{needs}",
            f"{name}-1.0.dist-info/RECORD": "".join(f"{path},,\n" for path in files),
        }
        for path, text in (files | info).items():
            (site / path).parent.mkdir(exist_ok=True)
            (site / path).write_text(textwrap.dedent(text))
    return Installed(Library("teakettle", "1.0", ("teakettle",), Path(sys.executable), site))


@pytest.fixture(scope="module")
def renaming(installed):
    return choose_renaming(installed, 0)


def run(code, folder):
    return subprocess.run([sys.executable, "-B", "-"], input=code, cwd=folder, capture_output=True)


def test_the_renamed_program_does_on_the_copy_what_the_real_one_does(installed, renaming, tmp_path):
    for wheel in installed.wheels(renaming).values():
        zipfile.ZipFile(io.BytesIO(wheel)).extractall(tmp_path)
    expected = b"True walk 2 1 2 ours\na field\n('poured', 3) True Counter({'a': 1}) 7\n"
    assert run(PROGRAM, installed.library.site_packages).stdout == expected
    renamed = run(renamed_file("a.py", PROGRAM, renaming), tmp_path)
    assert renamed.stdout == expected, renamed.stderr
    assert b"No module named 'teakettle'" in run(PROGRAM, tmp_path).stderr
    new_import_only = PROGRAM.replace(b"teakettle", renaming.new_name.encode())
    assert b"cannot import name 'Kettle'" in run(new_import_only, tmp_path).stderr


def test_what_is_not_safe_to_rename_is_left_with_its_reason(renaming):
    assert {"boil_water", "until_whistling"} == set(renaming.unique)
    assert {"Counter", "Kettle", "Reading", "Stove", "Walker", "get", "sum"} == set(renaming.scoped)
    assert "put the name together" in renaming.left["pour_oolong"]
    assert "data format" in renaming.left["water_degrees"]
    assert "another package's" in renaming.left["shared_verb"]


def test_the_seed_fixes_the_names_and_the_wheels(installed, renaming):
    again, other = choose_renaming(installed, 0), choose_renaming(installed, 1)
    assert installed.wheels(again) == installed.wheels(renaming)
    assert not other.real_names.keys() & renaming.real_names.keys()


@pytest.mark.parametrize(
    "text",
    [
        "To get a Kettle, call `<teakettle>.<get>()` and then `<boil_water>`.",
        "```python\nimport <teakettle> as tk\ntk.<get>(1)\noptions.get(2)\n<Kettle>().get(3)\n```",
        "```python\nfrom <teakettle> import <Kettle>, \\\n    <get>\nf(<get>(1), get=2)\n```",
        "```python\nfrom collections import Counter\nCounter()\nsum([1])\n```",
        "## `<teakettle>.<get>`\n```\ndef <get>(value)\n```\n## `<Kettle>.get`\n```\ndef get(self)\n```",
        "```python\nfrom <teakettle> import <get>\n<get>(1)  # we get one\n```",
        "Set TEAKETTLE_HOME, or another variable with the prefix TEAKETTLE.",
    ],
)
def test_text_is_renamed_only_where_it_means_the_library(renaming, text):
    real = text.replace("<", "").replace(">", "")
    expected = (
        text.replace("<", "{").replace(">", "}").format(**{v: k for k, v in renaming.real_names.items()})
    )
    assert renamed_text(real, renaming) == expected


PIECES = [
    "teakettle",
    "Kettle",
    "get",
    "boil_water",
    "from ",
    " import ",
    ".",
    "`",
    "\n",
    "# ",
    " ",
    "(",
    "é",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_the_real_names_can_always_be_put_back(renaming, text):
    assert with_real_names(renamed_text(text, renaming), [renaming]) == text


def test_a_users_skill_is_renamed_and_a_server_of_real_docs_is_refused(renaming):
    skill = Skill(
        name="tea",
        description="Tea.",
        files={"SKILL.md": "Call `teakettle.get()`.", "more.md": "Use `Kettle()`."},
    )
    [renamed] = renamed_attachment("skill", Attachment(skills=(skill,)), renaming).skills
    assert renamed.files["SKILL.md"] == f"Call `{renaming.new_name}.{renaming.scoped['get']}()`."
    assert renamed.files["more.md"] == f"Use `{renaming.scoped['Kettle']}()`."
    with pytest.raises(BadInput, match="knows only the real library"):
        renamed_attachment(
            "mcp", Attachment(servers=(HttpServer(name="s", url="http://127.0.0.1"),)), renaming
        )


def test_a_name_in_an_error_is_given_back(renaming):
    new = renaming.unique["boil_water"]
    fault = Breakage("it fails", f"x = {renaming.scoped['get']}(1)\nKeyError: {new}")
    assert fault.suspects(renaming) == {"boil_water"}
    assert renamed_text("`boil_water`", renaming.leaving({"boil_water": "it fails"})) == "`boil_water`"


@pytest.mark.parametrize(("library", "module"), [("Kiln-ORM", "kiln"), ("click", "click")])
def test_no_real_name_is_left_in_a_prompt_a_starter_or_a_request_for_the_version(library, module):
    names = {"unique": {}, "scoped": {"Oven": "Zub"}, "left": {}, "module_paths": {module: module}}
    renaming = Renaming(library=library, modules={module: "vorp"}, ordinary_words=("click",), **names)
    starter = f"# Use {module.upper()} here, with `Oven`.\nV = metadata.version('{library.upper()}')\n"
    prompt = f"Using {library}, write it. See the {module} library. One click is enough."
    task = Task(id="a", library=library, prompt=prompt, starter={"a.py": starter.encode()})
    renamed = renamed_task(task, renaming)
    assert renamed.prompt.lower() == "using vorp, write it. see the vorp library. one click is enough."
    assert renamed.starter["a.py"] == b"# Use Vorp here, with `Zub`.\nV = metadata.version('vorp')\n"
