import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contexts.corpus.examples.blocks import code_blocks, python_examples
from contexts.corpus.markup.html import read_html
from contexts.corpus.selection import selected
from contexts.corpus.sites.navigation import script_items
from contexts.errors import ContextError
from contexts.servers.website import Website
from tests.contexts.corpus.test_folder import write
from tests.fakes.docs_site import load

PAGES = {
    "pyproject.toml": '[project]\ndescription = "Boils water."',
    "docs/index.md": "# Home\n",
    "docs/conduct.md": "# Conduct\n",
    "docs/guide/zeal.md": "# Zeal\n\nThe first steps with a kettle are these. More follows.\n",
    "docs/guide/about.md": "# About\n\n## Filling\n\nFill it.\n\n## Boiling\n\nBoil it.\n",
    "docs/_draft.md": "# Draft\n",
}
SETTINGS = {
    "MkDocs": {
        "mkdocs.yml": "emoji: !!python/name:a.b\nexclude_docs: |\n  # not the guide\n  _draft.md\n"
        "nav:\n- index.md\n- Guide:\n  - Start: guide/zeal.md\n  - guide/about.md\n"
    },
    "Zensical": {
        "zensical.toml": '[project]\nexclude_docs = "_*"\n'
        'nav = ["index.md", {Guide = [{Start = "guide/zeal.md"}, "guide/about.md"]}]'
    },
    "MyST": {
        "docs/conf.py": "import os\nexclude_patterns = ['_draft.md']",
        "docs/index.md": "# Home\n\n```{toctree}\n:caption: Guide\n\nStart <guide/zeal>\nguide/*\n```\n",
    },
    "Sphinx": {
        "docs/conf.py": "root_doc = 'toc'\nexclude_patterns = ['_draft.md', 'toc.rst']",
        "docs/toc.rst": "Guide\n-----\n\n.. toctree::\n\n   Start <guide/zeal>\n   /guide/about\n",
    },
    "VitePress": {
        "docs/.vitepress/config.ts": "export default {srcExclude: ['_*.md'], themeConfig: {"
        "nav: [{text: 'Rules', link: '/conduct'}], // it's a comment\n sidebar: [{text: 'Guide', "
        "base: '/guide/', items: [{text: 'Start', link: 'zeal#top'}, {text: 'About', link: 'about'}]}]}}"
    },
    "Docusaurus": {
        "website/docusaurus.config.js": "export default {}",
        "website/sidebars.js": "export default {docs: [{type: 'category', label: 'Guide', "
        "items: [{type: 'doc', label: 'Start', id: 'guide/zeal'}, 'guide/about']}]}",
    },
}


@pytest.mark.parametrize("tool", SETTINGS)
def test_pages_follow_the_navigation(tmp_path, tool):
    write(tmp_path, PAGES | SETTINGS[tool])
    corpus = load(tmp_path / "docs")
    listed = [("Home", ""), ("Start", "Guide"), ("About", "Guide"), ("Conduct", "Optional")]
    assert [(page.title, page.section) for page in corpus.pages] == listed
    assert "_draft.md" in [skip.source for skip in corpus.skipped]


def test_the_built_index_is_one_to_ship(project):
    write(project.path / "lib", PAGES | SETTINGS["MkDocs"])
    flags = "--as", "llms-txt", "--base-url", "https://example.org/v1/", "--exclude", "conduct.md"
    project.cli("docs", "build", "lib/docs", *flags)
    assert (project.path / "llms-txt/llms.txt").read_text() == (
        "# lib\n\n> Boils water.\n\n## Docs\n\n- [Home](https://example.org/v1/index.md)\n\n## Guide\n\n"
        "- [Start](https://example.org/v1/guide/zeal.md): The first steps with a kettle are these.\n"
        "- [About](https://example.org/v1/guide/about.md): Filling, Boiling\n"
    )


def test_include_and_exclude_say_what_they_leave_out(tmp_path):
    write(tmp_path, PAGES)
    whole = load(tmp_path / "docs")
    corpus = selected(whole, ["guide/"], ["about.md", "blog/"])
    assert [page.path for page in corpus.pages] == ["guide/zeal.md"] and corpus.digest != whole.digest
    assert len(corpus.skipped) == 4 and '"blog/" matches no page' in corpus.warnings[0]
    with pytest.raises(ContextError, match="leave none"):
        selected(whole, ["blog/"], [])


def test_an_extensions_directive_is_named_and_the_build_is_offered(tmp_path):
    page = (
        "(top)=\n# A\n\nSee {class}`~lib.Kettle` and {ref}`this <top>`.\n\n````{note}\n"
        "```{code-block} python\n:linenos:\none()\n```\n````\n\n"
        "```{eval-rst}\n.. click:example::\n\n    two()\n```\n"
    )
    write(tmp_path, {"docs/conf.py": "", "docs/a.md": page})
    corpus = load(tmp_path / "docs")
    [read] = corpus.pages
    assert read.text.startswith("# A\n\nSee `Kettle` and this.\n\n**Note:**")
    examples = [(e.code, read.origin(e.line)[1]) for e in python_examples(read.text)]
    assert examples == [("one()\n", 9), ("two()\n", 16)]
    assert "sphinx-build" in corpus.warnings[0] and '"click:example"' in corpus.warnings[1]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("<!--@include: ./shared/part.md-->", "## One\nfirst\n## Two\nsecond"),
        ("<!-- @include: ./shared/part.md#two -->", "second"),
        ("<!--@include: @/shared/part.md{5,5}-->", "first"),
        ("<<< @/shared/x.js#inner{1}", "```js\nb()\n```"),
    ],
)
def test_vitepress_includes_are_read_once(tmp_path, line, text):
    part = "---\ntitle: Part\n---\n## One\nfirst\n## Two\nsecond\n"
    code = "a()\n// #region inner\n  b()\n// #endregion inner\n"
    write(tmp_path, {"a.md": line, "shared/part.md": part, "shared/x.js": code})
    corpus = load(tmp_path)
    assert corpus.by_path["a.md"].text == text
    assert ("shared/part.md" in corpus.by_path) == ("## One" not in text)


def test_a_recursive_autosummary_gives_the_whole_reference(tmp_path):
    deep = (
        'class Base:\n    def pour(self):\n        """Pours."""\n\n'
        "class Pot(Base):\n    #: In litres.\n    size = 1\n\n    def pour(self): ...\n"
    )
    page = ".. autosummary::\n   :toctree: api\n   :recursive:\n\n   lib\n"
    write(tmp_path, {"pyproject.toml": "", "lib/__init__.py": "", "lib/deep.py": deep, "docs/a.rst": page})
    [page] = load(tmp_path / "docs").pages
    assert "In litres." in page.text and "Pours." in page.text.partition("`lib.deep.Pot.pour`")[2]


@pytest.mark.parametrize(
    "html",
    [
        '<div class="tabbed-set"><div class="tabbed-labels"><label>Legacy</label><label>Current</label></div>'
        '<div class="tabbed-content"><div class="tabbed-block">{}</div><div class="tabbed-block">{}</div>',
        '<div><ul role="tablist"><li role="tab">Legacy</li><li role="tab">Current</li></ul>'
        '<div><div role="tabpanel">{}</div><div role="tabpanel" hidden>{}</div></div></div>',
        '<div class="vp-code-group"><div class="tabs"><label>Legacy</label><label>Current</label></div>'
        '<div class="blocks"><div>{}</div><div>{}</div></div></div>',
        '<div class="sd-tab-set"><label>Legacy</label><div class="sd-tab-content">{}</div>'
        '<label>Current</label><div class="sd-tab-content">{}</div></div>',
    ],
)
def test_each_tab_stands_below_its_label(html):
    text = read_html(f"<main>{html.format('<pre>old()</pre>', '<pre>new()</pre>')}</main>").text
    assert [(b.prose, b.code) for b in code_blocks(text)] == [
        ("**Legacy**", "old()\n"),
        ("**Current**", "new()\n"),
    ]


@given(st.lists(st.from_regex(r"[a-z]{1,4}[0-9]", fullmatch=True), max_size=6), st.text("[]{}'\":,/a \n"))
def test_a_sidebar_keeps_its_order_whatever_follows(names, rest):
    script = f"export default {{docs: {names}}}\n{rest}"
    assert [item.key for item in script_items(script)][: len(names)] == [(name,) for name in names]


@pytest.mark.parametrize("settings", [{}, {"conf.py": ""}])
def test_braces_in_code_spans_are_no_roles(tmp_path, settings):
    text = "The path `/items/{item_id}` takes an `int`, and `Bearer {token}` goes in `headers`.\n"
    write(tmp_path, {"a.md": text, **settings})
    assert load(tmp_path).pages[0].text == text


def test_a_directive_keeps_its_argument(tmp_path):
    page = ".. code-tab:: python Async\n\n   go()\n\n.. confval:: timeout\n\n   Default (seconds)\n"
    write(tmp_path, {"a.rst": page})
    assert load(tmp_path).pages[0].text.split("\n\n")[:4] == [
        "**Async**",
        "```python\ngo()\n```",
        "**Confval:** timeout",
        "Default (seconds)\n",
    ]


@pytest.mark.parametrize("page", ["So:\n\n{code}", "!!! note\n    ```python\n{code}    ```\n"])
def test_a_served_site_keeps_code_as_it_is(tmp_path, page):
    code = "def __init__(self, *a, **b):\n    return a < b\n"
    write(tmp_path, {"a.md": page.format(code=textwrap.indent(code, "    "))})
    served = Website(load(tmp_path), markdown=False).response("a.html").body.decode()
    assert [block.code for block in code_blocks(read_html(served).text)] == [code]
