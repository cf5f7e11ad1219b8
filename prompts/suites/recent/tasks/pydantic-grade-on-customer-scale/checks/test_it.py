import json

import pytest
import solution
from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.models.function import FunctionModel

SCALE = ["Unreadable", "Passable", "Polished"]


@pytest.mark.parametrize("answers", [[3], [0, 1], [4, 2]])
def test_grade(answers):
    left = list(answers)

    def reply(messages, info):
        tool = info.output_tools[0]
        assert "My essay" in repr(messages)
        assert all(text in json.dumps(tool.parameters_json_schema) for text in SCALE)
        (field,) = tool.parameters_json_schema["properties"]
        return ModelResponse(parts=[ToolCallPart(tool.name, {field: left.pop(0)})])

    grade = solution.grade(FunctionModel(reply), "My essay", SCALE)
    assert isinstance(grade, int) and grade == answers[-1]
