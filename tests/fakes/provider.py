"""A loopback server that plays a model provider in every protocol, and fails on request."""

import json
import random
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from assistants.transcript import Tokens
from contexts.splitting import count_tokens
from orchestrator.gateway.incoming import inflated
from orchestrator.gateway.models import find_model, retired
from orchestrator.gateway.providers import KEY_VARIABLES, URL_VARIABLES, Providers
from orchestrator.gateway.routes import route_of
from orchestrator.gateway.standin.counting import count_request
from orchestrator.gateway.wire.conversation import Rejected, Reply, Text

KEY = "sk-fake-provider-0123456789abcdef"
PING = b'event: ping\ndata: {"type": "ping"}\n\n'
TRANSIENT = ("429", "529", "500", "cut", "error_event", "disconnect")
"""Failures that a retry can get past."""
ERRORS = {
    "429": (429, "This request would exceed your rate limit."),
    "529": (529, "Overloaded"),
    "500": (500, "Internal server error"),
    "usage_limit": (400, "You have reached your specified API usage limits."),
    "credit": (402, "Your credit balance is too low to access the API."),
    "revoked": (401, "The key {key} is not valid."),
    "gone": (404, "The model does not exist."),
    "too_long": (400, "prompt is too long: 250000 tokens > 200000 maximum"),
}


@dataclass
class Logged:
    method: str
    path: str
    headers: dict
    body: bytes
    failure: str | None = None
    answer: bytes = b""


def say_hello(conversation):
    return Reply((Text("Hello."),), tokens=Tokens(input=100, output=20))


class FakeProvider(ThreadingHTTPServer):
    """`failures` names what happens to the next model requests, with None for one that works.

    After those, a seeded `share` of them fails in one of the `ways`.
    """

    request_queue_size = 128

    def __init__(self, responder, key, failures, share, ways, seed, models):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.responder, self.key, self.models = responder, key, models
        self.failures, self.share, self.ways = list(failures), share, ways
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.served = []
        """The tokens of each whole reply."""
        self.retry_after = "0"
        self.usage = True
        """False plays a stream that states no usage."""
        self.midway = lambda: None
        """Called when the first event of a stream has been sent."""
        self._random, self._lock, self._cached = random.Random(seed), threading.Lock(), set()

    def environment(self, *apis):
        """The variables that make it the user's provider. Default: for Anthropic alone."""
        apis = apis or ("anthropic",)
        keys = {KEY_VARIABLES[api]: self.key for api in apis if self.key}
        return keys | {URL_VARIABLES[api]: self.url for api in apis}

    def providers(self):
        keys = dict.fromkeys(KEY_VARIABLES, self.key) if self.key else {}
        return Providers(keys, dict.fromkeys(KEY_VARIABLES, self.url))

    def next_failure(self):
        with self._lock:
            if self.failures:
                return self.failures.pop(0)
            return self._random.choice(self.ways) if self._random.random() < self.share else None

    def reply(self, conversation):
        """The responder's reply under the model's name, with a long system prompt cached."""
        reply = self.responder(conversation)
        tokens = reply.tokens
        if tokens and (prefix := min(count_tokens(conversation.system), tokens.input)) >= 1024:
            with self._lock:
                key = (conversation.model, conversation.system[-2000:])
                warm = key in self._cached
                self._cached.add(key)
            if warm or conversation.api == "anthropic":
                moved = {"cache_read" if warm else "cache_write": prefix, "input": tokens.input - prefix}
                tokens = tokens.model_copy(update=moved)
        return replace(reply, model=conversation.model, tokens=tokens)

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        self.logged = Logged(self.command, self.path, headers, body)
        self.server.requests.append(self.logged)
        route = route_of(self.command, self.path.partition("?")[0], headers)
        try:
            self.answer(route, headers, body)
        except Rejected as rejected:
            wait = {"retry-after": self.server.retry_after} if rejected.status == 429 else {}
            self.whole(rejected.status, route.codec.write_error(rejected.status, rejected.message), wait)

    do_GET = do_POST

    def answer(self, route, headers, body):
        server = self.server
        given = [headers.get(name, "") for name in ("x-api-key", "x-goog-api-key", "authorization")]
        if server.key and server.key not in [value.removeprefix("Bearer ") for value in given]:
            raise Rejected(401, f"The key {''.join(given)} is not valid.")
        if route.action is None:
            raise Rejected(404, "Not found")
        if route.action == "models":
            return self.list_models(self.path.partition("?")[0].partition("/models/")[2])
        fields = json.loads(inflated(body, headers.get("content-encoding", "identity")))
        if route.action == "count":
            path = self.path.replace(":countTokens", ":generateContent")
            count = count_request(route.codec.read_request(path, {"max_tokens": 1, **fields}))
            return self.whole(200, json.dumps({"input_tokens": count, "totalTokens": count}).encode())
        return self.converse(route.codec, route.codec.read_request(self.path, fields))

    def list_models(self, name):
        exists = name in self.server.models or (find_model(name) and not retired(name, date.today()))
        if name and not exists and not name.startswith("gemini-"):
            raise Rejected(404, f"model: {name}")
        self.whole(200, json.dumps({"id": name} if name else {"data": []}).encode())

    def converse(self, codec, conversation):
        failure = self.logged.failure = self.server.next_failure()
        if failure in ERRORS:
            status, message = ERRORS[failure]
            raise Rejected(status, message.format(key=self.server.key))
        self.close_connection = failure in ("cut", "disconnect")
        if failure == "disconnect":
            return
        if failure == "error_event" and not conversation.stream:
            raise Rejected(*ERRORS["529"])
        reply = self.server.reply(conversation)
        content_type, body = codec.write_reply(conversation, reply)
        events = (
            [event + b"\n\n" for event in body.split(b"\n\n") if event] if conversation.stream else [body]
        )
        if not self.server.usage:
            events = [event for event in events if b'"prompt_tokens"' not in event]
        if conversation.stream and codec.api == "anthropic":
            events.insert(1, PING)
        if failure == "cut":
            events = events[: len(events) // 2] or [body[: len(body) // 4]]
        elif failure == "error_event":
            error = json.loads(codec.write_error(529, "Overloaded")) | {"type": "error"}
            events = [*events[: len(events) // 2], f"event: error\ndata: {json.dumps(error)}\n\n".encode()]
        else:
            self.server.served.append(reply.tokens)
        self.stream(content_type, events, finish=failure != "cut")

    def stream(self, content_type, events, finish):
        self.logged.answer = b"".join(events)
        self.begin(200, {"content-type": content_type, "transfer-encoding": "chunked"})
        for number, event in enumerate(events):
            for start in range(0, len(event), 512):
                chunk = event[start : start + 512]
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
            if number == 0:
                self.server.midway()
        if finish:
            self.wfile.write(b"0\r\n\r\n")

    def whole(self, status, body, headers=None):
        self.logged.answer = body
        self.begin(
            status, {"content-type": "application/json", "content-length": len(body), **(headers or {})}
        )
        self.wfile.write(body)

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in {**headers, "anthropic-ratelimit-requests-remaining": 99}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@contextmanager
def fake_provider(
    responder=say_hello, *, key=KEY, failures=(), share=0.0, ways=TRANSIENT, seed=0, models=(), tls=None
):
    """`key=None` plays a local server. `models` are names that it knows beside the real ones."""
    with FakeProvider(responder, key, failures, share, ways, seed, models) as provider:
        if tls:
            provider.socket = tls.wrap_socket(provider.socket, server_side=True)
            provider.url = provider.url.replace("http:", "https:")
        threading.Thread(target=provider.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield provider
        finally:
            with suppress(OSError):
                provider.shutdown()
