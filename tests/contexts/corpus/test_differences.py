"""Where the corpus may differ from the site, with or without a build, that is said."""

import json
import os
import time

import pytest

from contexts.corpus.examples.blocks import code_blocks
from contexts.corpus.selection import require_faithful, selected
from contexts.corpus.snapshot import write_snapshot
from tests.contexts.corpus.test_folder import write
from tests.fakes.docs_site import load

GUIDE = "# Guide\n\nFill the kiln and shut its door.\n\n```python\nkiln.ramp(80)\n```\n"
BUILT = "<h1>Guide</h1><p>Fill the kiln and shut its door.</p><pre>kiln.ramp(80)</pre>"
VITEPRESS, DOCUSAURUS = "docs/.vitepress/config.ts", "docusaurus.config.js"


def read(root, files):
    write(root, {"pyproject.toml": "", "docs/guide.md": GUIDE, **files})
    return load(root / "docs")


def named(corpus):
    return [one.source for one in corpus.differences]


def scripts(**commands):
    return json.dumps({"scripts": commands})


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"mkdocs.yml": "plugins: [search, mike]\nmarkdown_extensions: [admonition, pymdownx.superfences]"},
        {"docs/conf.py": "extensions = ['sphinx.ext.autodoc', 'myst_parser', 'sphinx_rtd_theme']"},
        {VITEPRESS: "export default {vite: {plugins: [llmstxt()]}, config: m => m.use(footnote)}"},
        {VITEPRESS: "", "package.json": scripts(docs="rm -rf out && vitepress build docs", make="node a.js")},
        {DOCUSAURUS: "export default {presets: [['classic', {}]], plugins: [\n// none yet\n]}"},
        {DOCUSAURUS: "", "src/pages/index.tsx": "<h1>Kiln</h1>", "versioned_docs/version-1/a.md": GUIDE},
        {"docs/_quarto.yml": "", "docs/a.qmd": "::: callout-note\n[1](one) [2](/docs/guide#top)\n:::"},
        {
            VITEPRESS: "",
            "docs/a.md": "<Tab>\n\n```js\n{{ a }}\n```\n\n</Tab>\n\n::: tip\nHot\n:::",
        },
    ],
)
def test_a_plain_site_has_no_warning(tmp_path, files):
    assert read(tmp_path, files).warnings == ()


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"mkdocs.yml": "plugins: {search: {}, macros: {}}"}, "macros"),
        ({"mkdocs.yml": "plugins:\n- mkdocstrings: {options: {extensions: [griffe_doc]}}"}, "griffe_doc"),
        ({"mkdocs.yml": "hooks: [docs/make.py]"}, "docs/make.py"),
        ({"mkdocs.yml": "markdown_extensions: [toc, mkdocs-click]"}, "mkdocs-click"),
        ({"mkdocs.yml": "INHERIT: base.yml", "base.yml": "plugins: [gen-files]"}, "gen-files"),
        ({"mkdocs.yml": "nav: [guide.md, API: reference/]"}, "reference"),
        ({"docs/conf.py": "import myst_parser\nextensions += ['autoapi.extension']"}, "autoapi.extension"),
        ({"docs/conf.py": "def setup(app):\n  app.connect('source-read', f)"}, "source-read in conf.py"),
        (
            {"docs/conf.py": "", "docs/index.rst": "Hi\n\n.. toctree::\n\n   self\n   api/modules\n"},
            "api/modules",
        ),
        ({"docs/conf.py": "", "docs/a.rst": ".. ipython:: python\n\n   1 + 1\n"}, "a.rst"),
        ({"docs/_toc.yml": "", "docs/_config.yml": "sphinx: {extra_extensions: [autodoc2]}"}, "autodoc2"),
        ({"docs/_quarto.yml": "quartodoc: {package: kiln}"}, "quartodoc"),
        ({"docs/_quarto.yml": "", "docs/a.qmd": "```{python}\n1 + 1\n```"}, "a.qmd"),
        ({"docs/_quarto.yml": "", "docs/a.qmd": "[1](api/X.qmd) [2](../B.html#b) [3](/api/c/)"}, "api/X.qmd"),
        ({"docs/a.md": "```sh npm2yarn\nnpm install kiln\n```"}, "a.md"),
        ({VITEPRESS: "export default {markdown: {config: (md) => md.use(showSql)}}"}, "showSql"),
        ({VITEPRESS: "import b from './b'", "docs/.vitepress/b.ts": "a = {plugins: [sql()]}"}, "sql"),
        ({VITEPRESS: "", "package.json": scripts(docs="vitepress build", predocs="node api.js")}, "api.js"),
        ({VITEPRESS: "", "package.json": scripts(a="typedoc", b="npm run a && vitepress build")}, "typedoc"),
        ({DOCUSAURUS: "a = {docs: {remarkPlugins: [[require('demos'), {}]]}}"}, "demos"),
        ({DOCUSAURUS: "", "src/pages/index.tsx": "<CodeBlock>a()</CodeBlock>"}, "../src/pages/index.tsx"),
        (
            {DOCUSAURUS: "", "versions.json": '["2"]', "versioned_docs/version-2/a.md": GUIDE},
            "../versioned_docs/version-2/a.md",
        ),
        ({"docs/package.json": scripts(build="new-tool make")}, "new-tool make"),
        ({"docs/source/conf.py": ""}, "source/conf.py"),
    ],
)
def test_what_may_add_content_is_named_with_how_to_build(tmp_path, files, name):
    [warning] = read(tmp_path, files).shortfalls
    assert name in warning and "Build the site" in warning


@pytest.mark.parametrize(
    "page",
    [
        "<kiln-demo></kiln-demo>",
        '<Demo title="Heat" id="heat" />',
        "<Sandbox files={heat}>\nTry it.\n</Sandbox>",
        "<Table rows={[{a: {b: {c: {d: 1}}}}]} />",
        "{% include-markdown\n  'a.md'\n%}",
        "```python\n{!> heat.py [ln:1-3] !}\n```",
        "Install version {{ version }} first.",
        ":::demo\nheat/basic\n:::",
    ],
)
def test_markup_that_is_not_understood_is_a_gap(tmp_path, page):
    assert len(read(tmp_path, {VITEPRESS: "", "docs/a.md": page}).by_path["a.md"].gaps) == 1


@pytest.mark.parametrize(
    "files",
    [
        {"kiln/__init__.py": "from kiln.fast import heat", "kiln/fast.pyi": "def heat() -> None: ..."},
        {"kiln.py": "def heat(): ...\nheat.__doc__ = make()"},
        {"kiln.py": "def doc(f):\n    f.__doc__ = make()\n    return f\n@doc\ndef heat(): ..."},
    ],
)
def test_a_docstring_that_only_an_import_gives_is_a_gap(tmp_path, files):
    [gap] = read(tmp_path, {"docs/a.md": "::: kiln.heat", **files}).by_path["a.md"].gaps
    assert 'docstrings of "kiln.heat" are compiled or made at run time' in gap


@pytest.mark.parametrize(
    "files",
    [
        {"docs/a.md": ":::kiln.Oven"},
        {"docs/a.md": "::: shop\n    options:\n      members: [Oven]", "shop.py": "from kiln import Oven"},
        {"docs/a.rst": ".. autoclass:: kiln.Oven\n   :members:\n   :special-members:"},
        {"docs/a.rst": ".. automodule:: kiln"},
        {"docs/a.rst": "Kiln\n\n.. raw:: html\n\n   <pre><b>len</b>(oven)</pre>\n"},
        {"docs/a.rst": ".. currentmodule:: kiln\n.. autoclass:: Oven\n\n   .. automethod:: __len__"},
        {
            "docs/a.rst": ".. autodata:: shop.oven",
            "shop.py": 'class _Oven:\n    """>>> len(oven)"""\noven = _Oven()',
        },
        {"docs/conf.py": "import myst_parser", "docs/a.md": ":::{literalinclude} ../use.py\n:::"},
        {"docs/a.md": "!!! note\n\n    Prose.\n\n- Item\n\n    Prose.\n\nSo:\n\n    len(oven)\n"},
    ],
)
def test_the_code_that_a_site_shows_is_a_code_block(tmp_path, files):
    source = (
        '""".. literalinclude:: /use.py"""\nclass Oven:\n    def __len__(self):\n        """>>> len(oven)"""'
    )
    page = read(tmp_path, {"kiln.py": source, "use.py": "len(oven)", **files}).by_path["a.md"]
    blocks = [one.code for one in code_blocks(page.text) if one.language != "python-signature"]
    assert [code.removeprefix(">>> ") for code in blocks] == ["len(oven)\n"]


def test_a_setting_that_is_commented_out_publishes_no_page(tmp_path):
    files = {"docs/conf.py": "# source_suffix = ['.rst', '.md']", "docs/index.rst": "Kiln\n====\n\nFire it."}
    assert [page.source for page in read(tmp_path, files).pages] == ["index.rst"]


def test_an_indented_block_keeps_its_source_line(tmp_path):
    page = read(tmp_path, {"docs/a.md": "So:\n\n    a()\n    b()\n\nThen.\n"}).by_path["a.md"]
    assert page.origin(code_blocks(page.text)[0].line) == ("a.md", 3)


@pytest.mark.parametrize("directive", [".. disqus::", ".. feedback::", ".. fold:: {0}\n\n   Words."])
def test_a_harmless_directive_on_every_page_does_not_stop_a_run(tmp_path, directive):
    pages = {f"docs/{name}.rst": f"Words.\n\n{directive.format(name)}\n" for name in "abcdef"}
    require_faithful(corpus := read(tmp_path, {"docs/conf.py": "", **pages}))
    assert bool(corpus.shortfalls) == ("disqus" not in directive)


def test_a_build_that_adds_nothing_clears_the_plug_ins(tmp_path):
    renamed = {"site/first-steps/index.html": BUILT, "site/404.html": "<pre>lost()</pre>"}
    assert read(tmp_path, {"mkdocs.yml": "plugins: [macros]", **renamed}).warnings == ()


def test_html_of_something_else_is_not_the_built_site(tmp_path):
    files = {"mkdocs.yml": "plugins: [macros]", "dist/index.html": "<pre>demo()</pre>"}
    assert named(read(tmp_path, files)) == ["macros"]


def test_what_differs_from_the_build_is_named_and_neither_added_nor_dropped(tmp_path):
    built = {"site/guide.html": f"{BUILT}<pre>old()</pre>", "site/gone.html": "<pre>a()</pre><pre>b()</pre>"}
    corpus = read(tmp_path, {"docs/new.md": "# New", **built})
    assert {page.path: page.text for page in corpus.pages} == {"guide.md": GUIDE, "new.md": "# New"}
    [warning] = corpus.shortfalls
    assert "code blocks only on the built site: 3 (../site/gone.html, guide.md)" in warning
    assert "pages that the built site lacks: 1 (new.md)" in warning
    assert named(selected(corpus, [], ["new.md", "gone.html"])) == ["guide.md"]
    write_snapshot(corpus, tmp_path / "saved")
    assert load(tmp_path / "saved").shortfalls[0] in warning


@pytest.mark.parametrize(("age", "is_filled"), [(0, True), (60, False)])
def test_an_old_build_brings_no_text_back(tmp_path, age, is_filled):
    deleted = "<p>Open it while hot.</p>" * bool(age)
    html = f"{BUILT}<p>Wait for two hours.</p><pre>shown()</pre>{deleted}"
    write(tmp_path, {"site/guide.html": html})
    os.utime(tmp_path / "site/guide.html", (time.time() - age,) * 2)
    [page] = read(tmp_path, {"docs/guide.md": f"{GUIDE}\nWait for ten hours.\n\n<Demo />\n"}).pages
    assert "ten hours" in page.text and "two hours" not in page.text and "while hot" not in page.text
    assert ("shown()" in page.text, not page.gaps) == (is_filled, is_filled)


def test_a_build_does_not_bring_back_an_included_file_that_was_deleted(tmp_path):
    files = {"docs/guide.md": f'{GUIDE}\n--8<-- "old.py"\n', "site/guide.html": f"{BUILT}<pre>old()</pre>"}
    [page] = read(tmp_path, files).pages
    assert "old()" not in page.text and "no such file" in page.gaps[0]


def test_mkdocs_does_not_publish_a_readme_beside_an_index(tmp_path):
    pages = {f"docs/{name}.md": "# A" for name in ("index", "README", "more/README")}
    corpus = read(tmp_path, {"mkdocs.yml": "site_name: Kiln", **pages})
    assert sorted(corpus.by_path) == ["guide.md", "index.md", "more/README.md"]


def test_a_runs_report_says_where_the_site_may_differ(project):
    project.write("mkdocs.yml", "plugins: [gen-files]")
    project.study("pass", contexts=["llms-full"])
    project.run()
    assert "may add content: gen-files" in (project.path / "runs/r/report.html").read_text()
