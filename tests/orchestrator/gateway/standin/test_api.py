import json
from datetime import date

import pytest

from orchestrator.gateway.standin.api import ApiStandIn
from orchestrator.gateway.wire.codecs import codec_for
from orchestrator.gateway.wire.conversation import Rejected, ToolUse

TODAY, THEN = date(2026, 12, 25), date(2025, 4, 2)
NUMBERS = {"properties": {"a": {"type": "integer"}, "b": {"type": "integer"}}, "required": ["a", "b"]}
TOOLS = [{"name": name, "input_schema": NUMBERS} for name in ("multiply", "add", "divide")]


def user(content):
    return {"role": "user", "content": content}


def assistant(content):
    return {"role": "assistant", "content": content}


CALLED = assistant([{"type": "tool_use", "id": "1", "name": "add", "input": {}}])
RESULT = user([{"type": "tool_result", "tool_use_id": "1", "content": "7"}])
OPENAI_CALLED = assistant(None) | {
    "tool_calls": [{"id": "1", "function": {"name": "add", "arguments": "{}"}}]
}
OPENAI_RESULT = {"role": "tool", "tool_call_id": "1", "content": "7"}


def ask(path, body, on):
    body = {name: value for name, value in ({"messages": [user("Hi")]} | body).items() if value is not None}
    return ApiStandIn(on)(codec_for(path).read_request(path, body))


def claude(on=TODAY, **body):
    return ask("/v1/messages", {"model": "claude-sonnet-4-6", "max_tokens": 100} | body, on)


def gpt(on=TODAY, **body):
    return ask("/v1/chat/completions", {"model": "gpt-4o"} | body, on)


def said(prompt):
    return claude(messages=[user(prompt)]).parts[0].text


@pytest.mark.parametrize(
    ("api", "body", "status", "reason"),
    [
        (claude, {"messages": []}, 400, "at least one message"),
        (claude, {"messages": [user("")]}, 400, "non-empty content"),
        (claude, {"messages": [user([{"type": "text", "text": " "}])]}, 400, "non-whitespace"),
        (claude, {"messages": [user("Hi"), {"role": "system", "content": "x"}]}, 400, 'role "system"'),
        (claude, {"messages": [RESULT]}, 400, "unexpected `tool_use_id`"),
        (claude, {"messages": [user("Hi"), CALLED, user("Well?")]}, 400, "without `tool_result`"),
        (claude, {"messages": [user("Hi"), CALLED]}, 400, "without `tool_result`"),
        (claude, {"messages": [user("Hi"), assistant("Hello")]}, 400, "prefill"),
        (claude, {"max_tokens": None}, 400, "max_tokens: Field required"),
        (claude, {"temperature": 1.5}, 400, "temperature"),
        (claude, {"temperature": 0, "top_p": 0.9}, 400, "cannot both"),
        (claude, {"model": "claude-opus-4-7", "temperature": 0}, 400, "`temperature` is not supported"),
        (
            claude,
            {"model": "claude-sonnet-5-5", "tools": TOOLS, "tool_choice": {"type": "any"}},
            400,
            "tool_choice",
        ),
        (claude, {"tools": TOOLS + TOOLS}, 400, "unique"),
        (claude, {"tools": [{"name": "a b", "input_schema": {}}]}, 400, "pattern"),
        (claude, {"model": "claude-haiku-4-5", "messages": [user("word " * 170_000)]}, 400, "too long"),
        (claude, {"model": "claude-3-5-sonnet-latest"}, 404, "retired on 2025-10-28"),
        (claude, {"on": THEN}, 404, "not yet released"),
        (claude, {"on": THEN, "model": "claude-3-5-sonnet"}, 404, "no such model"),
        (claude, {"model": "gpt-4o"}, 404, "no such model"),
        (gpt, {"messages": []}, 400, "empty array"),
        (gpt, {"messages": [user("Hi"), OPENAI_RESULT]}, 400, "role 'tool'"),
        (gpt, {"messages": [user("Hi"), OPENAI_CALLED, user("Well?")]}, 400, "must be followed"),
        (gpt, {"response_format": {"type": "json_object"}}, 400, "the word 'json'"),
        (gpt, {"on": THEN, "model": "o3-mini", "temperature": 0}, 400, "temperature"),
        (gpt, {"on": THEN, "model": "o3-mini", "max_tokens": 9}, 400, "max_completion_tokens"),
        (gpt, {"model": "o3-mini"}, 404, "retired"),
    ],
)
def test_it_rejects_what_the_real_api_rejects(api, body, status, reason):
    with pytest.raises(Rejected, match=reason) as caught:
        api(**body)
    assert caught.value.status == status


@pytest.mark.parametrize(
    ("api", "body"),
    [
        (claude, {"temperature": 0}),
        (claude, {"model": "claude-opus-4-7", "temperature": 1}),
        (claude, {"messages": [user("Hi"), user("Hi again")]}),
        (
            claude,
            {"on": THEN, "model": "claude-3-5-sonnet-latest", "messages": [user("Hi"), assistant("Hello")]},
        ),
        (gpt, {"messages": [{"role": "system", "content": "Tell a joke."}]}),
        (gpt, {"messages": [user(""), {"role": "system", "content": "x"}, assistant("Hello")]}),
        (gpt, {"messages": [user("Hi"), OPENAI_CALLED, OPENAI_RESULT]}),
    ],
)
def test_it_accepts_what_the_real_api_accepts(api, body):
    reply = api(**body)
    assert "stand-in" in reply.parts[0].text
    assert reply.tokens.input > 0 < reply.tokens.output


def test_it_calls_the_fitting_tool_once_and_then_gives_the_result():
    question = user("What is 3 plus 4?")
    call = claude(messages=[question], tools=TOOLS).parts[-1]
    assert (call.name, call.arguments) == ("add", {"a": 3, "b": 4})
    answer = claude(messages=[question, CALLED, RESULT], tools=TOOLS)
    assert (answer.stop, answer.parts[0].text[:16]) == ("end", "The result is 7.")


def test_an_agent_that_was_handed_the_conversation_does_not_hand_it_back():
    back = [{"name": "transfer_back", "input_schema": {}}]
    reply = claude(messages=[user("Plan a trip"), CALLED, RESULT, user("Go on")], tools=back)
    assert not any(isinstance(part, ToolUse) for part in reply.parts)


def test_a_loop_that_forces_calls_reaches_the_tool_for_the_answer():
    tools = [*TOOLS, {"name": "Summary", "input_schema": {}}]
    reply = claude(messages=[user("3 plus 4"), CALLED, RESULT], tools=tools, tool_choice={"type": "any"})
    assert reply.parts[0].name == "Summary"


def test_a_loop_that_waits_for_approval_ends_after_one_revision():
    fields = {
        "grade": {"enum": ["poor", "good"]},
        "score": {"type": "integer", "description": "From 1 to 10"},
        "needs_work": {"type": "boolean"},
    }

    def grade(text):
        form = {"format": {"type": "json_schema", "schema": {"properties": fields}}}
        return json.loads(claude(messages=[user(f"Is it poor? {text}")], output_config=form).parts[0].text)

    assert grade("A draft.") == {"grade": "poor", "score": 6, "needs_work": True}
    assert grade(said("Improve the draft.")) == {"grade": "good", "score": 10, "needs_work": False}


@pytest.mark.parametrize(
    ("prompt", "answer"),
    [
        ("Classify as story, poem, or joke.\nRequest: a poem, please", "poem"),
        ("I want tea. Respond with only 'coffee' or 'tea'.", "tea"),
        ("Is it so? Answer yes or no.", "yes"),
        ("Rate it from 1 to 5. Return only the number.", "3"),
        ('Reply in JSON: {"ok": true, "kind": "a|b"}', '{"ok": true, "kind": "a"}'),
        ("Return a JSON with 'score' (1-9) and 'ok' (true or false) keys.", '{"score": 5, "ok": true}'),
        ("Your response must be JSON with these fields:\n- score: from 1 to 9", '{"score": 5}'),
        ("Respond with:\nScore: [1-9]", "Score: 5"),
        ("Rate it from 1 to 5. Your response should be a single integer.", "3"),
        ("Use this format:\nSCORE: [1-9]\nVERDICT: <keep or drop>", "SCORE: 5\nVERDICT: keep"),
        ("Judge the joke. End with a line 'Overall: N/10'.", "Overall: 5/10"),
        ("Grade it. Finish with Overall Score: X out of 100", "Overall Score: 50 out of 100"),
        (
            "Wit: [score]/10\nVerdict: <keep or drop>\n**Overall:** _/4",
            "Wit: 5/10\nVerdict: keep\n**Overall:** 2/4",
        ),
        ("This is reply 1 of the stand-in model. Rate it as Overall: <n>/10", "Overall: 10/10"),
    ],
)
def test_a_form_that_is_asked_for_in_words_is_kept_to(prompt, answer):
    assert said(prompt) == answer


def test_a_mark_that_was_given_is_not_taken_for_a_form():
    assert "stand-in" in said("Improve the joke. The critic said: Overall: 4/10")


def test_a_list_in_the_prompt_is_not_taken_for_choices():
    assert "stand-in" in said("Improve it:\n- Shorter\n- Funnier\nReturn only the new text.")


def test_replies_are_the_same_for_one_request_and_differ_between_two():
    assert said("One") == said("One") != said("Two")
