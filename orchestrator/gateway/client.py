"""`ModelClient`: ask a model our own questions, such as the judge's, through the gateway and its budget."""

import json
import os
from collections.abc import Callable
from typing import Any, TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from assistants.assistant import Api
from assistants.model_names import needs_responses_api
from contexts.splitting import count_tokens
from orchestrator.errors import BadInput
from orchestrator.gateway.access import Access
from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.faults import Fault, rejection_of
from orchestrator.gateway.models import LONG_WINDOW_SUFFIX, api_of, max_output
from orchestrator.gateway.providers import CUSTOM_HEADERS
from orchestrator.gateway.server import Gateway
from orchestrator.gateway.wire.anthropic import MESSAGES
from orchestrator.gateway.wire.conversation import Rejected, Reply, Text
from orchestrator.gateway.wire.openai_chat import CHAT
from orchestrator.gateway.wire.openai_responses import RESPONSES
from orchestrator.spend import Purpose

T = TypeVar("T")

OPENAI_PREFIX = "openai:"
TRIES = 5
FIRST_WAIT, LONGEST_WAIT = 0.5, 60.0
_NO_ANSWER = 599
_LONGEST_REPLY = 16_000
"""With room for thinking, and short enough to arrive without streaming."""
TOOLS_DROPPED = "the server does not pass them on"
_TOOL_PROMPT = "What time is it in Paris? Use the tool get_time."
_SHORTEST_REPLY = 16
_OPENAI_ACCOUNT = {"openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID"}
"""Headers that choose who pays, with the variables that OpenAI's own clients read them from."""
_TOOL = {"name": "get_time", "description": "Get the current time in a city."}
_TOOL_INPUT = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}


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
        limit = max_tokens or min(max_output(self._model), _LONGEST_REPLY if api_of(self._model) else 4096)
        try:
            reply = self._retrying(lambda access: self._reply(access, prompt, limit, system, schema))
        except Rejected as rejected:
            raise ModelError(f"{self._model} turned the request down: {rejected}", rejected.message) from None
        text = "".join(part.text for part in reply.parts if isinstance(part, Text))
        if reply.stop == "refusal":
            raise ModelError(f"{self._model} refused to answer", text)
        if reply.stop == "length":
            raise ModelError(f"the reply of {self._model} was cut off at {limit:,} tokens", text)
        return text

    def tool_problem(self, max_tokens: int = 512) -> str | None:
        """Ask the model to call a tool. Returns why that failed, or None. Raises ModelError."""
        try:
            offered = self._retrying(lambda access: self._reply(access, _TOOL_PROMPT, max_tokens, tool=True))
            if offered.stop == "tool_use":
                return None
            plain = self._retrying(lambda access: self._reply(access, _TOOL_PROMPT, _SHORTEST_REPLY))
        except Rejected as rejected:
            return f"the server answered {rejected.status}: {rejected.message}"
        # A server that ignores tools silently counts as many tokens with one as without.
        dropped = offered.input_tokens and offered.input_tokens == plain.input_tokens
        return TOOLS_DROPPED if dropped else "it was offered one, and did not call it"

    def count_tokens(self, text: str) -> int:
        """By the provider's own count where it gives one, and otherwise an estimate."""
        if self._api == "anthropic" and text.strip():
            body = {"model": self._model, "messages": [{"role": "user", "content": _encodable(text)}]}
            try:
                counted = self._retrying(lambda access: self._call(access, "/v1/messages/count_tokens", body))
                return int(counted["input_tokens"])
            except (Rejected, KeyError, TypeError):
                pass  # many compatible endpoints cannot count
            except ModelError as error:
                if error.fault and error.fault.kind == "setup":
                    raise BadInput(f"{self._model} cannot be used: {error}") from None
        return count_tokens(text)

    def check(self) -> None:
        """Raises BadInput if the key is refused or the model is gone. It spends nothing."""
        models = f"/{'v1beta' if self._api == 'gemini' else 'v1'}/models"
        error = self._error_for(f"{models}/{self._model}")
        if isinstance(error, ModelError) and (fault := error.fault):
            # A provider that is only busy is waited out later. One that cannot be reached at all is not.
            if fault.kind != "transient" or fault.message.startswith("no answer"):
                raise BadInput(f"{self._model} cannot be used: {error}")
        elif isinstance(error, Rejected):
            # An error that another request gets too is about the account.
            if error.status == 400 and str(self._error_for(models)) == str(error):
                hint = f' To send a header with every request, set {CUSTOM_HEADERS}="Name: value".'
                said = f"{self._model} cannot be used: the provider answered 400: {error}"
                raise BadInput(said + hint * (self._api == "anthropic"))
            if error.status == 404 and self._is_surely_gone(error):
                fix = "It is retired or misspelled: name another."
                raise BadInput(f'The provider has no model "{self._model}". {fix}')

    def _error_for(self, path: str) -> Exception | None:
        try:
            self._retrying(lambda access: self._call(access, path), tries=3)
        except (ModelError, Rejected) as error:
            return error
        return None

    def _is_surely_gone(self, rejected: Rejected) -> bool:
        """A compatible endpoint may lack the look-up, and not the model."""
        if rejected.message.startswith("orchestrate:"):
            return False
        provider = self._gateway.providers.route(self._api, self._terms.model)
        names_it = self._model in rejected.message and "/models/" not in rejected.message
        return names_it or (provider is not None and provider.is_own)

    def _retrying(self, request: Callable[[Access], T], tries: int = TRIES) -> T:
        """Raises Rejected for an error that the request earned, and ModelError for the provider's."""

        def once() -> T:
            with self._gateway.access(self._terms) as access:
                try:
                    return request(access)
                except Rejected as error:
                    rejected = error
            if access.usage.fault is None and rejected.status != _NO_ANSWER:
                raise rejected
            fault = access.usage.fault or Fault("transient", rejected.message)
            raise ModelError(fault.message, rejected.message, fault)

        policy = Retrying(
            stop=stop_after_attempt(tries), wait=_wait, retry=retry_if_exception(_is_brief), reraise=True
        )
        return policy(once)

    def _reply(
        self,
        access: Access,
        prompt: str,
        limit: int,
        system: str = "",
        schema: object = None,
        tool: bool = False,
    ) -> Reply:
        if self._api == "gemini":
            raise Rejected(400, "only Anthropic's and OpenAI's protocols are spoken here. Name such a model.")
        messages = [{"role": "user", "content": _encodable(prompt)}]
        body: dict[str, object]
        if self._api == "anthropic":
            path, codec = "/v1/messages", MESSAGES
            body = {
                "max_tokens": limit,
                "system": _encodable(system),
                "output_config": schema and {"format": {"type": "json_schema", "schema": schema}},
                "tools": tool and [{**_TOOL, "input_schema": _TOOL_INPUT}],
            }
        elif tool and needs_responses_api(self._model):
            path, codec = "/v1/responses", RESPONSES
            offer = {"type": "function", **_TOOL, "parameters": _TOOL_INPUT}
            body, messages = {"input": messages, "max_output_tokens": limit, "tools": [offer]}, []
        else:
            path, codec = "/v1/chat/completions", CHAT
            messages[:0] = [{"role": "system", "content": _encodable(system)}] * bool(system)
            body = {
                "max_completion_tokens": limit,
                # Some compatible servers know only the old name.
                "max_tokens": not api_of(self._model) and limit,
                "response_format": schema
                and {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}},
                "tools": tool and [{"type": "function", "function": {**_TOOL, "parameters": _TOOL_INPUT}}],
            }
        given = {name: value for name, value in {"messages": messages, **body}.items() if value}
        answer = self._call(access, path, {"model": self._model, **given})
        reply = codec.read_reply("application/json", json.dumps(answer).encode())
        if reply.error:
            raise Rejected(_NO_ANSWER, reply.error)
        if (sent := access.usage.requests[-1]).read_less_than(sent.least_text_tokens) and not api_of(
            self._model
        ):
            raise Rejected(400, f"its server read only {sent.stated_tokens} tokens. Give it a larger window.")
        return reply

    def _call(self, access: Access, path: str, body: object = None) -> Any:
        import httpx  # slow to import, and a free run never asks

        headers = {"authorization": f"Bearer {access.token}"}
        if self._api == "anthropic":
            headers["anthropic-version"] = "2023-06-01"
        elif self._api == "openai":
            account = {name: os.environ.get(one, "").strip() for name, one in _OPENAI_ACCOUNT.items()}
            headers |= {name: value for name, value in account.items() if value}
        try:
            # It speaks only to the gateway, so it needs no proxy or TLS.
            with httpx.Client(headers=headers, timeout=700, trust_env=False, verify=False) as http:
                response = http.request("POST" if body else "GET", access.url + path, json=body)
            if not response.is_success:
                raise rejection_of(response.status_code, response.content)
            return response.json()
        except (httpx.HTTPError, ValueError) as error:
            raise Rejected(_NO_ANSWER, f"the reply cannot be read: {error}") from None


def _is_brief(error: BaseException) -> bool:
    fault = error.fault if isinstance(error, ModelError) else None
    return fault is not None and fault.kind == "transient" and (fault.retry_after or 0) <= LONGEST_WAIT


def _wait(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    asked = error.fault.retry_after if isinstance(error, ModelError) and error.fault else None
    return FIRST_WAIT * 2.0 ** (state.attempt_number - 1) if asked is None else asked


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
