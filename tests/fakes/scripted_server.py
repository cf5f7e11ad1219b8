"""A loopback model server whose replies are written out here, so that they owe nothing to our codecs.

Anthropic's replies follow its API reference. Those of llama.cpp (build 9222) and Ollama (0.24) were captured.
"""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CODE = "```python\nimport toolz\nprint(toolz.first([1]))\n```"


def anthropic_error(kind, message):
    return {"type": "error", "error": {"type": kind, "message": message}, "request_id": "req_011CS"}


OVERLOADED = 529, anthropic_error("overloaded_error", "Overloaded")
ABOUT_THE_SET_UP = [
    "In order to access this model, your organization or workspace must have data retention enabled.",
    "Unexpected value(s) `context-management-2025-06-27` for the `anthropic-beta` header.",
    "registry.ollama.ai/library/smol:latest does not support tools",
    "Your credit balance is too low to access the Anthropic API.",
]
LLAMA_TOO_LONG = (
    400,
    {
        "error": {
            "code": 400,
            "message": "request (1531 tokens) exceeds the available context size "
            "(512 tokens), try increasing it",
            "type": "exceed_context_size_error",
            "n_prompt_tokens": 1531,
            "n_ctx": 512,
        }
    },
)


def llama_props(window, tools):
    return {"default_generation_settings": {"n_ctx": window}, "chat_template_caps": {"supports_tools": tools}}


def words_of(body, *, tools=True):
    """An input count that grows with the request, as a real server's does."""
    return len(json.dumps([body.get("system"), body["messages"], (tools and body.get("tools")) or None])) // 3


def message(body, text=CODE, *, read=None, wrote=20, **usage):
    """A whole reply in Anthropic's protocol, streamed if the request asks for that."""
    usage = {"input_tokens": words_of(body) if read is None else read, "output_tokens": wrote, **usage}
    head = {"id": "msg_01", "type": "message", "role": "assistant", "model": body["model"], "usage": usage}
    if not body.get("stream"):
        return 200, head | {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}
    return 200, [
        {"type": "message_start", "message": head | {"content": [], "usage": usage | {"output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        text_delta(text),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": wrote}},
        {"type": "message_stop"},
    ]


def text_delta(text):
    return {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}}


def slowly(body, event):
    """A stream that begins, and then sends `event` three times a second without end."""

    def events():
        yield from message(body)[1][:2]
        while True:
            time.sleep(0.3)
            yield event

    return 200, events()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.headers.append(self.headers)
        self.answer(*self.server.pages(self.path))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path.partition("?")[0] != "/v1/messages":
            return self.do_GET()
        self.server.headers.append(self.headers)
        self.server.asked.append(body)
        return self.answer(*self.server.reply(body))

    def answer(self, status, content):
        self.send_response(status)
        whole = isinstance(content, dict)
        self.send_header("content-type", "application/json" if whole else "text/event-stream")
        self.end_headers()
        if whole:
            self.wfile.write(json.dumps(content).encode())
        for event in () if whole else content:
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def scripted_server(reply=message, pages=None):
    """`reply` answers the body of each model request. `pages` gives the other answers by path."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False) as server:
        server.request_queue_size = 128
        server.server_bind()
        server.server_activate()
        server.reply, server.asked, server.headers = reply, [], []
        known = pages or {}
        server.pages = pages if callable(pages) else lambda p: (200, known[p]) if p in known else (404, {})
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *_: None  # clients hang up on purpose here
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
