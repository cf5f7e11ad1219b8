"""The pytest fixture `model`: a hidden check sets the model's replies, and sees the script's requests.

The script's SDK talks to a small server in this process. Reading and writing the providers' protocols,
and rejecting what their APIs reject, is left to orchestrate.
"""

from __future__ import annotations

import functools
import json
import operator
import threading
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

MAX_REQUESTS = 100


@dataclass
class Request:
    model: str
    system: str
    messages: list[dict[str, str]]
    """Each has a `role` and a `text`."""
    tools: dict[str, Any]
    """The JSON schema of each tool on offer, by name."""
    tool_results: list[str]
    schema: dict[str, Any] | None
    """The structured output that is asked for, whether by a forced tool or by an output format."""
    must_call: bool
    default: list[Any]
    """The stand-in's reply, in the form that a responder returns."""
    reply: list[Any] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.system, *(message["text"] for message in self.messages)]))

    def saying(self, text: str) -> Any:
        """A reply that carries `text`, in the form that this request demands."""
        if self.schema is not None:
            return {"data": self.filled(self.schema, lambda name, field: text if _is_text(field) else None)}
        if self.must_call:
            tool = self.default[-1]["tool"]
            arguments = self.filled(self.tools[tool], lambda name, field: text if _is_text(field) else None)
            return {"tool": tool, "arguments": arguments}
        return text

    def filled(self, schema: dict[str, Any], choose: Callable[[str, dict[str, Any]], Any]) -> Any:
        """A value that fits the schema. `choose(name, schema)` gives each field's, or None for any."""
        return _fill("", schema, schema, choose, 0)


def _is_text(schema: dict[str, Any]) -> bool:
    return schema.get("type") == "string" and "enum" not in schema


def _fill(name: str, schema: dict[str, Any], root: Any, choose: Callable[..., Any], depth: int) -> Any:
    for _ in range(8):
        options = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf")
        rest = {key: value for key, value in schema.items() if key not in ("$ref", "anyOf", "oneOf", "allOf")}
        if "$ref" in schema:
            target = functools.reduce(operator.getitem, schema["$ref"].split("/")[1:], root)
            schema = {**target, **rest}
        elif options:
            schema = {**next((option for option in options if option.get("type") != "null"), {}), **rest}
    if "const" in schema:
        schema = {**schema, "enum": [schema["const"]]}
    if "properties" in schema:
        fields = schema["properties"].items() if depth < 6 else ()
        return {key: _fill(key, field, root, choose, depth + 1) for key, field in fields}
    chosen = choose(name, schema)
    if chosen is not None:
        return chosen
    if schema.get("enum"):
        return schema["enum"][0]
    if schema.get("type") == "array":
        item = _fill(name, schema.get("items", {}), root, choose, depth + 1)
        return [item] * max(schema.get("minItems", 0), depth < 4)
    least = schema.get("minimum", min(1, schema.get("maximum", 1)))
    plain = {"integer": int(least), "number": least, "boolean": False, "object": {}}
    return plain.get(str(schema.get("type")), "text")


class ScriptedModel:
    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.responder: Callable[[Request], Any] = lambda request: None
        """Returns text, `{"tool", "arguments"}`, `{"data"}`, a list of those, or None for the stand-in's."""
        self.failure: BaseException | None = None

    def replies(self, *replies: Any) -> None:
        """Give these in order. After the last, the stand-in answers."""
        waiting = iter(replies)
        self.responder = lambda request: next(waiting, None)


class ModelServer(ThreadingHTTPServer):
    def __init__(self, translator: str, fault: Callable[[str], None]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model, self.fault = ScriptedModel(), fault
        self._translator, self._lock = translator, threading.Lock()
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.HTTPHandler())
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, path: str, body: str) -> dict[str, Any]:
        with self._lock:
            model = self.model
            answer = self._translate(path=path, body=body)
            if "request" not in answer:
                return answer
            if len(model.requests) >= MAX_REQUESTS:
                return self._translate(path=path, body=body, refusal=f"More than {MAX_REQUESTS} requests.")
            request = Request(**answer["request"])
            model.requests.append(request)
            try:
                reply = model.responder(request)
                request.reply = request.default if reply is None else _parts(reply)
            except BaseException as error:
                model.failure = model.failure or error
                return self._translate(path=path, body=body, refusal=f"The check failed: {error!r}")
            return answer if reply is None else self._translate(path=path, body=body, reply=request.reply)

    def _translate(self, **fields: object) -> dict[str, Any]:
        with self._opener.open(self._translator, json.dumps(fields).encode()) as response:
            return dict(json.load(response))


def _parts(reply: Any) -> list[Any]:
    parts = reply if isinstance(reply, list) else [reply]
    for part in parts:
        if not isinstance(part, str) and not (isinstance(part, dict) and part.keys() & {"tool", "data"}):
            raise TypeError(f'a reply is text, {{"tool", "arguments"}} or {{"data"}}, not {part!r}')
    return list(json.loads(json.dumps(parts)))


class _Handler(BaseHTTPRequestHandler):
    server: ModelServer
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        try:
            answer = self.server.answer(self.path, sent)
            status, kind, body = answer["status"], answer["type"], answer["body"].encode()
        except (OSError, ValueError, KeyError) as error:
            self.server.fault(f"the checks' model did not answer: {error!r}")
            status, kind, body = 400, "application/json", b"{}"
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass
