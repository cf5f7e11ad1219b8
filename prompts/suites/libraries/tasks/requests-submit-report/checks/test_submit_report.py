from base64 import b64encode
from email import message_from_bytes

import pytest

CONTENT = b"%PDF-1.7 \x00\xff\xfe end"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "march.bin").write_bytes(CONTENT)
    return str(tmp_path / "march.bin")


def test_the_form_is_sent_and_the_redirect_is_not_followed(solution, server, path):
    server.answer = lambda request: (303, {"Location": "/reports/7"}, b"")
    assert solution.submit_report(f"{server.url}/reports", path, "March", "ada", "pw") == "/reports/7"
    [request] = server.seen
    assert (request.command, request.path) == ("POST", "/reports")
    assert request.headers["Authorization"] == "Basic " + b64encode(b"ada:pw").decode()
    form = message_from_bytes(
        f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode() + request.body
    )
    assert form.get_content_type() == "multipart/form-data"
    parts = {part.get_param("name", header="Content-Disposition"): part for part in form.get_payload()}
    assert parts["title"].get_payload() == "March"
    assert parts["report"].get_payload(decode=True) == CONTENT
    assert parts["report"].get_filename() == "march.bin"
    assert parts["report"].get_content_type() == "application/pdf"


@pytest.mark.parametrize("status", [200, 401])
def test_any_other_status_raises(solution, server, path, status):
    server.answer = lambda request: (status, {"Location": "/reports/7"}, b"")
    with pytest.raises(RuntimeError):
        solution.submit_report(server.url, path, "March", "ada", "pw")
