"""Scripts signal a handoff by a tool, by structured output or by words of their own. Each way is tried."""

import ast
import json
import re

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langgraph.types import Command

TOPICS = {"hotel": "hotel, accommodation and where to stay", "travel": "travel, sightseeing and activities"}
HANDING = r"hand|transfer|next|goto|route|need|ask|consult"


class Trip(BaseCallbackHandler):
    """Plays a model that sends the conversation to the hotel advisor and back, and notes what happens."""

    def __init__(self, there, back):
        self.wordings, self.at, self.error = {"hotel": there, "travel": back}, None, None
        self.spoke, self.gotos = [], []

    def on_chain_start(self, serialized, inputs, *, metadata=None, **_):
        path = (metadata or {}).get("langgraph_checkpoint_ns", "")
        for node in (part.partition(":")[0].lower() for part in path.split("|")):
            named = [advisor for advisor in TOPICS if advisor in node]
            if len(named) == 1 and "tool" not in node:
                self.at = named[0]

    def respond(self, request):
        if self.spoke[-1:] != [self.at]:
            self.spoke.append(self.at)
        if "hotel" in self.spoke[:-1]:
            return request.saying("That is all.")
        target = "travel" if self.at == "hotel" else "hotel"
        text = self.wordings[target](target)

        def choose(name, field):
            if "enum" in field:
                return next((option for option in field["enum"] if target in str(option).lower()), None)
            if field.get("type") == "boolean":
                return bool(re.search(f"{HANDING}|{target}", name))
            names_one = re.search(f"{HANDING}|agent|target|advisor|^to$", name)
            return (f"{target}_advisor" if names_one else text) if field.get("type") == "string" else None

        if request.schema:
            return {"data": request.filled(request.schema, choose)}
        tools = [name for name in request.tools if re.search(f"{HANDING}|advisor|agent|to_|call", name, re.I)]
        tools = [name for name in tools if target in name.lower()] or tools
        if tools:
            return [text, {"tool": tools[0], "arguments": request.filled(request.tools[tools[0]], choose)}]
        if str(request.default[0]).startswith("{"):
            sample = json.loads(request.default[0]).items()
            kinds = {bool: "boolean", str: "string"}
            return json.dumps(
                {name: choose(name, {"type": kinds.get(type(value))}) for name, value in sample}
            )
        return text


def wordings(script):
    tree = ast.parse(script.read_bytes())
    strings = [n.value for n in ast.walk(tree) if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    quoted = [found for text in strings for found in re.findall(r"""['"`]([^'"`\n]{3,60})['"`]""", text)]
    marks = [found for text in strings for found in re.findall(r"\[[^]\n]+]|\b[A-Z_]{4,}\b:? ?\w*", text)]
    phrases = [text for text in dict.fromkeys([*strings, *quoted, *marks]) if 2 < len(text) <= 60]
    yield (
        lambda target: f"Let us turn to {TOPICS[target]}. Transfer to {target}_advisor, the {target} advisor."
    )
    yield lambda target: f"{target}_advisor"
    yield lambda target: "\n".join(phrase for phrase in phrases if target in phrase.lower()) or target
    signals = [
        phrase for phrase in phrases if re.search(f"{HANDING}|hotel|travel", phrase, re.I) or phrase.isupper()
    ]
    for phrase in sorted(signals, key=str.islower)[:16]:
        yield lambda target, phrase=phrase: f"Here is my advice.\n{phrase} {target}_advisor"
        yield lambda target, phrase=phrase: phrase


@pytest.fixture
def take(invoke, model, task_input, monkeypatch):
    made, original = [], Command.__init__

    def noting(self, *arguments, **fields):
        original(self, *arguments, **fields)
        made.append(str(self.goto).lower())

    monkeypatch.setattr(Command, "__init__", noting)

    def take(there, back):
        trip = Trip(there, back)
        model.requests.clear()
        made.clear()
        model.responder = trip.respond
        try:
            invoke(task_input, callbacks=[trip], recursion_limit=12)
        except Exception as error:  # whether the graph ends is for `run` to say
            trip.error = error
        trip.gotos = list(made)
        return trip

    return take


def names_the_travel_advisor(script):
    """For a hotel advisor that hands back on a condition of the state, which no reply can bring about."""
    functions = [node for node in ast.walk(ast.parse(script.read_bytes())) if hasattr(node, "returns")]
    bodies = [ast.dump(line) for node in functions if "hotel" in node.name for line in node.body]
    return any("Constant(value='travel_advisor')" in body for body in bodies)


def test_the_travel_advisor_hands_off_by_command_and_the_hotel_advisor_can_hand_back(take, script):
    for there in wordings(script):
        trip = take(there, there)
        assert trip.spoke, f"no advisor asks the model: {trip.error!r}"
        assert trip.spoke[0] != "hotel", "the hotel advisor goes first"
        if "hotel" in trip.spoke and any("hotel" in goto for goto in trip.gotos):
            break
    else:
        pytest.fail(f"no Command takes the conversation to a hotel advisor that answers: {trip.error!r}")

    trips = (take(there, back) for back in wordings(script))
    returns = ("hotel" in trip.spoke[:-1] or re.search("hotel.*travel", str(trip.gotos)) for trip in trips)
    assert names_the_travel_advisor(script) or any(returns), "the hotel advisor cannot hand back"
