"""The corpus holds what the site shows, in docs tools of any syntax."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from contexts.corpus.examples.blocks import code_blocks, python_examples
from contexts.corpus.markup.html import read_html
from contexts.corpus.pages import Corpus, Page
from contexts.corpus.selection import require_faithful, selected
from contexts.corpus.sites.embeds import embeds
from contexts.corpus.snapshot import write_snapshot
from contexts.errors import ContextError
from contexts.page_index import short_index
from tests.contexts.corpus.test_folder import write
from tests.fakes.docs_site import load

EXAMPLE = "import kiln\n# ANCHOR: heat\nkiln.ramp(80)\n# ANCHOR_END: heat\n"
PROJECT = {"package.json": "{}", "examples/ramp.py": EXAMPLE}


def read(root, page, name="a.mdx"):
    write(root, {**PROJECT, f"docs/{name}": page})
    return load(root / "docs").pages[0]


@pytest.mark.parametrize(
    ("page", "is_whole"),
    [
        ("import slow from '../examples/ramp.py?raw';\n\n<Code\n  code={slow}\n  title='b.py'\n/>", True),
        (
            "import slow from '!!raw-loader!@site/examples/ramp.py';\n\n<CodeBlock>\n{slow}\n</CodeBlock>",
            True,
        ),
        ("<CodeBlock>{require('!!raw-loader!../examples/ramp.py').default}</CodeBlock>", True),
        ('<code src="../examples/ramp.py"></code>', True),
        ('{{< readfile file="/examples/ramp.py" >}}', True),
        ("{% include_relative ../examples/ramp.py %}", True),
        ('{{ code_from_file("examples/ramp.py") }}', True),
        ("[ramp](../examples/ramp.py ':include :type=code')", True),
        ("@[code{3-3} python](../examples/ramp.py)", False),
        ("```python file=../examples/ramp.py#L3\n```", False),
        ("```python\n{{#include ../examples/ramp.py:heat}}\n```", False),
        ('<Snippet path="examples/ramp.py" region="heat" />', False),
    ],
)
def test_whatever_names_a_file_to_show_it_shows_it(tmp_path, page, is_whole):
    made = read(tmp_path, f"# A\n\n{page}\n\nAfter.\n")
    [block] = code_blocks(made.text)
    assert (block.code, made.gaps) == (EXAMPLE if is_whole else "kiln.ramp(80)\n", ())
    assert made.origin(block.line) == ("../examples/ramp.py", 1 if is_whole else 3)
    assert made.text.endswith("\nAfter.\n")


@pytest.mark.parametrize(
    "page",
    [
        '<Card href="../examples/ramp.py" />',
        '<Tab title="package.json">Words.</Tab>',
        '[Code]({{< relref "examples/ramp.py" >}})',
        '<img src="examples/ramp.py" />',
        'Write `<Code src="examples/ramp.py" />`.',
        '```jsx\n<Code src="examples/ramp.py" />\n```',
        '```liquid\n{% include "footer.liquid" %}\n```',
        "{% note %}\nWords.\n{% endnote %}",
    ],
)
def test_a_link_a_label_or_an_example_of_a_tag_stays_as_it_is(tmp_path, page):
    made = read(tmp_path, page)
    assert (made.text, made.gaps) == (page, ())


def test_a_tag_cannot_show_a_secret(tmp_path):
    write(tmp_path, {"secrets.json": "hunter2"})
    made = read(tmp_path, '<Code src="../secrets.json" />')
    assert "hunter2" not in made.text and "may hold secrets" in made.gaps[0]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"<>{}\"'% \n", "<Code", "/>", "{{", "%}", " src=", "a.py", "</Code>"])).map(
        "".join
    )
)
def test_a_tag_is_found_whole_after_any_text_that_opens_none(text):
    tag = '<Show src="b.py" />'
    page = re.sub("[<{]", "", text) + tag + "\n" + text
    assert (page[(first := embeds(page)[0]).start : first.end], first.file) == (tag, "b.py")


COMPONENT = "# Ramp\n\nIt heats.\n\n- `rate` <Property {...properties.rate} />\n\nThen wait.\n"


def test_docs_that_mostly_need_a_build_are_counted_and_refused_unless_saved(tmp_path):
    write(tmp_path, {"astro.config.mjs": "", **PROJECT, **{f"docs/{n}.mdx": COMPONENT for n in "abcde"}})
    corpus = load(tmp_path / "docs")
    assert corpus.warnings[0].startswith("the docs lack parts that cannot be expanded: 5, on 5 of 5 pages")
    with pytest.raises(ContextError, match="npx astro build"):
        require_faithful(corpus)
    write_snapshot(corpus, tmp_path / "saved")
    require_faithful(saved := load(tmp_path / "saved"))
    assert "5, on 5 of 5 pages" in saved.warnings[0]


def test_a_built_site_fills_the_gaps_and_other_lines_keep_their_source(tmp_path):
    html = "<h1>Ramp</h1><p>It heats.</p><ul><li><code>rate</code>: number</li></ul><p>Then rest.</p>"
    write(tmp_path, {"dist/index.html": "<p>Home</p>", "dist/docs/api/ramp/index.html": html})
    made = read(tmp_path, COMPONENT, "api/(heat)/ramp.mdx")
    lines = made.text.split("\n")
    assert (made.path, made.gaps, "Property" in made.text) == ("api/ramp.md", (), False)
    assert lines.index("It heats.") < lines.index("- `rate`: number") < lines.index("Then wait.")
    assert made.origin(lines.index("Then wait.") + 1) == ("api/(heat)/ramp.mdx", 7)


@pytest.mark.parametrize(
    "files",
    [
        {"docs/next.md": "---\ntitle: Next\ndraft: true\n---\nSoon."},
        {"docs/next.md": "+++\ndraft = true\n+++\nSoon."},
        {"docs/next.md": "---\npublished: false\n---\nSoon."},
        {"docs/_next.md": "Soon.", "astro.config.mjs": ""},
        {"docusaurus.config.js": "export default {presets: [{docs: {exclude: ['next.md']}}]}"},
        {"docs/.vuepress/config.ts": "export default {pagePatterns: ['**/*.md', '!next.md']}"},
        {"rspress.config.ts": "export default {route: {exclude: ['next.md']}, vite: {exclude: ['a.md']}}"},
        {"_config.yml": "exclude: [docs/next.md]"},
        {"docs/_quarto.yml": "project:\n  render: ['*.md', '!next.md']"},
        {"docs/_quarto.yml": "project:\n  render: ['a.md', 'guide/']"},
        {"docs/conf.py": "import myst_parser\nexclude_patterns = ['next.md']", "docs/side.html": "<p>Hi</p>"},
        {"docs/_toc.yml": "", "docs/_config.yml": "exclude_patterns: [next.md]"},
        {"book.toml": "", "docs/SUMMARY.md": "- [A](a.md)"},
        {"mkdocs.yml": "plugins:\n- exclude:\n    glob: [next.md]"},
        {"docs/conf.py": "import myst_parser\nexclude_patterns = []\nexclude_patterns += ['next.md']"},
    ],
)
def test_what_the_site_does_not_publish_is_left_out(tmp_path, files):
    own = {} if "docs/_next.md" in files else {"docs/next.md": "Soon."}
    write(tmp_path, {**PROJECT, "docs/a.md": "# A\n\ndraft: true\n", **own, **files})
    assert [page.path for page in load(tmp_path / "docs").pages] == ["a.md"]


@pytest.mark.parametrize(("content", "is_shown"), [("both", True), ("class", False)])
def test_a_class_has_the_docstring_of_its_init_if_the_site_says_so(tmp_path, content, is_shown):
    source = 'class Oven:\n    def __init__(self):\n        """Starts cold."""'
    files = {"docs/conf.py": f"autoclass_content = '{content}'", "docs/a.rst": ".. autoclass:: kiln.Oven"}
    write(tmp_path, {"pyproject.toml": "", "kiln.py": source, **files})
    assert ("Starts cold." in load(tmp_path / "docs").pages[0].text) == is_shown


def test_a_built_page_and_its_markdown_copy_are_one_page(tmp_path):
    write(tmp_path, {"a.html": "<h1>A</h1>", "a.llms.md": "# A"})
    assert [page.source for page in load(tmp_path).pages] == ["a.llms.md"]


def test_another_name_for_a_function_has_its_docstring(tmp_path):
    source = (
        'def heat(oven):\n    """Heats."""\nwarm = heat\nclass Oven:\n    ramp = warm\n    a = b\n    b = a'
    )
    page = ".. autoclass:: kiln.Oven\n   :members:"
    write(tmp_path, {"pyproject.toml": "", "kiln.py": source, "docs/a.rst": page})
    assert re.search(r"(?s)Oven\.ramp.*Heats\.", load(tmp_path / "docs").pages[0].text)


def corpus_of(paths, **more):
    pages = [Page(path=path, title=path, text="```\ncode\n```", source=path) for path in paths]
    return Corpus(title="Kiln", source="docs", pages=pages, **more)


@pytest.mark.parametrize(
    ("paths", "include", "default", "kept"),
    [
        ("de/a de/b en/a en/b logo", [], [], "en/a en/b logo"),
        ("de/a de/b en/a en/b", ["de/"], [], "de/a de/b"),
        ("de/a de/b en/a en/b", [], ["de"], "de/a de/b"),
        ("a b c d e zh-CN/a", [], [], "a b c d e"),
        ("a b zh/a zh/b zh/c zh/d zh/e", [], [], "a b"),
        ("a a.fr b b.fr", [], [], "a b"),
        ("v2/a v2/b v10/a v10/b", [], [], "v10/a v10/b"),
        ("docs/a docs/b old/version-1.0/a old/version-1.0/b", [], [], "docs/a docs/b"),
        ("docs/a docs/b blog version-2/a version-2/b", [], ["version-2"], "blog version-2/a version-2/b"),
        ("js/a js/b ts/a ts/b it/setup news/1.0/index news/1.1/index", [], [], None),
    ],
)
def test_one_language_and_one_version_are_kept(paths, include, default, kept):
    corpus = selected(corpus_of([f"{path}.md" for path in paths.split()], editions=default), include, [])
    assert " ".join(page.path[:-3] for page in corpus.pages) == (kept or paths)


def test_a_page_that_cannot_be_read_is_counted(tmp_path):
    write(tmp_path, {"docs/a.md": "# A", "docs/empty.md": ""})
    (tmp_path / "docs/b.md").write_text("# B", "utf-16")
    assert load(tmp_path / "docs").warnings == (
        "the docs lack pages that cannot be read: 1, such as b.md (not UTF-8 text)",
    )


@pytest.mark.parametrize(
    "token",
    [
        '<span class="twoslash-hover"><span class="twoslash-popup-container">a type</span>oven</span>',
        '<div class="v-popper"><span>oven</span><div><code>a type</code></div></div>',
        '<span aria-hidden="true">1</span>oven<span role="tooltip">a type</span>',
    ],
)
def test_code_from_a_built_page_is_the_code_alone(token):
    page = read_html(
        f'<pre><code class="language-ts"><span class="line">const {token} = 6;</span></code></pre>'
    )
    assert page.text == "```ts\nconst oven = 6;\n```\n"


def test_a_literal_block_in_a_list_item_ends_before_the_items_prose(tmp_path):
    page = read(tmp_path, "- Heat it::\n\n    kiln.ramp(80)\n\n  Then wait.\n", "a.rst")
    assert [one.code for one in python_examples(page.text)] == ["kiln.ramp(80)\n"]
    assert "Then wait." in page.text


@pytest.mark.parametrize(
    ("shown", "code"),
    [
        ('%time a()\nsql = """\n%s and\n!x\n"""', '\nsql = """\n%s and\n!x\n"""'),
        (">>> ramp({\n  'a': 1,\n})\n80", "ramp({\n  'a': 1,\n})\n"),
        (">>> for a in b:\n    c(a)\n    d(a)\n1", "for a in b:\n    c(a)\n    d(a)\n"),
    ],
)
def test_only_magics_and_output_are_blanked(shown, code):
    assert python_examples(f"```python\n{shown}\n```")[0].code == code + "\n"


@pytest.mark.parametrize(
    "files",
    [
        {
            "docs/conf.py": "autodoc_default_options = {'inherited-members': True}",
            "docs/a.rst": ".. autoclass:: kiln.Oven",
        },
        {
            "mkdocs.yml": "plugins:\n- mkdocstrings:\n    options: {inherited_members: true}",
            "docs/a.md": "::: kiln.Oven",
        },
    ],
)
def test_the_sites_defaults_apply_to_api_directives(tmp_path, files):
    source = 'class Base:\n    def ramp(self):\n        """Heats."""\nclass Oven(Base): ...'
    write(tmp_path, {"pyproject.toml": "", "kiln.py": source, **files})
    assert "Oven.ramp" in load(tmp_path / "docs").pages[0].text


def test_damaged_text_and_a_property_that_is_not_filled_in_are_gaps(tmp_path):
    write(tmp_path, {"docs/b.mdx": "Hello, {props.name}."})
    (tmp_path / "docs/a.md").write_text("# A\n\n80 °C", "latin-1")
    assert [page.gaps[0][:7] for page in load(tmp_path / "docs").pages] == ["a.md:3:", "b.mdx:1"]


def test_a_skills_index_is_short_starts_with_guides_and_leads_to_every_page():
    paths = [
        "blog/news.md",
        *(f"api/n{n}.md" for n in range(700)),
        *(f"guide/my (page) {n}.md" for n in range(400)),
    ]
    corpus = corpus_of(paths)
    index, further = short_index("Kiln", "", corpus, "references/", describe=True)

    def links(text, folder=""):
        return [folder + (a or b) for a, b in re.findall(r"\]\((?:<(.+)>|([^()\s]+))\)", text)]

    assert len(index) < 13_000 and index.count("\n") < 500
    assert links(index)[0] == "references/guide/my (page) 0.md" and "api/n" not in index
    reached = links(index) + [link for text in further.values() for link in links(text, "references/")]
    assert sorted(reached) == sorted([*further, *(f"references/{path}" for path in paths)])
