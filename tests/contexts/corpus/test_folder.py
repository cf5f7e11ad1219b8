import json
import re
from pathlib import Path

import pytest

from contexts.corpus.examples.blocks import python_examples
from contexts.errors import ContextError
from contexts.library import Library
from tests.fakes.docs_site import load

MODULE = 'raise SystemExit\ndef run(x, *, y=1):\n    """Runs.\n\n    >>> run(1)\n    """\n'


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


@pytest.mark.parametrize(
    ("name", "text", "code", "origin"),
    [
        ("a.md", '```python\n--8<-- "x.py:2:2"\n```', "two()", ("../x.py", 2)),
        ("a.md", "```{literalinclude} ../x.py\n:lines: 2\n```", "two()", ("../x.py", 2)),
        ("a.rst", ".. literalinclude:: ../x.py\n   :start-after: one", "two()", ("../x.py", 2)),
        ("a.rst", "Title\n=====\n\nSo::\n\n    go()\n", "go()", ("a.rst", 6)),
        ("a.rst", ".. autofunction:: lib.run", "run(1)", ("../lib.py", 5)),
        (
            "a.mdx",
            "import X from '!!raw-loader!../x.py';\n\n<CodeBlock>{X}</CodeBlock>",
            "one()\ntwo()",
            ("../x.py", 1),
        ),
        ("a.md", "# ::: lib", "run(1)", ("../lib.py", 5)),
        ("a.md", "::: lib.run", "run(1)", ("../lib.py", 5)),
        (
            "a.ipynb",
            json.dumps({"cells": [{"cell_type": "code", "source": ["go()"]}]}, indent=1),
            "go()",
            ("a.ipynb", 6),
        ),
    ],
)
def test_an_example_knows_the_line_to_edit(tmp_path, name, text, code, origin):
    write(tmp_path, {"pyproject.toml": "", "x.py": "one()\ntwo()\n", "lib.py": MODULE, f"docs/{name}": text})
    [page] = load(tmp_path / "docs").pages
    [example] = python_examples(page.text)
    assert (example.code.strip(), page.origin(example.line)) == (code, origin)


@pytest.mark.parametrize("target", ["../.env", "../../mine.txt", "../secrets.yaml", "gone.py"])
def test_an_include_that_must_not_be_read_is_named(tmp_path, target):
    write(tmp_path, dict.fromkeys(["p/.env", "mine.txt", "p/secrets.yaml", "p/pyproject.toml"], "private"))
    write(tmp_path, {"p/docs/a.md": f'--8<-- "{target}"'})
    corpus = load(tmp_path / "p/docs")
    assert "private" not in corpus.pages[0].text
    assert corpus.warnings[1].startswith(f'a.md:1: "{target}" is not included')


def test_markdown_is_kept_and_its_build_output_is_not(tmp_path):
    write(tmp_path, {"a.md": "\ufeff---\r\ntitle: T\r\n---\r\nx  \r\n", "site/index.html": "<p>x</p>"})
    assert [(p.title, p.text) for p in load(tmp_path).pages] == [("T", "---\ntitle: T\n---\nx  \n")]


def test_empty_docs_are_an_error(tmp_path):
    with pytest.raises(ContextError, match="holds no docs pages"):
        load(tmp_path)


def test_a_namespace_package_is_read_under_its_public_names_without_importing_it(tmp_path):
    write(tmp_path, {"ns/a/__init__.py": "from ._b import run", "ns/a/_b.py": MODULE})
    metadata = {"METADATA": "Name: dist\n\nRead me.\n", "RECORD": "ns/a/_b.py,,\n"}
    write(tmp_path / "dist-1.dist-info", metadata)
    readme, page = load("package:dist", Library("dist", "1", ("dist",), Path(), tmp_path)).pages
    assert readme.text.strip() == "Read me."
    assert "from ns.a import run" in page.text
    assert "def run(x, *, y=1)" in page.text


INHERITING = {
    "pyproject.toml": "",
    "lib/__init__.py": "from ._app import App",
    "lib/_app.py": (
        "from .sansio.base import Base\n"
        "class Mixin:\n    def mixed(self): ...\n"
        "class App(Mixin, Base):\n    def own(self): ...\n"
    ),
    "lib/sansio/base.py": "class Base:\n    def route(self): ...\n",
}


def methods(corpus):
    return {name for page in corpus.pages for name in re.findall(r"### `lib\.([\w.]+)`", page.text)}


def test_a_package_keeps_the_methods_of_private_modules_and_of_folders_without_an_init_file(tmp_path):
    write(tmp_path, INHERITING)
    corpus = load("package:lib", Library("lib", "1", ("lib",), Path(), tmp_path))
    assert methods(corpus) == {"App.own", "App.mixed", "sansio.base.Base.route"}


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("a.rst", ".. autoclass:: lib.App\n   :members:", "own mixed"),
        ("a.rst", ".. autoclass:: lib.App\n   :members: route", "route"),
        ("a.rst", ".. autoclass:: lib.App\n   :inherited-members:\n   :exclude-members: own", "mixed route"),
        ("a.md", "::: lib.App\n    options:\n      inherited_members: true", "own mixed route"),
    ],
)
def test_a_directive_chooses_among_inherited_members(tmp_path, name, text, shown):
    write(tmp_path, {**INHERITING, f"docs/{name}": text})
    assert methods(load(tmp_path / "docs")) == {f"App.{method}" for method in shown.split()}


@pytest.mark.parametrize("use", ["<Part />", '<Part lang="py" />', "<Part></Part>", "<Tab><Part /></Tab>"])
def test_an_mdx_import_is_included(tmp_path, use):
    page = f"import Part from '/snippets/part.mdx';\n\n{use}"
    write(tmp_path, {"package.json": "", "snippets/part.mdx": "Shared words.", "docs/a.mdx": page})
    corpus = load(tmp_path / "docs")
    assert (corpus.warnings, "Shared words." in corpus.pages[0].text) == ((), True)


def test_a_long_readme_is_cut_at_its_headings(tmp_path):
    write(tmp_path, {"dist-1.dist-info/METADATA": "Name: dist\n\n" + f"# Release\n{'x' * 20_000}\n" * 2})
    pages = load("package:dist", Library("dist", "1", ("dist",), Path(), tmp_path)).pages
    assert [page.path for page in pages] == ["README.md", "README-2.md"]
