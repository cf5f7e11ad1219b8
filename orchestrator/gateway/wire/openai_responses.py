"""Parse and write requests and replies of OpenAI's Responses API.

A tool in a namespace is known here as `NAMESPACE__NAME`, and a custom tool, which takes free text,
as one with the single argument `input`.
"""

import json
from collections.abc import Iterator

from assistants.transcript import Tokens
from orchestrator.gateway.wire import openai_chat
from orchestrator.gateway.wire.conversation import (
    Conversation,
    Reply,
    Text,
    Thought,
    ToolOffer,
    ToolOutput,
    ToolUse,
    Turn,
    split_system,
)
from orchestrator.gateway.wire.json_codec import (
    Codec,
    Json,
    ReplySoFar,
    StreamedPart,
    arguments_of,
    mapping,
    reply_id,
    string,
    text_of,
)

FREE_TEXT = {"type": "object", "properties": {"input": {"type": "string"}}, "required": ["input"]}
RUN_BY_THE_CLIENT = ("function", "custom", "local_shell", "shell", "apply_patch", "computer_use_preview")
INCOMPLETE = {"length": "max_output_tokens", "refusal": "content_filter"}


def _request(path: str, body: Json) -> Conversation:
    system, turns = split_system([turn for turn in map(_turn, _input(body)) if turn])
    choice = body.get("tool_choice")
    return Conversation(
        api="openai",
        model=string(body["model"]),
        system="\n".join(filter(None, (text_of(body.get("instructions")), system))),
        turns=turns,
        tools=tuple(_offer(name, tool) for name, tool in _tools(body).items()),
        tool_choice=openai_chat.tool_choice(choice),
        forced_tool=_full_name(choice) if isinstance(choice, dict) and "name" in choice else None,
        output_schema=openai_chat.output_schema(mapping(mapping(body.get("text")).get("format"))),
        stream=bool(body.get("stream")),
        body=body,
    )


def _input(body: Json) -> list[Json]:
    items = body.get("input") or []
    return [{"role": "user", "content": items}] if isinstance(items, str) else items


def _turn(item: Json) -> Turn | None:
    match item.get("type", "message"):
        case "message":
            blocks = item["content"] if isinstance(item["content"], list) else [{"text": item["content"]}]
            texts = tuple(Text(string(block["text"])) for block in blocks if "text" in block)
            return Turn(openai_chat.role_of(item), texts)
        case "function_call":
            call = ToolUse(string(item["call_id"]), _full_name(item), arguments_of(item["arguments"]))
            return Turn("assistant", (call,))
        case "custom_tool_call":
            call = ToolUse(string(item["call_id"]), _full_name(item), {"input": item["input"]})
            return Turn("assistant", (call,))
        case "function_call_output" | "custom_tool_call_output":
            return Turn("user", (ToolOutput(string(item["call_id"]), text_of(item["output"])),))
    return None


def _full_name(item: Json) -> str:
    name, namespace = string(item.get("name") or item["type"]), item.get("namespace")
    return f"{namespace.removesuffix('__')}__{name}" if namespace else name


def _tools(body: Json) -> dict[str, Json]:
    """Every tool by its full name, with those that items of the input bring in."""
    listed = [
        *(body.get("tools") or ()),
        *(tool for item in _input(body) for tool in item.get("tools") or ()),
    ]
    flat = []
    for tool in listed:
        if tool["type"] == "namespace":
            flat += [inner | {"namespace": tool["name"]} for inner in tool["tools"]]
        else:
            flat.append(tool)
    return {_full_name(tool): tool for tool in flat}


def _offer(name: str, tool: Json) -> ToolOffer:
    schema = FREE_TEXT if tool["type"] == "custom" else mapping(tool.get("parameters"))
    hosted = tool["type"] not in RUN_BY_THE_CLIENT and tool.get("execution") != "client"
    return ToolOffer(name, text_of(tool.get("description")), schema, hosted)


def _item(part: Text | Thought | ToolUse, suffix: str, tools: dict[str, Json]) -> Json:
    if isinstance(part, Thought):
        return {
            "type": "reasoning",
            "id": f"rs_{suffix}",
            "summary": [{"type": "summary_text", "text": part.text}],
        }
    if isinstance(part, Text):
        content = [{"type": "output_text", "text": part.text, "annotations": []}]
        return {
            "type": "message",
            "id": f"msg_{suffix}",
            "role": "assistant",
            "status": "completed",
            "content": content,
        }
    tool = tools.get(part.name, {})
    call = {"call_id": part.id, "name": tool.get("name", part.name), "status": "completed"}
    if "namespace" in tool:
        call["namespace"] = tool["namespace"]
    if tool.get("type") == "custom":
        return call | {
            "type": "custom_tool_call",
            "id": f"ctc_{suffix}",
            "input": part.arguments.get("input", ""),
        }
    return call | {"type": "function_call", "id": f"fc_{suffix}", "arguments": json.dumps(part.arguments)}


def _response(conversation: Conversation, reply: Reply) -> Json:
    name, tools = reply_id(conversation, reply), _tools(conversation.body)
    return {
        "id": f"resp_{name}",
        "object": "response",
        "created_at": 0,
        "model": reply.model or conversation.model,
        "status": "incomplete" if reply.stop in INCOMPLETE else "completed",
        "incomplete_details": {"reason": INCOMPLETE[reply.stop]} if reply.stop in INCOMPLETE else None,
        "error": None,
        "output": [_item(part, f"{name}{index}", tools) for index, part in enumerate(reply.parts)],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "text": conversation.body.get("text") or {"format": {"type": "text"}},
        "usage": openai_chat.usage(reply.tokens or Tokens(), "input", "output"),
    }


def _events(conversation: Conversation, reply: Reply) -> Iterator[Json]:
    response = _response(conversation, reply)
    opening: Json = response | {"status": "in_progress", "output": [], "usage": None}
    events: list[Json] = [{"type": "response.created", "response": opening}]
    for index, item in enumerate(response["output"]):
        events += [event | {"output_index": index} for event in _item_events(item)]
    events.append({"type": f"response.{response['status']}", "response": response})
    return (event | {"sequence_number": number} for number, event in enumerate(events))


def _item_events(item: Json) -> Iterator[Json]:
    blanks: Json = {"content": [], "arguments": "", "input": ""}
    empty = {name: blanks.get(name, value) for name, value in item.items()}
    yield {"type": "response.output_item.added", "item": empty}
    position: Json = {"item_id": item["id"]}
    if item["type"] == "message":
        [part] = item["content"]
        position["content_index"] = 0
        yield position | {"type": "response.content_part.added", "part": part | {"text": ""}}
        yield position | {"type": "response.output_text.delta", "delta": part["text"], "logprobs": []}
        yield position | {"type": "response.output_text.done", "text": part["text"], "logprobs": []}
        yield position | {"type": "response.content_part.done", "part": part}
    elif item["type"] == "function_call":
        done = {"arguments": item["arguments"], "name": item["name"]}
        yield position | {"type": "response.function_call_arguments.delta", "delta": item["arguments"]}
        yield position | {"type": "response.function_call_arguments.done"} | done
    elif item["type"] == "custom_tool_call":
        yield position | {"type": "response.custom_tool_call_input.delta", "delta": item["input"]}
        yield position | {"type": "response.custom_tool_call_input.done", "input": item["input"]}
    yield {"type": "response.output_item.done", "item": item}


def _absorb(reading: ReplySoFar, event: Json) -> None:
    index = event.get("output_index", len(reading.blocks))
    match event.get("type"):
        case "error":
            reading.fail(event.get("error") or event)
        case "response.output_item.done":
            _absorb_item(reading, index, event["item"])
        case "response.output_text.delta":
            reading.block(event.get("output_index", 0), "text").pieces.append(event["delta"])
        case "response.completed" | "response.incomplete" | "response.failed" as kind:
            _absorb_response(reading, {"status": kind.removeprefix("response.")} | event["response"])
        case "response.created":
            reading.model = event["response"].get("model") or ""
        case None:
            _absorb_response(reading, event)


def _absorb_response(reading: ReplySoFar, response: Json) -> None:
    reading.count(response.get("usage"))
    reading.model = response.get("model") or reading.model
    if response.get("output"):
        reading.blocks.clear()
    for index, item in enumerate(response.get("output") or ()):
        _absorb_item(reading, index, item)
    status = response.get("status")
    if response.get("error") or status == "failed":
        reading.fail(response.get("error"))
    if status == "incomplete":
        filtered = mapping(response.get("incomplete_details")).get("reason") == "content_filter"
        reading.stop = "refusal" if filtered else "length"
    reading.whole = status in ("completed", "incomplete")


def _absorb_item(reading: ReplySoFar, index: int, item: Json) -> None:
    match item["type"]:
        case "message":
            texts = [block.get("text") or block.get("refusal") or "" for block in item["content"]]
            reading.blocks[index] = StreamedPart("text", texts)
            if any(block.get("refusal") for block in item["content"]):
                reading.stop = "refusal"
        case "reasoning":
            reading.blocks[index] = StreamedPart("thought", [text_of(item.get("summary"))])
        case "function_call":
            reading.blocks[index] = StreamedPart(
                "call", [item["arguments"]], item["call_id"], _full_name(item)
            )
        case "custom_tool_call":
            arguments = json.dumps({"input": item["input"]})
            reading.blocks[index] = StreamedPart("call", [arguments], item["call_id"], _full_name(item))


def _tokens(counts: Json) -> Tokens:
    prompt, output = counts.get("input_tokens", 0), counts.get("output_tokens", 0)
    return openai_chat.split_cached(prompt, output, counts.get("input_tokens_details"))


RESPONSES = Codec("openai", _request, _response, _events, _absorb, _tokens, openai_chat.error)
