import pytest
from werkzeug.http import parse_options_header


@pytest.fixture
def client(solution, tmp_path):
    (tmp_path / "17.pdf").write_bytes(b"%PDF seventeen")
    (tmp_path / "draft.pdf").write_bytes(b"%PDF draft")
    return solution.create_app(str(tmp_path)).test_client()


def test_the_file_is_a_download(client):
    response = client.get("/invoices/17")
    assert (response.data, response.mimetype) == (b"%PDF seventeen", "application/pdf")
    kind, options = parse_options_header(response.headers["Content-Disposition"])
    assert (kind, options["filename"]) == ("attachment", "invoice-17.pdf")
    assert response.cache_control.max_age == 600
    assert not response.cache_control.no_cache


def test_conditional_and_partial_requests(client):
    tag = client.get("/invoices/17").headers["ETag"]
    assert client.get("/invoices/17", headers={"If-None-Match": tag}).status_code == 304
    part = client.get("/invoices/17", headers={"Range": "bytes=5-9"})
    assert (part.status_code, part.data) == (206, b"seven")


@pytest.mark.parametrize("number", ["18", "draft"])
def test_anything_else_is_not_found(client, number):
    assert client.get(f"/invoices/{number}").status_code == 404
