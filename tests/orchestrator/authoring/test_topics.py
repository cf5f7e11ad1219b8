from contexts.corpus.changelog import releases
from contexts.corpus.pages import Corpus, Page
from orchestrator.authoring.topics import as_markdown, file_topics, library_topics, recent_releases
from orchestrator.ecosystems.api import Symbol

CHANGES = (
    "# Changes\n\n## Unreleased\n\nSoon.\n\n## [1.10.0] - 2026-01-02\n\nAdded `hold`.\n\n## v1.9\n\nOld.\n"
)


def corpus(**texts):
    pages = (Page(path=f"{name}.md", title=name, text=text, source=name) for name, text in texts.items())
    return Corpus(title="kiln", source="docs", pages=tuple(pages))


def test_releases_are_found_in_markdown_and_restructured_text():
    text = (
        "Changes\n=======\n\nVersion 2.1.0\n-------------\n\n- A.\n\n```\n# 3.0\n```\n\n### 2.0 (May)\n\nB.\n"
    )
    assert [(one.version, one.notes[-3:]) for one in releases(text)] == [("2.1.0", "```"), ("2.0", "B.")]


def test_only_the_releases_between_the_two_versions_count():
    def versions(since, now):
        return [one.version for one in recent_releases(corpus(changelog=CHANGES), [], since, now)]

    assert versions("1.9.0", "1.10.0") == ["1.10.0"]
    assert versions(None, "1.9.3") == ["1.9"]
    assert versions("1.9", None) == ["", "1.10.0"]


def test_what_is_new_comes_before_the_guides_and_what_no_page_mentions_is_named():
    old = [Symbol("kiln.fire", "function", "(peak)")]
    added = [
        ("kiln.Log", "class"),
        ("kiln.Log.read", "method"),
        ("kiln.hold", "function"),
        ("kiln.x", "value"),
    ]
    new = [Symbol("kiln.fire", "function", "(peak, *, slow=False)"), *(Symbol(*one, "()") for one in added)]
    docs = corpus(start="```py\nfire(1, slow=True)\n```", more="hold and Log", changelog=CHANGES + "x")
    topics, undocumented = library_topics(docs, old, new, recent_releases(docs, [], "1.9", "1.10"))
    assert [(topic.id, topic.pages) for topic in topics] == [
        ("new-kiln-hold", ("more.md",)),
        ("new-kiln-log", ("more.md",)),
        ("new-slow-parameter", ("start.md",)),
        ("release-1-10-0", ()),
        ("guide-start", ("start.md",)),
    ]
    assert (topics[2].symbols, undocumented) == (("kiln.fire(slow=)",), ["kiln.x"])


def test_a_users_file_is_quoted_and_adds_no_topic_of_its_own(tmp_path):
    (tmp_path / "issue 7.md").write_bytes(b"\xef\xbb\xbf## Crash\r\nIt broke.")
    text = as_markdown("", file_topics([tmp_path / "issue 7.md"]))
    assert text.endswith("## from-1-issue-7\n\nWhat issue 7.md is about.\n\n> ## Crash\n> It broke.\n")


def test_a_new_submodule_is_one_topic_and_so_is_a_member_that_many_classes_gained():
    old = [Symbol(f"kiln.{name}", "class", "()") for name in "AB"]
    new = [*old, *(Symbol(f"kiln.tools.f{n}", "function", "()") for n in range(9))]
    new += [Symbol(f"kiln.{name}.extra", "method", "()") for name in "AB"]
    topics, _ = library_topics(corpus(api="f0 extra"), old, new, [])
    assert [len(topic.symbols) for topic in topics] == [9, 2]
