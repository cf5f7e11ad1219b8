"""Our own questions to a model. They go through the gateway, so they are metered and budgeted like any."""

import json
import time
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from assistants.assistant import Api
from orchestrator.errors import BadInput
from orchestrator.gateway.access import Access
from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.faults import Fault, rejection_of
from orchestrator.gateway.models import LONG_WINDOW_SUFFIX, api_of, max_output
from orchestrator.gateway.providers import CUSTOM_HEADERS
from orchestrator.gateway.server import Gateway
from orchestrator.gateway.standin.counting import count_tokens
from orchestrator.gateway.wire.codecs import codec_for
from orchestrator.gateway.wire.conversation import Rejected
from orchestrator.spend import Purpose

if TYPE_CHECKING:
    import anthropic
    import httpx

T = TypeVar("T")

OPENAI_PREFIX = "openai:"
TRIES = 5
FIRST_WAIT, LONGEST_WAIT = 0.5, 60.0
_TIMEOUT = 700
_NO_ANSWER = 599
_LONGEST_REPLY = 16_000
"""With room for thinking, and short enough to arrive without streaming."""


class ModelError(Exception):
    def __init__(self, message: str, raw: str = "", fault: Fault | None = None) -> None:
        super().__init__(message)
        self.raw = raw
        """What the model or its provider said."""
        self.fault = fault
        """None when the provider worked, and the request or the reply was at fault."""


class ModelClient:
    """Thread-safe. `model` is one of Anthropic's or of a compatible endpoint, or `openai:NAME`."""

    def __init__(self, gateway: Gateway, model: str, purpose: Purpose, trial: str | None = None) -> None:
        self._gateway = gateway
        self._model = model.removeprefix(OPENAI_PREFIX).removesuffix(LONG_WINDOW_SUFFIX)
        named: Api | None = "openai" if model.startswith(OPENAI_PREFIX) else api_of(model)
        self._api = named or gateway.providers.api_for(model, ("anthropic", "openai")) or "anthropic"
        self._terms = AccessTerms(purpose, trial, model=self._model if purpose == "assistant" else None)

    def ask(
        self, prompt: str, *, system: str = "", schema: dict[str, Any] | None = None, max_tokens: int = 0
    ) -> str:
        """The reply's text, which is JSON if a schema is given. Raises ModelError."""
        max_tokens = max_tokens or min(max_output(self._model), _LONGEST_REPLY)
        ask = self._ask_anthropic if self._api == "anthropic" else self._ask_openai
        try:
            text, stop = self._retrying(lambda access: ask(access, prompt, system, schema, max_tokens))
        except Rejected as rejected:
            raise ModelError(f"{self._model} turned the request down: {rejected}", rejected.message) from None
        if stop in ("refusal", "content_filter"):
            raise ModelError(f"{self._model} refused to answer", text)
        if stop in ("max_tokens", "length", "model_context_window_exceeded"):
            raise ModelError(f"the reply of {self._model} was cut off at {max_tokens:,} tokens", text)
        return text

    def count_tokens(self, text: str) -> int:
        """By the provider's own count where it gives one, and otherwise an estimate."""
        if self._api == "anthropic" and text.strip():
            body = {"model": self._model, "messages": [{"role": "user", "content": text}]}
            try:
                counted = self._retrying(lambda access: self._call(access, "/v1/messages/count_tokens", body))
                return int(counted["input_tokens"])
            except (Rejected, KeyError):
                pass  # many compatible endpoints cannot count
        return count_tokens(text)

    def check(self) -> None:
        """Raises BadInput if the key is refused or the model is gone. It spends nothing."""
        path = f"/{'v1beta' if self._api == 'gemini' else 'v1'}/models/{self._model}"
        try:
            self._retrying(lambda access: self._call(access, path), tries=3)
        except ModelError as error:
            # A provider that is only busy is waited out later. One that cannot be reached at all is not.
            if error.fault and (
                error.fault.kind != "transient" or error.fault.message.startswith("no answer")
            ):
                raise BadInput(f"{self._model} cannot be used: {error}") from None
        except Rejected as rejected:
            if rejected.status == 400 and self._is_about_the_account(rejected):
                said = f"{self._model} cannot be used: the provider answered 400: {rejected.message}"
                hint = f' To send a header with every request, set {CUSTOM_HEADERS}="Name: value".'
                raise BadInput(said + hint * (self._api == "anthropic")) from None
            if rejected.status == 404 and self._is_surely_gone(rejected):
                raise BadInput(
                    f'The provider has no model "{self._model}". It is retired or misspelled: name another.'
                ) from None

    def _is_about_the_account(self, rejected: Rejected) -> bool:
        """Whether another free request gets the same error."""
        path = f"/{'v1beta' if self._api == 'gemini' else 'v1'}/models"
        try:
            self._retrying(lambda access: self._call(access, path), tries=1)
        except (Rejected, ModelError) as other:
            return isinstance(other, Rejected) and other.message == rejected.message
        return False

    def tool_problem(self) -> str | None:
        """Ask the model to call a tool. Returns why that failed, or None. Raises ModelError."""
        name, about = "get_time", "Get the current time in a city."
        schema = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
        body: dict[str, Any] = {
            "model": self._model,
            "messages": [{"role": "user", "content": f"What time is it in Paris? Use the tool {name}."}],
        }
        if self._api == "anthropic":
            path = "/v1/messages"
            body |= {
                "max_tokens": 512,
                "tools": [{"name": name, "description": about, "input_schema": schema}],
            }
        else:
            path, function = (
                "/v1/chat/completions",
                {"name": name, "description": about, "parameters": schema},
            )
            body |= {"max_completion_tokens": 512, "tools": [{"type": "function", "function": function}]}
            body |= {} if api_of(self._model) else {"max_tokens": 512}

        def ask(access: Access) -> str | None:
            codec, answer = codec_for(path), self._call(access, path, body)
            assert codec
            if codec.read_reply("application/json", json.dumps(answer).encode()).stop == "tool_use":
                return None
            dropped = access.usage.requests[-1].tools_dropped
            return (
                "the server does not pass them on" if dropped else "it was offered one, and did not call it"
            )

        try:
            return self._retrying(ask)
        except Rejected as rejected:
            return f"the server answered {rejected.status}: {rejected.message}"

    def _is_surely_gone(self, rejected: Rejected) -> bool:
        """A compatible endpoint may lack the look-up, and not the model."""
        if rejected.message.startswith("orchestrate:"):
            return False
        provider = self._gateway.providers.route(self._api, self._terms.model)
        names_it = self._model in rejected.message and "/models/" not in rejected.message
        return names_it or (provider is not None and provider.is_own)

    def _retrying(self, request: Callable[[Access], T], tries: int = TRIES) -> T:
        """Raises Rejected for an error that the request earned, and ModelError for the provider's."""
        attempt = 0
        while True:
            attempt += 1
            with self._gateway.access(self._terms) as access:
                try:
                    return request(access)
                except Rejected as error:
                    rejected = error
            fault = access.usage.fault
            if fault is None and rejected.status != _NO_ANSWER:
                raise rejected
            fault = fault or Fault("transient", rejected.message)
            wait = FIRST_WAIT * 2 ** (attempt - 1) if fault.retry_after is None else fault.retry_after
            if fault.kind != "transient" or attempt == tries or wait > LONGEST_WAIT:
                raise ModelError(fault.message, rejected.message, fault)
            time.sleep(wait)

    def _ask_anthropic(
        self, access: Access, prompt: str, system: str, schema: dict[str, Any] | None, max_tokens: int
    ) -> tuple[str, str | None]:
        import anthropic

        client = _anthropic().with_options(base_url=access.url, api_key=access.token)
        try:
            message = client.messages.create(
                model=self._model,
                max_tokens=max_tokens,
                system=_encodable(system) or anthropic.omit,
                messages=[{"role": "user", "content": _encodable(prompt)}],
                output_config={"format": {"type": "json_schema", "schema": schema}}
                if schema
                else anthropic.omit,
            )
            return "".join(
                block.text for block in message.content if block.type == "text"
            ), message.stop_reason
        except anthropic.APIStatusError as error:
            raise rejection_of(error.status_code, error.response.content) from None
        except (anthropic.APIError, ValueError, AttributeError, TypeError) as error:
            raise Rejected(_NO_ANSWER, f"the reply cannot be read: {error}") from None

    def _ask_openai(
        self, access: Access, prompt: str, system: str, schema: dict[str, Any] | None, max_tokens: int
    ) -> tuple[str, str | None]:
        if self._api != "openai":
            raise Rejected(400, "only Anthropic's and OpenAI's protocols are spoken here. Name such a model.")
        turns = (("system", system), ("user", prompt))
        messages = [{"role": role, "content": _encodable(text)} for role, text in turns if text]
        body: dict[str, Any] = {
            "model": self._model,
            "messages": messages,
            "max_completion_tokens": max_tokens,
            # Some compatible servers know only the old name.
            **({} if api_of(self._model) else {"max_tokens": max_tokens}),
        }
        if schema:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": schema},
            }
        reply = self._call(access, "/v1/chat/completions", body)
        try:
            choice = reply["choices"][0]
            if refusal := choice["message"].get("refusal"):
                return refusal, "refusal"
            return choice["message"].get("content") or "", choice.get("finish_reason")
        except (LookupError, TypeError):
            raise Rejected(_NO_ANSWER, f"the reply cannot be read: {reply}") from None

    def _call(self, access: Access, path: str, body: dict[str, Any] | None = None) -> Any:
        import httpx

        headers = {"authorization": f"Bearer {access.token}", "content-type": "application/json"}
        if self._api == "anthropic":
            headers["anthropic-version"] = "2023-06-01"
        method, content = ("POST", json.dumps(body)) if body else ("GET", None)
        try:
            response = _http().request(method, access.url + path, content=content, headers=headers)
            if not response.is_success:
                raise rejection_of(response.status_code, response.content)
            return response.json()
        except (httpx.HTTPError, ValueError) as error:
            raise Rejected(_NO_ANSWER, f"the reply cannot be read: {error}") from None


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


@cache
def _http() -> "httpx.Client":
    """It only ever speaks plain HTTP to the gateway, so it needs no proxy and no certificates."""
    import httpx

    return httpx.Client(trust_env=False, verify=False, timeout=_TIMEOUT, headers={"connection": "close"})


@cache
def _anthropic() -> "anthropic.Anthropic":
    import anthropic
    import httpx2

    http = httpx2.Client(trust_env=False, verify=False, headers={"connection": "close"})
    return anthropic.Anthropic(
        api_key="set for each request", max_retries=0, timeout=_TIMEOUT, http_client=http
    )
