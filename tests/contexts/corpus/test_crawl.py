import gzip
import socket
import time
from types import SimpleNamespace

import pytest

from contexts.corpus import documents, limits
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


@pytest.fixture
def refused():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{deaf.getsockname()[1]}"


def test_a_failing_server_is_asked_again_and_leaves_the_docs_incomplete(monkeypatch, refused):
    monkeypatch.setattr(documents, "time", SimpleNamespace(sleep=lambda _: None, monotonic=time.monotonic))
    routes = {"/a": [(500, {}), (503, {}), (522, {}), "# A"], "/b": (524, {})}
    with docs_site({**routes, "/llms.txt": index("/a", "/b", f"{refused}/c", "/dead")}) as site:
        corpus = load(f"{site}/llms.txt")
    assert [page.text for page in corpus.pages] == ["# A"]
    assert corpus.warnings[0].startswith("the docs lack pages that cannot be read: 2, such as http")


def test_pages_are_fetched_through_the_proxy(monkeypatch, refused):
    with docs_site({f"{refused}/llms.txt": index("a"), f"{refused}/a": "# A"}) as proxy:
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        assert [page.text for page in load(f"{refused}/llms.txt").pages] == ["# A"]


def test_a_large_file_is_skipped_unless_it_is_the_source(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    routes = {"/a": "# A", "/big": "x" * 101, "/packed": gzip.compress(b"x" * 101)}
    with docs_site({**routes, "/llms.txt": index(*routes)}) as site:
        assert [page.text for page in load(f"{site}/llms.txt").pages] == ["# A"]
        with pytest.raises(ContextError, match="Name a smaller file"):
            load(f"{site}/big")


@pytest.mark.parametrize(("declared", "actual"), [("windows-1252", "cp1252"), ("base64", "utf-8")])
def test_a_page_is_read_in_the_encoding_that_it_declares(declared, actual):
    page = f"<html><meta charset={declared}><h1>Café</h1></html>".encode(actual)
    with docs_site({"/llms.txt": index("/a"), "/a": page}) as site:
        assert load(f"{site}/llms.txt").pages[0].text == "# Café\n"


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
