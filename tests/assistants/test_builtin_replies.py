"""The built-in assistant against replies that our codec did not make.

The files in replies/ were captured from llama.cpp 9222 and Ollama 0.24.0. The other streams are written out
in the forms of the providers' API references.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from contexts.attachment import Attachment
from tests.fakes.launching import launch

WRITE = json.dumps({"path": "kettle.py", "content": "boil()\n"})
ANTHROPIC_STOPS = {"stop": "end_turn", "length": "max_tokens", "tool_calls": "tool_use"}


def anthropic_stream(stop, kind, text):
    block, delta = {
        "text": ({"type": "text", "text": ""}, {"type": "text_delta", "text": text}),
        "thinking": ({"type": "thinking", "thinking": ""}, {"type": "thinking_delta", "thinking": text}),
        "call": (
            {"type": "tool_use", "id": "call_1", "name": "write_file", "input": {}},
            {"type": "input_json_delta", "partial_json": text},
        ),
    }[kind]
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": []}
    events = [
        {"type": "message_start", "message": message | {"usage": {"input_tokens": 9, "output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
    ]
    if stop:
        ended = {"delta": {"stop_reason": ANTHROPIC_STOPS[stop]}, "usage": {"output_tokens": 5}}
        events += [{"type": "message_delta", **ended}, {"type": "message_stop"}]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def openai_stream(stop, kind, text):
    call = {
        "index": 0,
        "id": "call_1",
        "type": "function",
        "function": {"name": "write_file", "arguments": ""},
    }
    pieces = [
        {"tool_calls": [{"index": 0, "function": {"arguments": part}}]} for part in (text[:9], text[9:])
    ]
    deltas = {
        "text": [{"content": text}],
        "thinking": [{"reasoning_content": text}],
        "call": [{"tool_calls": [call]}, *pieces],
    }[kind]
    choices = [{"delta": delta, "finish_reason": None} for delta in [{"role": "assistant"}, *deltas]]
    chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    chunks = [
        chunk | {"choices": [{"index": 0, **choice}]}
        for choice in [*choices, {"delta": {}, "finish_reason": stop}]
    ]
    return "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"


STREAMS = {"anthropic": anthropic_stream, "openai": openai_stream}
DONE, WRITES = ("stop", "text", "Done."), ("tool_calls", "call", WRITE)
both_protocols = pytest.mark.parametrize("api", STREAMS)


def converse(api, *replies, **given):
    """Run it against a server that sends these replies, the last for ever. Also returns the requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            reply = replies[min(len(requests), len(replies) - 1)]
            requests.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            self.wfile.write(reply if isinstance(reply, bytes) else STREAMS[api](*reply).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            url = f"http://127.0.0.1:{server.server_port}"
            return launch("builtin", {"api": api}, gateway_url=url, max_output=500, **given), requests
        finally:
            server.shutdown()


@both_protocols
@pytest.mark.parametrize("cut", [("thinking", "First I will"), ("call", WRITE[:-5]), ("text", "I will")])
def test_after_a_cut_reply_it_asks_again_and_runs_no_unfinished_call(api, cut):
    done, requests = converse(api, ("length", *cut), WRITES, DONE)
    assert (done.ending.status, done.files) == ("completed", {"kettle.py": b"boil()\n"})
    assert len(done.of("tool_call")) == 1
    assert done.of("notice")[0].text == "A reply was cut at its limit (at most 500 tokens)."
    assert "was cut off" in requests[1]["messages"][-1]["content"]


@both_protocols
def test_a_model_that_always_reaches_the_limit_is_asked_twice(api):
    done, requests = converse(api, ("length", "thinking", "So, so, so"))
    assert (done.ending.status, len(requests)) == ("turn_limit", 2)
    assert "raise --max-output" in done.ending.detail
    assert done.of("thinking")[0].text == "So, so, so"


@both_protocols
@pytest.mark.parametrize("server", ["llama-server", "ollama"])
def test_a_cut_answer_is_kept_and_gets_no_second_attempt(api, server):
    reply = (Path(__file__).parent / f"replies/{server}-{api}-cut.sse").read_bytes()
    done, requests = converse(api, reply, attachment=Attachment(tools=()))
    assert (done.ending.status, done.said, len(requests)) == ("turn_limit", "Once upon a", 1)


@both_protocols
def test_a_reply_that_breaks_off_is_not_scored(api):
    done, _ = converse(api, (None, "text", "Here is"))
    assert (done.ending.status, done.ending.detail) == ("infra_error", "the model's reply broke off.")


@both_protocols
def test_it_stops_at_the_limit_on_turns(api):
    done, requests = converse(api, WRITES, max_turns=3)
    assert (done.ending.status, len(requests), len(done.of("tool_result"))) == ("turn_limit", 3, 3)


def test_arguments_that_are_not_json_go_back_to_the_model_as_an_error():
    done, requests = converse("openai", ("tool_calls", "call", "{path: kettle.py}"), DONE)
    asked, told = requests[1]["messages"][-2:]
    assert (done.ending.status, done.files) == ("completed", {})
    assert asked["tool_calls"][0]["function"]["arguments"] == "{}"
    assert told == {
        "role": "tool",
        "tool_call_id": "call_1",
        "content": "The arguments are not a JSON object.",
    }


@pytest.mark.parametrize(
    ("api", "model", "expected"),
    [
        ("anthropic", "claude-sonnet-5[1m]", {"model": "claude-sonnet-5", "max_tokens": 500}),
        ("openai", "gpt-5.5", {"model": "gpt-5.5", "max_completion_tokens": 500}),
        ("openai", "gpt-oss:20b", {"model": "gpt-oss:20b", "max_tokens": 500}),
    ],
)
def test_the_model_and_the_limit_are_named_as_the_server_knows_them(api, model, expected):
    _, [request] = converse(api, DONE, model=model)
    assert {key: value for key, value in request.items() if key.startswith(("model", "max_"))} == expected
