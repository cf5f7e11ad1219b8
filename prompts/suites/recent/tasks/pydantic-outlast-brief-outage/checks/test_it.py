import time

import pytest
import solution
from pydantic_ai.exceptions import ModelAuthenticationError, ModelUnavailableError
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel


def agent(error, failures, rounds, pause=0.01):
    calls = []

    def model(name):
        def reply(messages, info):
            calls.append(name)
            if len(calls) <= failures:
                raise error(model_name=name, message="no")
            return ModelResponse(parts=[TextPart(name)])

        return FunctionModel(reply, model_name=name)

    return solution.make_agent(model("a"), model("b"), rounds, pause), calls


def test_recovers():
    made, calls = agent(ModelUnavailableError, 5, 3)
    assert made.run_sync("Hello").output == "b"
    assert calls == list("ababab")


@pytest.mark.parametrize(
    "error, expected", [(ModelUnavailableError, "abab"), (ModelAuthenticationError, "ab")]
)
def test_gives_up(error, expected):
    made, calls = agent(error, 99, 2)
    with pytest.raises(Exception):  # noqa: B017 (the prompt names no type)
        made.run_sync("Hello")
    assert calls == list(expected)


def test_waits():
    made, _calls = agent(ModelUnavailableError, 2, 2, pause=2.6)
    start = time.monotonic()
    assert made.run_sync("Hello").output == "a"
    assert time.monotonic() - start >= 1.25
