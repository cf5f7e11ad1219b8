import json
import os
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import uvicorn
from pydantic import ValidationError

from contexts.errors import ContextError
from contexts.servers import connection
from tests.fakes import mcp_stdio
from tests.fakes.docs_session import attach, hosting, session

SECRET = "kettle-secret-123"


def fake(services, *words, **options):
    return attach("mcp", services, command=[sys.executable, mcp_stdio.__file__, *words], **options)


def test_a_slow_servers_tools_and_instructions_are_there_before_the_first_turn(services):
    with session(fake(services, "slow"), services) as docs:
        assert docs.served.tools == ("ask", "find")
        instructions, tools = docs.offer()
        assert docs.text("ask", say="é" * 2_000_000) == "é" * 2_000_000
    assert instructions == "Ask me about kettles first."
    assert tools[0].meta == {"anthropic/maxResultSizeChars": 500_000}
    assert docs.served.undelivered() is None


@pytest.mark.parametrize(
    ("word", "said"), [("exit", r"no licence for \$\{KETTLE_KEY\}"), ("toolless", "no tools")]
)
def test_a_server_that_does_not_come_up_says_why(services, monkeypatch, word, said):
    monkeypatch.setenv("KETTLE_KEY", SECRET)
    with (
        pytest.raises(ContextError, match=said),
        session(fake(services, word, secrets="KETTLE_KEY"), services),
    ):
        pass


def test_a_server_that_never_answers_is_given_up(services, monkeypatch):
    monkeypatch.setattr(connection, "START_SECONDS", 0.3)
    with pytest.raises(ContextError, match="listed no tools"), session(fake(services, "mute"), services):
        pass


def test_a_server_that_dies_did_not_deliver(services):
    with session(fake(services), services) as docs:
        docs.text("ask", say="Real docs.")
        assert docs.result("ask", die=True).is_error
        assert docs.result("ask", say="Anyone?").is_error
    assert "stopped during the trial" in docs.served.undelivered()


@pytest.mark.parametrize(
    "reply",
    [
        {"say": "Boom", "fail": True},
        {"say": " "},
        {"say": '{"error": {"code": "resolve_failed"}}'},
        {"say": "Monthly quota exceeded. Upgrade."},
        {"say": "Please sign in"},
    ],
)
def test_only_errors_or_notices_are_no_context(services, reply):
    with session(fake(services, notices=["sign in"]), services) as docs:
        assert docs.served.undelivered() is None
        docs.result("ask", **reply)
        assert docs.served.calls[0].is_error
        assert "only with errors or notices" in docs.served.undelivered()
        docs.result("ask", say="When the quota is exceeded:\n```python\nkettle.wait()\n```")
        assert docs.served.undelivered() is None


def test_a_call_that_the_trials_end_cuts_off_is_not_the_servers_failure(services):
    os.mkfifo(signal := services.cache / "signal")
    with ThreadPoolExecutor() as pool:
        with session(fake(services), services) as docs:
            pending = pool.submit(docs.result, "ask", hang=str(signal))
            assert signal.read_text() == "called"
        assert pending.result().is_error
    assert docs.served.undelivered() is None
    assert len(docs.recording) == 1


def test_the_assistants_wrong_arguments_are_not_the_servers_failure(services):
    with session(fake(services), services) as docs:
        docs.result("ask", say="1 validation error for call[ask]", fail=True)
    assert docs.served.calls[0].is_error
    assert docs.served.undelivered() is None


def test_a_results_data_reaches_the_assistant_once(services):
    with session(fake(services), services) as docs:

        def shown(data, *texts):
            content = [{"type": "text", "text": text} for text in texts]
            return docs.text("ask", raw={"content": content, "structuredContent": data})

        assert shown({"a": 1}) == '{"a": 1}'
        assert shown({"pages": ["Boil é."]}, "Found 1 page.") == 'Found 1 page.\n{"pages": ["Boil é."]}'
        assert shown({"result": "Boil.\nPour."}, "Boil.\nPour.") == "Boil.\nPour."
        assert shown({"page": "Boil.\nPour."}, '{"page":"Boil.\\nPour."}') == '{"page":"Boil.\\nPour."}'
        assert shown({"page": "Boil.", "url": "a.md"}, "Boil.") == '{"page": "Boil.", "url": "a.md"}'


def test_a_server_gets_its_named_secrets_only_and_nobody_else_sees_them(services, monkeypatch):
    monkeypatch.setenv("KETTLE_KEY", SECRET)
    monkeypatch.setenv("OTHER_KEY", "other")
    attachment = fake(services, secrets=["KETTLE_KEY"], env={"AUTH_TOKEN": "Bearer ${KETTLE_KEY}", "N": 1})
    with session(attachment, services) as docs:
        seen = json.loads(docs.text("ask"))
        assert docs.text("ask", say=SECRET) == "${KETTLE_KEY}"
    assert (seen["env"]["KETTLE_KEY"], seen["env"]["N"], seen["cwd"]) == (
        "${KETTLE_KEY}",
        "1",
        str(services.cache),
    )
    assert "OTHER_KEY" not in seen["env"]
    assert seen["env"]["HOME"] != str(Path.home())
    assert SECRET not in attachment.model_dump_json() + b"".join(docs.recording).decode()
    assert hosting(services).secrets(attachment) == [SECRET]
    monkeypatch.delenv("KETTLE_KEY")
    with pytest.raises(ContextError, match="needs KETTLE_KEY"):
        hosting(services).warm(attachment, None)


def test_a_recording_answers_without_the_server(services):
    with session(fake(services), services) as live:
        replies = [live.text("ask"), live.text("find", say="Two")]
    with session(fake(services, "exit"), services, replay=b"".join(live.recording)) as played:
        assert played.offer() == live.offer()
        assert [played.text("find", say="Two"), played.text("ask")] == replies[::-1]
        assert played.served.undelivered() is None
        assert played.result("ask").is_error
    assert "not in its recording" in played.served.undelivered()
    with pytest.raises(ContextError, match="damaged"), session(fake(services), services, replay=b"{"):
        pass


@pytest.mark.parametrize("interrupted", [False, True])
def test_nothing_that_a_server_started_outlives_the_trial(services, interrupted):
    def alive():
        return [
            p for p in psutil.process_iter(["cmdline"]) if str(services.cache) in (p.info["cmdline"] or [])
        ]

    with suppress(KeyboardInterrupt), session(fake(services, "orphan", str(services.cache)), services):
        assert len(alive()) >= 2
        if interrupted:
            raise KeyboardInterrupt
    assert alive() == []


def test_an_edited_server_is_another_context(services):
    digests = set()
    for text in ("1", "2"):
        (services.cache / "server.py").write_text(text)
        digests.add(attach("mcp", services, command=f"{sys.executable} server.py").digest)
    assert len(digests) == 2


def test_a_missing_program_is_refused_before_any_trial(services):
    with pytest.raises(ContextError, match="no-such-program"):
        attach("mcp", services, command=["no-such-program"])


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({}, "either `command"),
        ({"command": ["a"], "url": "http://127.0.0.1:1"}, "either `command"),
        ({"url": "http://127.0.0.1:1", "secrets": ["A"]}, "go with `command`"),
        ({"url": "http://127.0.0.1:1", "headers": {"Authorization": SECRET}}, "looks like a secret"),
        ({"url": f"http://127.0.0.1:1/?api_key={SECRET}"}, "looks like a secret"),
        ({"command": ["a"], "env": {"MY_TOKEN": SECRET}}, "looks like a secret"),
        ({"command": ["a"], "notices": ["("]}, "not a regular expression"),
    ],
)
def test_bad_options_are_explained(services, options, said):
    with pytest.raises(ValidationError, match=said) as caught:
        attach("mcp", services, **options)
    assert SECRET not in str(caught.value)


@contextmanager
def http_server(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, lifespan="off", log_level="error"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        finally:
            server.should_exit = True
            thread.join()


def test_an_http_server_gets_its_header_and_a_refusal_is_reported(services, monkeypatch):
    async def guarded(scope, receive, send):
        if (b"authorization", f"Bearer {SECRET}".encode()) in scope["headers"]:
            return await pages.served.app(scope, receive, send)
        await send({"type": "http.response.start", "status": 401})
        return await send({"type": "http.response.body"})

    monkeypatch.setenv("KETTLE_KEY", SECRET)
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")  # a server on loopback is reached directly
    monkeypatch.setenv("no_proxy", "")
    with session(attach("llms-txt", services), services) as pages, http_server(guarded) as url:
        attachment = attach("mcp", services, url=url, headers={"Authorization": "Bearer ${KETTLE_KEY}"})
        with session(attachment, services) as docs:
            assert docs.text("fetch_docs", url="care.md") == services.docs.by_path["care.md"].text
        with (
            pytest.raises(ContextError, match="did not answer"),
            session(attach("mcp", services, url=url), services),
        ):
            pass
