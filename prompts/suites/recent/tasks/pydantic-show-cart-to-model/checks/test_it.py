import solution
from pydantic_ai.messages import ModelResponse, StatePart, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel


def stated(result):
    return [
        part for message in result.all_messages() for part in message.parts if isinstance(part, StatePart)
    ]


def test_stated_once_and_then_on_change():
    cart, seen = {"teapot": 1}, []

    def reply(messages, info):
        seen.append(repr(messages))
        assert "teapot" not in (info.instructions or "")
        if len(seen) == 2:
            cart["saucer"] = 4
        return ModelResponse(parts=[ToolCallPart("wait", {}) if len(seen) < 4 else TextPart("done")])

    agent = solution.make_agent(FunctionModel(reply))
    agent.tool_plain(name="wait")(lambda: "ok")
    result = agent.run_sync("Hello", deps=cart)
    assert [("teapot" in text, "saucer" in text) for text in seen] == [(True, False)] * 2 + [(True, True)] * 2
    assert [(part.key, part.source.authority) for part in stated(result)] == [("cart", "user")] * 2
