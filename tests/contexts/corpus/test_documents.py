import httpx
import pytest

from contexts.corpus.documents import fetch, read_file

PAGE = "<html>{}<h1>Café 日本語</h1></html>"


@pytest.mark.parametrize(
    ("label", "content", "text"),
    [
        ("text/plain; charset=latin-1", b"Caf\xe9\r\n", "Café\n"),
        ("text/plain; charset=nonsense", "\ufeffCafé".encode(), "Café"),
        ("text/plain; charset=utf-16", "Café".encode("utf-16"), "Café"),
        ("text/markdown", "Café ".encode() + b"\xff", "Café \ufffd"),
        ("text/markdown", "Café: `<meta charset=latin-1>`".encode(), "Café: `<meta charset=latin-1>`"),
        ("text/html", PAGE.format("").encode(), PAGE.format("")),
        ("text/html; charset=utf-8", PAGE.format("").encode() + b"\xff", PAGE.format("") + "\ufffd"),
    ],
)
def test_the_servers_charset_or_else_utf8_is_used(label, content, text):
    reply = httpx.MockTransport(
        lambda _: httpx.Response(200, content=content, headers={"content-type": label})
    )
    assert fetch(httpx.Client(transport=reply), "http://localhost/page").text == text


def test_a_local_page_is_read_in_the_encoding_that_it_declares(tmp_path):
    page = PAGE.format("<meta charset=shift_jis>").replace("é", "e")
    (tmp_path / "a.html").write_bytes(page.encode("shift_jis"))
    assert read_file(tmp_path / "a.html").text == page
