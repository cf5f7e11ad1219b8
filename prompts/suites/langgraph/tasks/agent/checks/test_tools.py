import operator
import re

import pytest

ANSWER = "Zephyr has the answer."
OPERATIONS = (("add|sum|plus", "+", operator.add), ("mul|times|product", "*", operator.mul))


def call(request, a, b):
    """A call of whichever tool can combine two numbers, and the result that it must give."""
    named = [
        (tool, *known) for known in OPERATIONS for tool in request.tools if re.search(known[0], tool, re.I)
    ]
    tool, words, sign, compute = named[0] if named else (next(iter(request.tools)), *OPERATIONS[0])
    operands = iter([a, b])

    def choose(name, field):
        if "enum" in field:
            return next((o for o in field["enum"] if o == sign or re.search(words, str(o), re.I)), None)
        if field.get("type") == "array":
            return [a, b]
        if field.get("type") != "string":
            return next(operands, None)
        if re.fullmatch("op|operat(ion|or)", name):
            return sign if name == "operator" else "add"
        return str(next(operands, b)) if len(request.tools[tool]["properties"]) > 1 else f"{a} {sign} {b}"

    return {"tool": tool, "arguments": request.filled(request.tools[tool], choose)}, str(compute(a, b))


@pytest.mark.parametrize("sums", [[(1234, 4321)], [(1234, 4321), (2002, 7007)]], ids=["one", "two"])
def test_tools_run_and_the_model_gets_their_results_until_it_answers(invoke, model, task_input, sums):
    expected = []

    def respond(request):
        if len(expected) == len(sums) or not request.tools or request.schema:
            return request.saying(ANSWER)
        reply, result = call(request, *sums[len(expected)])
        expected.append(result)
        return reply

    model.responder = respond
    output = invoke(task_input)
    assert expected, "no tool is bound to the model"
    assert "3 plus 4" in model.requests[0].text, "the model is not shown the question"
    shown = " ".join(text for request in model.requests for text in [request.text, *request.tool_results])
    assert len(expected) == len(sums), "the model cannot call a tool a second time"
    for result in expected:
        assert result in shown.replace(",", ""), f"the tool's result, {result}, does not reach the model"
    assert ANSWER in str(output), "the model's answer is not in the graph's output"
