import gzip

import pytest

from contexts.corpus.links import page_for
from contexts.errors import ContextError, Unreachable
from tests.fakes.docs_site import docs_site, load


def index(*urls):
    return "# Lib\n" + "".join(f"- [Page]({url})\n" for url in urls)


def to(url):
    return 308, {"Location": url}


def test_a_moved_index_is_followed_unless_it_became_a_landing_page():
    routes = {"/": "<html><p>Hello</p></html>", "/v2/llms.txt": index("a.md"), "/v2/a.md": "# A\r\n"}
    with docs_site(routes) as new, docs_site({"/a": to(f"{new}/"), "/b": to(f"{new}/v2/llms.txt")}) as old:
        with pytest.raises(ContextError, match=f"leads to {new}/, which is an HTML page"):
            load(f"{old}/a")
        assert [(p.url, p.text) for p in load(f"{old}/b").pages] == [(f"{new}/v2/a.md", "# A\n")]


def test_what_is_no_docs_page_is_listed_and_never_served(tmp_path):
    (tmp_path / "mine.md").write_text("private")
    bad = ["/dead", "/soft", "/old", "/blob", "/x.png", (tmp_path / "mine.md").as_uri(), "/llms-full.txt"]
    routes = {
        "/llms.txt": index("/a", "/a.md", "/busy", *bad),
        "/a": "# A",
        "/a.md": "# A",
        "/busy": [(429, {"Retry-After": "0"}), "# B"],
        "/soft": "<html><h1>Page not found</h1></html>",
        "/old": to("/"),
        "/": "# Welcome",
        "/blob": b"\0\1",
        "/llms-full.txt": "# A\n# B",
    }
    with docs_site(routes) as site:
        corpus = load(f"{site}/llms.txt")
    assert [page.text for page in corpus.pages] == ["# A", "# B"]
    assert {skip.source.removeprefix(site) for skip in corpus.skipped} == set(bad)
    assert page_for(corpus, f"{site}/a/#top").text == "# A"


def test_sitemaps_may_be_nested_packed_and_circular():
    routes = {
        "/sitemap.xml": "<sitemapindex><loc>/s.xml.gz</loc><loc>/sitemap.xml</loc></sitemapindex>",
        "/s.xml.gz": gzip.compress(b"<?xml version='1.0'?><urlset><url><loc>/a</loc></url></urlset>"),
        "/a": "# A",
    }
    with docs_site(routes) as site:
        assert [page.path for page in load(f"{site}/sitemap.xml").pages] == ["a.md"]


def test_too_deep_and_too_many_are_refused():
    routes = {f"/{n}/llms.txt": index(f"/{n + 1}/llms.txt") for n in range(9)}
    with docs_site({**routes, "/llms.txt": index(*(f"/p{n}" for n in range(10_001)))}) as site:
        with pytest.raises(ContextError, match="limit of 3"):
            load(f"{site}/0/llms.txt")
        with pytest.raises(ContextError, match="limit of 10,000 pages"):
            load(f"{site}/llms.txt")


def test_a_missing_index_is_unreachable():
    with docs_site({}) as site, pytest.raises(Unreachable, match="HTTP 404"):
        load(f"{site}/llms.txt")


def test_a_local_index_reads_only_its_own_project(tmp_path):
    (docs := tmp_path / "docs").mkdir()
    (tmp_path / "mine.md").write_text("private")
    (docs / "a.md").write_text("# A")
    (docs / "llms.txt").write_text(index("/lib/a/", "../mine.md"))
    corpus = load(docs / "llms.txt")
    assert [page.source for page in corpus.pages] == ["a.md"]
    assert [skip.reason for skip in corpus.skipped] == ["outside the project"]


def test_an_index_without_links_is_itself_the_docs(tmp_path):
    (tmp_path / "llms.txt").write_text("# Lib\nCall run().\n")
    assert [page.text for page in load(tmp_path / "llms.txt").pages] == ["# Lib\nCall run().\n"]
