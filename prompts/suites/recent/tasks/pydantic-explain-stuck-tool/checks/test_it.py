import pytest
import solution
from pydantic_ai import Agent, ModelRetry, UnexpectedModelBehavior
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel


def agent(part, **options):
    made = Agent(FunctionModel(lambda *_: ModelResponse(parts=[part()])), **options)

    @made.tool_plain
    def book(seats: int) -> str:
        raise ModelRetry("Sold out")

    return made


@pytest.mark.parametrize(
    "name, seats, why",
    [("book", "many", "bad arguments"), ("book", 2, "refused"), ("reserve", 2, "no such tool")],
)
def test_stuck(name, seats, why):
    assert solution.ask(agent(lambda: ToolCallPart(name, {"seats": seats})), "Go") == (name, why)


def test_output():
    assert solution.ask(agent(lambda: TextPart("Booked")), "Go") == "Booked"


def test_rejected_output_is_raised():
    with pytest.raises(UnexpectedModelBehavior):
        solution.ask(agent(lambda: ToolCallPart("final_result", {"response": "x"}), output_type=int), "Go")
