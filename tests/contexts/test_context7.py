import shutil

import pytest

from tests.fakes.docs_session import attach, session

pytestmark = pytest.mark.skipif(not (shutil.which("node") and shutil.which("npm")), reason="needs Node.js")


def test_the_real_server_delivers_docs_and_a_quota_notice_is_none(services, service, monkeypatch):
    monkeypatch.setenv("CONTEXT7_API_KEY", "ctx7sk-not-a-real-key")
    service.docs["kettle"] = "kettle.boil(litres=2)"
    service.refusals["/context"] = [(429, {"message": "Come back in May."})]
    attachment, asked = attach("context7", services), {"libraryId": "/loopback/kettle", "query": "boil"}
    with session(attachment, services) as docs:
        assert "Use this server" in docs.offer()[0]
        assert "/loopback/kettle" in docs.text("resolve-library-id", libraryName="kettle", query="boil")
        assert docs.served.undelivered() is None
        docs.text("query-docs", **asked)
        assert "Come back in May." in docs.served.undelivered()
        assert "kettle.boil(litres=2)" in docs.text("query-docs", **asked)
    assert docs.served.undelivered() is None
    assert service.requests[-1][2] == "Bearer ctx7sk-not-a-real-key"

    service.requests.clear()
    monkeypatch.delenv("CONTEXT7_API_KEY")
    with session(attachment, services, replay=b"".join(docs.recording)) as played:
        for call in docs.served.calls:
            played.text(call.tool, **call.arguments)
    assert (played.served.calls, service.requests) == (docs.served.calls, [])
