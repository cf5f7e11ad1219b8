"""The requests that the real APIs turn down, with messages that clients will recognise."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from orchestrator.gateway.models import ModelFacts, api_of, find_model, retired
from orchestrator.gateway.standin.counting import check_window
from orchestrator.gateway.wire.conversation import Conversation, Rejected, ToolOutput, ToolUse, Turn
from orchestrator.spend import STAND_IN

PERMISSIVE = ModelFacts(names=(), released=date.min, window=200_000, max_output=128_000)
TOOL_NAME = re.compile(r"[a-zA-Z0-9_-]{1,128}")
DEFAULT_SAMPLING = {"temperature": 1, "top_p": 1, "top_k": None}


def check_request(conversation: Conversation, on: date) -> None:
    model = _available_model(conversation, on)
    protocol = {"anthropic": _anthropic, "openai": _openai, "gemini": _gemini}[conversation.api]
    for problems in (protocol(conversation, model), _tools(conversation), _features(conversation, model)):
        for problem in problems:
            raise Rejected(400, problem)
    check_window(conversation, model.window)


def _available_model(conversation: Conversation, on: date) -> ModelFacts:
    name = conversation.model
    ours = api_of(name) == conversation.api
    if name == STAND_IN or (ours and conversation.api == "gemini"):
        return PERMISSIVE
    model = find_model(name) if ours else None
    if model is None:
        reason = "no such model is known"
    elif gone := retired(name, on):
        reason = f"retired on {gone}"
    elif on < model.released:
        reason = f"not yet released on {on}"
    else:
        return model
    if conversation.api == "anthropic":
        raise Rejected(404, f"model: {name} ({reason})")
    raise Rejected(404, f"The model `{name}` does not exist or you do not have access to it ({reason}).")


def _anthropic(conversation: Conversation, model: ModelFacts) -> Iterator[str]:
    body = conversation.body
    if "max_tokens" not in body:
        yield "max_tokens: Field required"
    yield from _range(body, "max_tokens", 1, model.max_output)
    yield from _range(body, "temperature", 0, 1)
    if not conversation.turns:
        yield "messages: at least one message is required"
    for index, message in enumerate(body["messages"]):
        yield from _anthropic_message(message, index, last=index == len(conversation.turns) - 1)
    final = conversation.turns[-1]
    if final.role == "assistant" and final.text:
        if "prefill" in model.refuses:
            yield (
                "This model does not support assistant message prefill. "
                "The conversation must end with a user message."
            )
        if final.text != final.text.rstrip():
            yield "messages: final assistant content cannot end with trailing whitespace"
    if isinstance(body.get("thinking"), dict) and body["thinking"].get("type") == "enabled":
        if conversation.tool_choice == "any":
            yield "Thinking may not be enabled when tool_choice forces tool use."
        if body.get("temperature") not in (None, 1):
            yield "`temperature` may only be set to 1 when thinking is enabled."
    names = [tool.name for tool in conversation.tools]
    if len(set(names)) < len(names):
        yield "tools: Tool names must be unique."
    yield from _pairing(
        conversation.turns,
        "unexpected `tool_use_id` found in `tool_result` blocks: {}. "
        "Each `tool_result` block must have a corresponding `tool_use` block in the previous message.",
        "`tool_use` ids were found without `tool_result` blocks immediately after: {}.",
    )


def _anthropic_message(message: dict[str, Any], index: int, last: bool) -> Iterator[str]:
    content = message["content"]
    if message["role"] == "system":
        yield (
            'messages: Unexpected role "system". '
            'The Messages API accepts a top-level `system` parameter, not "system" as an input message role.'
        )
    if not content and not (last and message["role"] == "assistant"):
        yield (
            f"messages.{index}: all messages must have non-empty content "
            "except for the optional final assistant message"
        )
    blocks = [{"type": "text", "text": content}] if content and isinstance(content, str) else content
    if any(block["type"] == "text" and not block["text"].strip() for block in blocks):
        yield "messages: text content blocks must be non-empty and contain non-whitespace text"


def _openai(conversation: Conversation, model: ModelFacts) -> Iterator[str]:
    body = conversation.body
    if "messages" in body:
        yield from _openai_chat(conversation, model)
    elif not (body.get("input") or body.get("previous_response_id") or body.get("prompt")):
        yield 'One of "input" or "previous_response_id" or "prompt" must be provided.'
    yield from _range(body, "temperature", 0, 2)
    wanted = body.get("response_format") or (body.get("text") or {}).get("format") or {}
    said = conversation.system + "".join(turn.text for turn in conversation.turns)
    if wanted.get("type") == "json_object" and "json" not in said.lower():
        yield "'messages' must contain the word 'json' in some form, to use the format 'json_object'."
    if wanted.get("type") == "json_schema" and wanted.get("json_schema", wanted).get("strict"):
        yield from _strict(conversation.output_schema)
    # The earlier turns of a stored conversation are not in the request.
    if not body.get("previous_response_id") and not body.get("conversation"):
        yield from _pairing(
            conversation.turns,
            "Messages with role 'tool' must be a response to a preceding message with 'tool_calls': {}.",
            "An assistant message with 'tool_calls' must be followed by tool messages responding to each "
            "'tool_call_id'. The following tool_call_ids did not have response messages: {}",
        )


def _openai_chat(conversation: Conversation, model: ModelFacts) -> Iterator[str]:
    body = conversation.body
    if "chat" in model.refuses:
        yield "This model is only supported in v1/responses and not in v1/chat/completions."
    if not body["messages"]:
        yield "Invalid 'messages': empty array. Expected an array with minimum length 1."
    for index, message in enumerate(body["messages"]):
        if message.get("content") is None and not (message.get("tool_calls") or message.get("function_call")):
            yield f"Invalid value for 'messages[{index}].content': expected a string, got null."
        if message.get("name") and re.search(r"[\s<|\\/>]", str(message["name"])):
            yield f"Invalid 'messages[{index}].name': string does not match pattern."
    if "max-tokens" in model.refuses and body.get("max_tokens") is not None:
        yield "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    for name in ("max_tokens", "max_completion_tokens"):
        yield from _range(body, name, 1, model.max_output)


def _gemini(conversation: Conversation, model: ModelFacts) -> Iterator[str]:
    if not conversation.turns:
        yield "GenerateContentRequest.contents: contents is not specified"


def _strict(schema: Any) -> Iterator[str]:
    """OpenAI's strict mode wants every object closed, and every property required."""
    if not isinstance(schema, dict):
        return
    if schema.get("type") == "object":
        if schema.get("additionalProperties") is not False:
            yield "Invalid schema for response_format: 'additionalProperties' must be supplied and be false."
        if missing := sorted(set(schema.get("properties", ())) - set(schema.get("required", ()))):
            yield f"Invalid schema for response_format: 'required' must include '{missing[0]}'."
    named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for inner in [*named, *schema.get("anyOf", ()), schema.get("items")]:
        yield from _strict(inner)


def _pairing(turns: tuple[Turn, ...], stray: str, unanswered: str) -> Iterator[str]:
    """Each call needs its result before anything else is said. Turns of one role in a row count as one."""
    waiting: list[str] = []
    previous = None
    for turn in turns:
        if waiting and turn.role == "assistant" and previous != "assistant":
            break
        for part in turn.parts:
            if isinstance(part, ToolUse):
                waiting.append(part.id)
            elif isinstance(part, ToolOutput) and part.id in waiting:
                waiting.remove(part.id)
            elif isinstance(part, ToolOutput):
                yield stray.format(part.id)
            elif waiting and turn.role != "assistant":
                yield unanswered.format(", ".join(waiting))
        previous = turn.role
    if waiting:
        yield unanswered.format(", ".join(waiting))


def _tools(conversation: Conversation) -> Iterator[str]:
    names = [tool.name for tool in conversation.tools]
    for name in names:
        if conversation.api != "gemini" and not TOOL_NAME.fullmatch(name):
            yield f"tools: the name '{name}' should match pattern '^{TOOL_NAME.pattern}$'"
    if conversation.tool_choice == "any" and not names:
        yield "tool_choice may only be specified while providing tools."
    if conversation.forced_tool and conversation.forced_tool not in names:
        yield f"Tool '{conversation.forced_tool}' not found in provided tools"


def _features(conversation: Conversation, model: ModelFacts) -> Iterator[str]:
    body, refuses = conversation.body, model.refuses
    for name, default in DEFAULT_SAMPLING.items():
        if "sampling" in refuses and body.get(name) not in (None, default):
            yield f"`{name}` is not supported for this model."
    if "both-samplers" in refuses and None not in (body.get("temperature"), body.get("top_p")):
        yield "`temperature` and `top_p` cannot both be specified for this model. Please use only one."
    if "forced-tool" in refuses and conversation.tool_choice == "any":
        yield 'tool_choice: type "tool" and "any" are not supported for this model.'
    if "tools" in refuses and conversation.tools:
        yield "`tools` is not supported with this model."
    if "schema" in refuses and conversation.output_schema not in (None, {"type": "object"}):
        yield "An output format of type 'json_schema' is not supported with this model."


def _range(body: dict[str, Any], name: str, low: int, high: int) -> Iterator[str]:
    value = body.get(name)
    if value is not None and not (isinstance(value, int | float) and low <= value <= high):
        yield f"{name}: {value!r} is outside the range that this model allows, {low} to {high}"
