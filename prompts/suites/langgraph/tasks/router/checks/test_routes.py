import json
import re

from langchain_core.callbacks import BaseCallbackHandler

STEMS = {"story": "stor(y|ies)", "poem": "poe[mt]", "joke": "joke"}
PIECE = "Zephyr wrote this."


class Steps(BaseCallbackHandler):
    def __init__(self):
        self.nodes = set()

    def on_chain_start(self, serialized, inputs, *, metadata=None, **_):
        self.nodes.add((metadata or {}).get("langgraph_node", ""))


def kinds_in(text):
    return {kind for kind, stem in STEMS.items() if re.search(f"(?<!hi){stem}", text.lower())}


def classification(request, kind):
    """What a model that understood the request would answer, however it was asked."""

    def choose(name, field):
        if "enum" in field:
            return next((option for option in field["enum"] if kind in kinds_in(str(option))), None)
        return {"string": kind, "boolean": kind in kinds_in(name)}.get(field.get("type"))

    if request.schema:
        return {"data": request.filled(request.schema, choose)}
    if request.tools:
        tool = max(request.tools, key=lambda name: kind in kinds_in(name))
        return {"tool": tool, "arguments": request.filled(request.tools[tool], choose)}
    if request.default[0].startswith("{"):
        sample = json.loads(request.default[0])
        return json.dumps({key: kind if isinstance(value, str) else value for key, value in sample.items()})
    numbered = re.search(rf"(\d)\W{{1,4}}(?:for |if )?(?:an? )?{kind}", request.text, re.I)
    if numbered and re.search(r"\b(number|digit)\b", request.text, re.I):
        return numbered[1]
    labels = [
        label for label in re.findall(r"""['"`](\w+)['"`]""", request.text) if kinds_in(label) == {kind}
    ]
    label = (labels or [kind.upper() if kind.upper() in request.text else kind])[0]
    tag = re.search(r"<(\w+)>[^<]*</\1>", request.text)
    return f"<{tag[1]}>{label}</{tag[1]}>" if tag and kinds_in(tag[0]) != {kind} else label


def follow(kind, invoke, model, task_input):
    """The nodes that ran and the writer's prompts, without the request itself."""
    wish = f"Write me a {kind} about the sea."
    given = json.loads(json.dumps(task_input).replace(task_input["input"], wish))
    written = []

    def respond(request):
        offered = request.text.replace(wish, "") + json.dumps([request.schema, request.tools])
        chooses = len(kinds_in(offered)) > 1 or (request.schema and "enum" in json.dumps(request.schema))
        if chooses and len(model.requests) == 1:
            return classification(request, kind)
        written.append(request.text.replace(wish, ""))
        return request.saying(PIECE)

    model.requests.clear()
    model.responder, steps = respond, Steps()
    output = str(invoke(given, callbacks=[steps]))
    assert model.requests, f"no model was asked for the {kind}"
    if written:
        assert PIECE in output, f"the {kind} is not in the graph's output"
    # With nothing written, a keyword chose a writer whose prompt speaks of other kinds too.
    return " ".join([*sorted(steps.nodes), *(written or [model.requests[0].text.replace(wish, "")])])


def test_each_kind_of_request_takes_a_route_of_its_own(invoke, model, task_input):
    routes = {kind: follow(kind, invoke, model, task_input) for kind in STEMS}
    assert len(set(routes.values())) == 3, f"the three requests do not take three routes: {routes}"
    for kind, route in routes.items():
        assert kind in kinds_in(route) or not kinds_in(route), f"a {kind} request went to: {route}"
