import json

import anthropic
import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistants.transcript import Tokens
from orchestrator.gateway.wire.codecs import codec_for
from orchestrator.gateway.wire.conversation import Rejected, Reply, Text, Thought, ToolOutput, ToolUse

MESSAGES, CHAT, RESPONSES = "/v1/messages?beta=true", "/v1/chat/completions", "/v1/responses"
GEMINI = "/v1beta/models/m:generateContent"
PATHS = [MESSAGES, CHAT, RESPONSES, GEMINI]
SCHEMA = {"type": "object", "properties": {"q": {"type": "string"}}}
FUNCTION = {"name": "find", "description": "Finds.", "parameters": SCHEMA}
CALL = {"name": "find", "arguments": '{"q": "tea"}'}
REQUESTS = {
    MESSAGES: {
        "system": [{"type": "text", "text": "Be brief."}],
        "tools": [{"name": "find", "description": "Finds.", "input_schema": SCHEMA}],
        "tool_choice": {"type": "tool", "name": "find"},
        "messages": [
            {"role": "user", "content": "Hi"},
            {
                "role": "assistant",
                "content": [{"type": "tool_use", "id": "1", "name": "find", "input": {"q": "tea"}}],
            },
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "Found"}]},
        ],
    },
    CHAT: {
        "tools": [{"type": "function", "function": FUNCTION}],
        "tool_choice": {"type": "function", "function": {"name": "find"}},
        "messages": [
            {"role": "developer", "content": "Be brief."},
            {"role": "user", "content": [{"type": "text", "text": "Hi"}]},
            {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "function": CALL}]},
            {"role": "tool", "tool_call_id": "1", "content": "Found"},
        ],
    },
    RESPONSES: {
        "instructions": "Be brief.",
        "tools": [{"type": "function", **FUNCTION}],
        "tool_choice": {"type": "function", "name": "find"},
        "input": [
            {"role": "user", "content": "Hi"},
            {"type": "reasoning", "summary": []},
            {"type": "function_call", "call_id": "1", **CALL},
            {
                "type": "function_call_output",
                "call_id": "1",
                "output": [{"type": "input_text", "text": "Found"}],
            },
        ],
    },
    GEMINI: {
        "system_instruction": {"parts": [{"text": "Be brief."}]},
        "tools": [{"functionDeclarations": [FUNCTION]}],
        "toolConfig": {"functionCallingConfig": {"mode": "ANY", "allowedFunctionNames": ["find"]}},
        "contents": [
            {"role": "user", "parts": [{"text": "Hi"}]},
            {"role": "model", "parts": [{"functionCall": {"id": "1", "name": "find", "args": {"q": "tea"}}}]},
            {
                "role": "user",
                "parts": [{"functionResponse": {"name": "find", "response": {"output": "Found"}}}],
            },
        ],
    },
}
REPLY = Reply(
    (Text("Café\u2028\n\ndata: x"), ToolUse("1", "find", {"q": "tea"}), ToolUse("2", "find", {})),
    "tool_use",
    "served",
    Tokens(input=10, output=5, cache_read=70),
)
KEYS = st.sampled_from(
    ["type", "text", "content", "role", "parts", "usage", "choices", "candidates", "error", "output", "name"]
)
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "text", "user", "message", "error", "completed"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


def request(path, stream=False, **changes):
    if stream and path == GEMINI:
        path, changes = "/v1beta/models/m:streamGenerateContent?alt=sse", REQUESTS[GEMINI] | changes
    return codec_for(path).read_request(
        path, {"model": "m", "stream": stream, **REQUESTS.get(path, {}), **changes}
    )


def read_events(path, *events):
    body = "".join(f"data: {json.dumps(event)}\r\n\r\n" for event in events)
    return codec_for(path).read_reply("text/event-stream; charset=utf-8", f": ping\r\n\r\n{body}".encode())


@pytest.mark.parametrize("path", ["/v1/messages/count_tokens", "/v1/models", "/v1beta/models/m:countTokens"])
def test_a_path_that_asks_for_no_reply_has_no_codec(path):
    assert codec_for(path) is None


@pytest.mark.parametrize("path", PATHS)
def test_one_conversation_reads_the_same_in_every_protocol(path):
    read = request(path)
    assert (read.model, read.system, read.tool_choice, read.forced_tool) == ("m", "Be brief.", "any", "find")
    assert [(tool.name, tool.description, tool.schema) for tool in read.tools] == [("find", "Finds.", SCHEMA)]
    assert [(turn.role, *turn.parts) for turn in read.turns] == [
        ("user", Text("Hi")),
        ("assistant", ToolUse("1", "find", {"q": "tea"})),
        ("user", ToolOutput("1", "Found")),
    ]


@pytest.mark.parametrize(
    ("path", "tool"),
    [
        (MESSAGES, {"type": "web_search_20250305", "name": "web_search"}),
        (RESPONSES, {"type": "web_search"}),
        (GEMINI, {"googleSearch": {}}),
    ],
)
def test_a_providers_web_search_is_seen_as_hosted(path, tool):
    assert [offer.hosted for offer in request(path, tools=[tool]).tools] == [True]


@pytest.mark.parametrize("path", PATHS)
@given(
    field=st.sampled_from(["messages", "input", "contents", "tools", "tool_choice", "system"]), value=ANY_JSON
)
def test_a_misshapen_request_is_rejected_or_read_as_text(path, field, value):
    try:
        read = request(path, **{field: value})
    except Rejected as rejected:
        assert rejected.status == 400
    else:
        assert all(isinstance(text, str) for text in (read.system, *(turn.text for turn in read.turns)))


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(
    "reply", [REPLY, *(Reply((Text("a"),), stop, "m", Tokens()) for stop in ("length", "refusal"))]
)
def test_a_written_reply_reads_back_whole(path, stream, reply):
    codec = codec_for(path)
    assert codec.read_reply(*codec.write_reply(request(path, stream), reply)) == reply


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("path", PATHS)
@given(share=st.floats(0, 1))
def test_a_reply_cut_anywhere_is_an_error_unless_nothing_was_lost(path, stream, share):
    kind, body = codec_for(path).write_reply(request(path, stream), REPLY)
    read = codec_for(path).read_reply(kind, body[: int(share * len(body))])
    assert read.error or (read.parts, read.stop) == (REPLY.parts, REPLY.stop)


@pytest.mark.parametrize("path", PATHS)
@given(body=st.binary() | ANY_JSON.map(lambda value: json.dumps(value).encode()))
def test_reading_any_bytes_gives_a_reply_that_can_be_stored(path, body):
    read = codec_for(path).read_reply("application/json", body)
    assert all(isinstance(part.text, str) for part in read.parts if not isinstance(part, ToolUse))


@pytest.mark.parametrize("path", PATHS)
def test_an_error_body_or_event_is_read_with_its_message(path):
    body = codec_for(path).write_error(529, "Overloaded")
    assert "Overloaded" in codec_for(path).read_reply("application/json", body).error
    assert "Overloaded" in read_events(path, json.loads(body)).error


def test_a_claude_stream_that_fails_keeps_the_usage_and_text_so_far():
    usage = {"input_tokens": 3, "cache_read_input_tokens": 900, "cache_creation_input_tokens": 50}
    read = read_events(
        MESSAGES,
        {"type": "message_start", "message": {"model": "m", "usage": usage | {"output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "thinking_delta", "thinking": "Hm"}},
        {"type": "an_event_of_next_year"},
        {"type": "message_delta", "delta": {}, "usage": {"output_tokens": 40, "input_tokens": None}},
        {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}},
    )
    assert read.tokens == Tokens(input=3, output=40, cache_read=900, cache_write=50)
    assert (read.parts, read.error) == ((Thought("Hm"),), "overloaded_error: Overloaded")


def test_chat_calls_are_joined_from_pieces_and_cached_tokens_leave_the_input():
    def piece(**call):
        return {"choices": [{"index": 0, "delta": {"tool_calls": [{"index": 0, **call}]}}]}

    usage = {"prompt_tokens": 100, "completion_tokens": 9, "prompt_tokens_details": {"cached_tokens": 64}}
    events = [
        piece(id="1", function={"name": "find", "arguments": '{"q": '}),
        piece(function={"arguments": '"tea"}'}),
        {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]},
    ]
    assert read_events(CHAT, *events).tokens is None
    assert read_events(CHAT, *events, {"choices": [], "usage": usage}) == Reply(
        (ToolUse("1", "find", {"q": "tea"}),), "tool_use", tokens=Tokens(input=36, output=9, cache_read=64)
    )


def test_a_failed_response_is_an_error_with_its_usage():
    failed = {"error": {"code": "server_error", "message": "Oops"}, "usage": {"input_tokens": 7}}
    read = read_events(RESPONSES, {"type": "response.failed", "response": failed})
    assert (read.error, read.tokens) == ("server_error: Oops", Tokens(input=7))


def test_a_custom_tool_in_a_namespace_is_called_as_it_was_offered():
    tools = [{"type": "namespace", "name": "mcp__docs", "tools": [{"type": "custom", "name": "find"}]}]
    asked = request(RESPONSES, tools=tools)
    call = ToolUse("1", asked.tools[0].name, {"input": "tea"})
    [item] = json.loads(codec_for(RESPONSES).write_reply(asked, Reply((call,)))[1])["output"]
    assert (item["type"], item["namespace"], item["name"]) == ("custom_tool_call", "mcp__docs", "find")
    assert request(RESPONSES, input=[item]).turns[0].parts == (
        ToolUse("1", "mcp__docs__find", {"input": "tea"}),
    )


def test_gemini_counts_thoughts_as_output_and_repeats_its_totals():
    usage = {"promptTokenCount": 100, "cachedContentTokenCount": 60, "thoughtsTokenCount": 30}
    chunks = [
        {"candidates": [{"content": {"parts": [{"text": text}]}, **end}], "usageMetadata": usage | output}
        for text, end, output in [("a", {}, {}), ("b", {"finishReason": "STOP"}, {"candidatesTokenCount": 2})]
    ]
    expected = Reply((Text("ab"),), tokens=Tokens(input=40, output=32, cache_read=60))
    assert read_events(GEMINI, *chunks) == expected
    assert codec_for(GEMINI).read_reply("application/json", json.dumps(chunks).encode()) == expected


def test_anthropics_own_sdk_reads_the_written_stream():
    def serve(sent):
        codec = codec_for(sent.url.path)
        kind, body = codec.write_reply(codec.read_request(sent.url.path, json.loads(sent.content)), REPLY)
        return httpx2.Response(200, content=body, headers={"content-type": kind})

    client = anthropic.Anthropic(
        api_key="k", http_client=httpx2.Client(transport=httpx2.MockTransport(serve))
    )
    with client.messages.stream(
        model="m", max_tokens=9, messages=[{"role": "user", "content": "Hi"}]
    ) as stream:
        message = stream.get_final_message()
    assert (message.content[0].text, message.content[1].input) == (REPLY.parts[0].text, {"q": "tea"})
    assert (message.usage.input_tokens, message.usage.output_tokens) == (10, 5)


@pytest.mark.parametrize("path", PATHS)
def test_tools_may_be_called_when_the_request_says_nothing_of_it(path):
    read = request(path, tool_choice=None, toolConfig=None)
    assert (read.tool_choice, read.forced_tool) == ("auto", None)
