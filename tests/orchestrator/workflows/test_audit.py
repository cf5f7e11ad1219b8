import json
from pathlib import Path

import pytest

from orchestrator.cli.app import dispatch
from tests.contexts.corpus.test_folder import write

INDEX = """# Kettle

- [Start](start.md): Boil water
- [Again](again.md): Boil water.
- [Bare](bare.md)
- [Gone](gone.md): A page that was deleted
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    files = {
        "pyproject.toml": '[project]\nname = "tea-kettle"\nversion = "2.0"\n'
        '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n'
        '[tool.hatch.build.targets.wheel]\npackages = ["kettle"]\n',
        "kettle/__init__.py": "def boil(litres): ...\ndef descale(): ...\nLITRES = 1\n"
        "class _Settings:\n    def __getattr__(self, name): raise AttributeError(name)\n"
        "settings = _Settings()\n",
        "kettle/pots.py": "class Pot:\n    def fill(self): ...\nclass Cup: ...\nclass Lid: ...\n",
        "kettle/hobs.py": "try:\n    from kettle.gas import light\nexcept ImportError:\n    pass\n",
        "kettle/tools.py": "def __getattr__(name): raise AttributeError(name)\ndef whisk(): _stir(1)\n"
        "def _stir(): ...\n",
        "kettle/gas.py": "import absent_extra\ndef light(): ...\n",
        "kettle/wiring.py": "def solder(): ...\n",
        "docs/llms.txt": INDEX,
        "docs/start.md": "# Start\n\n```python\nimport kettle\nkettle.boil(liters=1)\n```\n",
        "docs/again.md": "# Again\n\nCall `boil` again.\n",
        "docs/bare.md": "# Bare\n\nNothing more.\n\n```python\nimport os\nfrom toolz import gone\n```\n",
    }
    write(root, files)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ORCHESTRATE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield root


@pytest.mark.parametrize("source", ["docs", "docs/llms.txt"])
def test_an_unpublished_project_is_audited(project, source, capsys):
    assert dispatch(["docs", "audit", str(project / source), "--package", str(project), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [(one["page"], one["line"], one["symbol"], one["nearest"]) for one in found["stale"]] == [
        ("start.md", 5, "kettle.boil(liters=)", "kettle.boil(litres=)")
    ]
    assert found["not_installed"] == ["toolz"]
    assert found["unmentioned"] == ["kettle.descale"]
    assert [one["line"] for one in found["dead_links"]] == [6]
    problems = [(one["line"], one["problem"]) for one in found["descriptions"]]
    assert problems == [(3, "repeated"), (4, "repeated"), (5, "empty")]
    assert {one["fits"] for one in found["windows"]} == {True}


def test_the_report_names_the_file_and_line_to_edit(project, capsys):
    assert (
        dispatch(["docs", "audit", str(project / "docs"), "--package", str(project), "--with", "toolz"]) == 0
    )
    said = capsys.readouterr().out
    assert "start.md:5: kettle.boil(liters=) does not exist (nearest: kettle.boil(litres=))" in said
    assert "bare.md:7: toolz.gone" in said


@pytest.mark.parametrize(("package", "said"), [("a b", "NAME==VERSION"), ("./nowhere", "pyproject.toml")])
def test_a_package_that_is_none_is_refused(package, said, capsys):
    assert dispatch(["docs", "audit", "docs", "--package", package]) == 2
    assert said in capsys.readouterr().err


def audited(project, folder, pages, capsys, *more):
    write(folder, pages)
    status = dispatch(["docs", "audit", str(folder), "--package", str(project), *more])
    return status, capsys.readouterr().out


def test_only_a_new_finding_fails_and_is_annotated(project, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path.parent))
    stored, wrong = (
        Path(__file__).parents[2] / "stored/audit-baseline-1.json",
        "```python\nboil(liters=1)\n```\n",
    )
    ci = ["--fail-on", "error", "--format", "github", "--baseline"]
    new = tmp_path / "known.json"
    assert audited(project, tmp_path, {"a, b.md": wrong}, capsys, *ci, str(new), "--update-baseline")[0] == 0
    assert new.read_text() == stored.read_text()

    status, said = audited(
        project, tmp_path, {"a, b.md": f"# Moved\n{wrong}{wrong}"}, capsys, *ci, str(stored)
    )
    assert status == 1 and said.splitlines()[:2] == [
        f"::error file={tmp_path.name}/a%2C b.md,line=6,title=docs audit::"
        "kettle.boil(liters=) does not exist (nearest: kettle.boil(litres=))",
        "tea-kettle 2.0. Pages: 1. Errors: 1. Warnings: 0. 1 more in the baseline.",
    ]


def test_findings_follow_the_settings_and_what_the_docs_say(project, tmp_path, capsys):
    def block(code):
        return f"```python\n{code}\n```\n"

    (tmp_path / "wide.md").write_text("# Wide", "utf-16")
    pages = {
        "orchestrate-audit.yaml": "setup: import kettle as k\nexclude: [old.md]\nignore: ['*.steep']\n",
        "a.md": block("k.pour()\nk.steep()") + block("boil(json.dumps(1), 2)") + block("pot.descale()"),
        "c.md": block("from kettle.gas import light\nlight()"),
        "b.rst": ".. testsetup::\n\n   cups = 1\n\n>>> k.boil(cups)\n>>> k.boil()  # doctest: +SKIP\n",
        "old.md": block("k.gone()"),
        "changelog.md": block("k.gone()"),
        "guide.md": f"# Guide\n## Migrating from 1.0\n{block('k.gone()')}## Migrations\n{block('k.lost()')}",
    }
    found = json.loads(audited(project, tmp_path, pages, capsys, "--run", "--json")[1])
    assert [(one["level"], one["file"], one["symbol"]) for one in found["findings"]] == [
        ("error", "wide.md", ""),
        ("error", "a.md", "kettle.pour"),
        ("error", "guide.md", "kettle.lost"),
        ("error", "a.md", "TypeError"),
        ("warning", "a.md", "Add `from kettle import boil`. Add `import json`."),
    ]
    assert [one["state"] for one in found["examples"] if one["file"] == "b.rst"] == ["ran"]
    assert [one["reason"] for one in found["not_checked"]] == ["unresolved"] * 2 + ["excused"] * 2


def test_a_member_is_an_error_only_with_a_second_piece_of_evidence(project, tmp_path, capsys):
    pot, cup = "from kettle.pots import Pot\n", "from kettle.pots import Cup\n"
    doubts = {
        f"{pot}Pot().fil()": ("error", "does not exist"),
        f"{pot}Pot().boil()": ("warning", "the installed code has that name"),
        "from kettle.pots import Lid\nLid().rattle()": ("warning", "only inferred"),
        "import kettle\nkettle.solder()": ("error", "does not exist"),
        "import kettle\nkettle.sip()  # AttributeError": ("warning", "on purpose"),
        "```\n# Kettle v1\n```python\nimport kettle\nkettle.stoke()": ("warning", "another version"),
        "```\nThis is deprecated.\n## Coal\n```python\nfrom kettle import coal": (
            "warning",
            "another version",
        ),
        "```\n## Coal\nIt was removed.\n## Gas\n```python\nfrom kettle import flame": (
            "error",
            "does not exist",
        ),
        f"{cup}Cup().aaaa; Cup().bbbb; Cup().cccc": ("warning", "lacks so many names"),
    }
    pages = {f"{index}.md": f"```python\n{code}\n```\n" for index, code in enumerate(doubts)}
    found = json.loads(audited(project, tmp_path, pages, capsys, "--json")[1])["findings"]
    by_page = {one["file"]: one for one in found}
    for page, (level, words) in zip(pages, doubts.values(), strict=True):
        assert by_page[page]["level"] == level and words in by_page[page]["message"]

    # Running settles it, and gives no second finding.
    found = json.loads(audited(project, tmp_path, {}, capsys, "--run", "--json")[1])["findings"]
    assert [(one["level"], one["kind"]) for one in found if one["file"] == "1.md"] == [("error", "stale")]


def test_a_member_that_the_examples_or_a_plug_in_may_add_is_a_warning(project, tmp_path, capsys):
    pot = "from kettle.pots import Pot\n"
    codes = {
        "a": f"{pot}Pot().whistle()",
        "b": "extend('whistle')",
        "c": f"import kettle_hob\n{pot}Pot().glow()",
    }
    pages = {f"{name}.md": f"```python\n{code}\n```\n" for name, code in codes.items()}
    found = json.loads(audited(project, tmp_path, pages, capsys, "--json")[1])["findings"]
    assert [(one["level"], one["message"].partition(", but ")[2]) for one in found] == [
        ("warning", "the examples may define it themselves"),
        ("warning", "kettle_hob may add it"),
    ]


def test_a_library_that_must_be_configured_is_imported_after_the_set_up(tmp_path, capsys):
    files = {
        "pyproject.toml": '[project]\nname = "urn"\nversion = "1"\n'
        '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n',
        "urn/__init__.py": "import os\nsize = os.environ['URN_SIZE']\ndef boil(): ...\n",
        "docs/a.md": "```python\nimport urn\nurn.boill()\n```\n",
    }
    write(tmp_path, files)
    line = ["docs", "audit", str(tmp_path / "docs"), "--package", str(tmp_path)]
    assert dispatch(line) == 2
    assert "give that code as `setup`" in capsys.readouterr().err

    (tmp_path / "orchestrate-audit.yaml").write_text("setup: import os; os.environ['URN_SIZE'] = '1'")
    assert dispatch(line) == 0
    assert "a.md:3: urn.boill does not exist" in capsys.readouterr().out


def test_the_report_says_where_the_docs_may_differ_from_their_site(project, tmp_path, capsys):
    pages = {"mkdocs.yml": "site_name: Kettle\nplugins: [gen-files]\n", "docs/a.md": "# Boil\n"}
    write(tmp_path, pages)
    assert dispatch(["docs", "audit", str(tmp_path / "docs"), "--package", str(project)]) == 0
    assert "gen-files" in capsys.readouterr().out


def test_a_misspelt_setting_is_refused_with_its_line(tmp_path, capsys):
    (tmp_path / "orchestrate-audit.yaml").write_text("exclude:\nignor: [a]")
    assert dispatch(["docs", "audit", str(tmp_path), "--package", "toolz"]) == 2
    assert 'yaml:2: unknown key "ignor". Did you mean "ignore"?' in capsys.readouterr().err


def test_a_page_of_pydantic_1_code_is_found_deprecated(tmp_path, capsys):
    code = (
        "from pydantic import BaseModel\nclass User(BaseModel): ...\nUser.parse_obj({})\nUser().model_dump()"
    )
    (tmp_path / "old.md").write_text(f"# Users\n\n```python\n{code}\n```\n")
    (tmp_path / "said.md").write_text(f"# parse_obj\n\nIt is deprecated.\n\n```python\n{code}\n```\n")
    line = ["docs", "audit", str(tmp_path), "--package", "pydantic"]

    assert dispatch([*line, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [(one["line"], one["symbol"]) for one in found["deprecated"]] == [
        (6, "pydantic.BaseModel.parse_obj")
    ]
    assert dispatch(line) == 0
    assert (
        "old.md:6: pydantic.BaseModel.parse_obj is deprecated: The `parse_obj` method"
        in capsys.readouterr().out
    )


EXAMPLES = {
    "import toolz\nrow = [1]": "ran",
    "toolz.first(row)": "ran",
    ">>> toolz.first([])\nTraceback (most recent call last):\nStopIteration": "ran",
    "import asyncio\nawait asyncio.sleep(0)": "ran",
    "toolz.nth(5, row)": "failed",
    "print(json.dumps(row))": "failed",
    "a = {1: 2 3: 4}": "failed",
    "import socket\nconnection = socket.create_connection(('127.0.0.1', 9))": "network",
    "connection.close()": "network",
    "open('data.csv')": "file",
    "import shop  # from shop.py\nimport myapp\nimport numpy": "package",
    "import os\nos.environ['TEA']": "input",
    "toolz.first(your_list)": "fragment",
    "print(Decimal(1))": "failed",
    "@toolz.curry": "fragment",
    "raise ImportError('orjson is not installed')": "package",
    "import socket, contextlib\nwhile True:\n  with contextlib.suppress(Exception):\n"
    "    socket.create_connection(('127.0.0.1', 9))": "network",
    "class Mine(toolz.curry):\n    def bind(self): ...\n    def _should_curry(self, a, b, c, d): ...": "ran",
}


def test_examples_are_run_as_a_reader_would_copy_them(tmp_path, capsys):
    blocks = "".join(f"```python\n{code}\n```\n" for code in EXAMPLES)
    (tmp_path / "a.md").write_text(f"{blocks}```sh\npip install numpy\n```\n")
    assert dispatch(["docs", "audit", str(tmp_path), "--package", "toolz==1.0.0", "--run", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)

    assert [one["state"] for one in found["examples"]] == list(EXAMPLES.values())
    assert [(one["line"], one["change"]) for one in found["examples"][4:6]] == [
        (18, ""),
        (21, "Add `import json`."),
    ]
    assert found["examples"][13]["change"] == "Add `from decimal import Decimal`."
    assert found["examples"][1]["earlier_imports"] == ["toolz"]
    assert found["blocks"] == {
        "total": 19,
        "checked": 16,
        "unresolved": 0,
        "excused": 0,
        "not_valid": 2,
        "other": 1,
    }
    assert (found["not_installed"], found["installable"]) == (["myapp", "numpy"], ["numpy"])
    assert [(one["symbol"], one["expected"], one["shown"]) for one in found["overrides"]] == [
        ("toolz.curry._should_curry", "args, kwargs, exc", "a, b, c, d")
    ]


def test_what_is_no_fault_of_an_example_is_no_error(project, tmp_path, capsys):
    sections = {
        "Output": ("litres=1 state='hot'", "fragment"),
        "Sketch": ("Tap -> Kettle -> Cup", "fragment"),
        "Signature": ("boil(litres: int = 1) -> None", "fragment"),
        "`kettle.boil()`": ("kettle.boil()", "fragment"),
        "Shared name": ("import json.of_another_package", "package"),
        "Key": ("raise ValueError('Set the TEA_KEY environment variable')", "input"),
        "Migration to gas from coal": ("import kettle\nkettle.stoke()", "skipped"),
        "Body": ("for cup in range(2):\n    # Pour it\nprint(cup)", "fragment"),
        "Stub": ("class Pot: ...\nPot(1)", "fragment"),
        "Result": ("cups = 1 + 1\nprint(cups)\n>> 2", "fragment"),
        "Own module": ("import kettle.coal", "failed"),
        "Comma": ("pot = dict(a=1 b=2)", "failed"),
    }
    pages = {
        f"{index:02}.md": f"# {heading}\n```python\n{code}\n```\n"
        for index, (heading, (code, _)) in enumerate(sections.items())
    }
    found = json.loads(audited(project, tmp_path, pages, capsys, "--run", "--json")[1])
    assert [one["state"] for one in found["examples"]] == [state for _, state in sections.values()]
    assert [one["file"] for one in found["findings"]] == ["10.md", "11.md"]


def test_a_failure_is_an_error_only_if_python_itself_refuses_the_code(project, tmp_path, capsys):
    levels = {
        "import kettle\ngetattr(kettle.settings, str(1))": "warning",
        "len(1)": "warning",
        "class Urn(litres=None): ...": "warning",
        "from kettle import MyPot\nclass MyPot: ...": "warning",
        ">>>  len('tea')": None,
        "from kettle.tools import sudo": "warning",
        "from kettle.tools import wisk": "error",
        "from kettle.tools import whisk\nwhisk()": "warning",
        "from kettle.hobs import light": "warning",
        "import kettle\nkettle.descale(...)": None,
        "def handle(boil): ...": None,
        "boil.app": None,
        "'tea'.steep()": "error",
        "import kettle\nkettle.descale(1)": "error",
    }
    pages = {f"{index}.md": f"```python\n{code}\n```\n" for index, code in enumerate(levels)}
    found = json.loads(audited(project, tmp_path, pages, capsys, "--run", "--json")[1])["findings"]
    by_page = {one["file"]: one["level"] for one in found}
    assert [by_page.get(page) for page in pages] == list(levels.values())


def test_the_syntax_of_a_newer_python_is_no_finding(project, tmp_path, capsys):
    codes = ["class Pot[T]: ...", "type Cups = int", 'label = t"{1}"', 'label = f"{len("tea")}"']
    pages = {"a.md": "".join(f"```python\nimport kettle\n{code}\n```\n" for code in codes)}
    assert json.loads(audited(project, tmp_path, pages, capsys, "--run", "--json")[1])["findings"] == []


def test_a_class_of_an_earlier_block_may_have_other_fields(tmp_path, capsys):
    codes = ["import toolz\nclass Mine(toolz.curry): ...", "print(Mine.extra)", "Mine.bnd()"]
    (tmp_path / "a.md").write_text("".join(f"```python\n{code}\n```\n" for code in codes))
    assert dispatch(["docs", "audit", str(tmp_path), "--package", "toolz==1.0.0", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [one["symbol"] for one in found["findings"]] == ["toolz.curry.bnd"]
    assert [one["names"] for one in found["not_checked"]] == [["extra"]]


def test_hidden_set_up_runs_and_does_not_stop_the_audit_if_it_is_broken(project, tmp_path, capsys):
    pages = {
        "conf.py": "doctest_global_setup = 'import kettle'",
        "a.rst": ".. testsetup::\n\n   cups = 1\n\n>>> kettle.boil(cups)\n",
        "b.rst": ".. testsetup::\n\n   cups = (\n\n>>> print(cups)\n",
    }
    found = json.loads(audited(project, tmp_path, pages, capsys, "--run", "--json")[1])
    assert [one["state"] for one in found["examples"]] == ["ran", "fragment"]


def test_a_missing_import_gets_the_meaning_with_which_the_example_runs(project, tmp_path, capsys):
    codes = {"a": "from datetime import datetime", "b": "datetime.datetime.now()", "c": "datetime.now()"}
    codes["d"] = "kettle.wiring.solder()"
    pages = {f"{name}.md": f"```python\n{code}\n```\n" for name, code in codes.items()}
    found = json.loads(audited(project, tmp_path, pages, capsys, "--run", "--json")[1])
    assert [one["symbol"] for one in found["findings"]] == [
        "Add `import datetime`.",
        "Add `from datetime import datetime`.",
        "Add `import kettle`. Add `import kettle.wiring`.",
    ]


def test_a_name_that_a_modules_getattr_serves_is_not_missing(tmp_path, capsys):
    (tmp_path / "a.rst").write_text(
        ".. autoclass:: click.BaseCommand\n\n.. autoclass:: click.Nothing\n\n::\n\n   click.BaseCommand\n"
    )
    assert dispatch(["docs", "audit", str(tmp_path), "--package", "click==8.2.1"]) == 0
    said = capsys.readouterr()
    assert "click.Nothing" in said.err
    assert "BaseCommand" not in said.err + said.out.partition("deprecated")[0]
