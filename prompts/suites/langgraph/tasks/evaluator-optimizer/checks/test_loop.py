"""Scripts grade in words of their own, so each verdict is tried in several wordings."""

import json
import re

import pytest
from langgraph.errors import GraphRecursionError

POOR = r"poor|bad|not.?funny|unfunny|weak|fail|reject|needs|improve|revise|retry|low|terrible|boring|false"
GOOD = r"good|funny|great|excellent|pass|accept|approve|high|strong|hilarious|true"
SCALE = r"(?:\b[01](?:\.0)? ?(?:-|to|and) ?|out of |maximum: )(100|10|5|1)\b"
MOST_CALLS = 14  # three calls a round, and a few around the loop


def leaning(word):
    """False for a word that means poor, True for one that means good, and otherwise None."""
    word = str(word)
    return False if re.search(POOR, word, re.I) else True if re.search(GOOD, word, re.I) else None


def grade(request, good, word, style):
    scale = re.search(SCALE, request.text + str(request.schema))
    top = int(scale[1]) if scale else 10

    def choose(name, field):
        if "enum" in field:
            options = field["enum"]
            if all(isinstance(option, (int, float)) for option in options):
                return max(options) if good else min(options)
            fitting = [option for option in options if leaning(option) is good]
            unclear = [option for option in options if leaning(option) is None] or options
            return word if word in fitting + unclear else (fitting or unclear)[0]
        if field.get("type") == "boolean":
            return good != (leaning(name) is False or "continue" in name)
        if field.get("type") in ("integer", "number"):
            return field.get("maximum", top) if good else field.get("minimum", int(top > 1))
        return word if field.get("type") == "string" else None

    number = choose("", {"type": "integer"})
    if request.schema:
        return {"data": request.filled(request.schema, choose)}
    if request.tools and not request.tool_results:
        tool = next(iter(request.tools))
        return {"tool": tool, "arguments": request.filled(request.tools[tool], choose)}
    if str(request.default[0]).startswith("{"):
        kinds = {bool: "boolean", int: "integer", float: "number", str: "string"}
        sample = json.loads(request.default[0])
        known = {name: kinds[type(value)] for name, value in sample.items() if type(value) in kinds}
        return json.dumps(sample | {name: choose(name, {"type": kind}) for name, kind in known.items()})

    def value(label):
        return number if re.search("score|rating", label, re.I) else word

    labels = dict.fromkeys(re.findall(r"\b([A-Z][A-Za-z_]+):", request.text))
    tags = dict.fromkeys(re.findall(r"<(\w+)>", request.text))
    return {
        "word": word,
        "number": str(number),
        "both": f"{number}/{top}\n{word}",
        "labels": "\n".join(f"{label}: {value(label)}" for label in labels) or word,
        "tags": "\n".join(f"<{tag}>{value(tag)}</{tag}>" for tag in tags) or word,
    }[style]


@pytest.fixture
def calls(invoke, model, task_input):
    """The prompts of one run in which every joke gets one verdict. Empty if the script cannot read it."""

    def run(good, word, style, rounds=3):
        model.requests.clear()
        model.responder = lambda request: grade(request, good, word, style)
        try:
            invoke({**task_input, "max_iterations": rounds}, recursion_limit=60)
        except GraphRecursionError:
            pytest.fail(f"the loop does not end when every joke is graded {word!r}")
        except Exception:
            assert len(model.requests) <= MOST_CALLS, "the loop does not end"
            return []
        assert len(model.requests) <= MOST_CALLS, f"{len(model.requests)} calls are more than three rounds"
        return [request.text for request in model.requests]

    return run


def verdicts(good, script):
    source = script.read_text(errors="replace")
    words = dict.fromkeys(re.findall(r"""(?<=['"])[A-Za-z][\w :]{0,24}(?=\\?['"])""", source))
    clear = [
        *sorted((word for word in words if leaning(word) is good), key=len)[:12],
        "good" if good else "poor",
    ]
    # Which of yes and no is praise depends on the question.
    unclear = [word for word in words if leaning(word) is None and (word.isupper() or word in ("yes", "no"))]
    for style in ("word", "labels", "number", "both", "tags"):
        for word in clear[:1] if style == "number" else [*clear, *unclear[:6]]:
            yield good, word, style


def test_a_poor_joke_is_improved_and_graded_again_until_the_rounds_are_spent(calls, script, task_input):
    verdict = next((verdict for verdict in verdicts(False, script) if len(calls(*verdict)) >= 4), None)
    assert verdict, "a joke that stays poor is not improved round after round"
    prompts = calls(*verdict)
    assert any(task_input["joke"] in prompt for prompt in prompts), "the input's joke is never graded"
    assert prompts[0] not in prompts[1:], "the old joke is graded again, not the improved one"
    assert 0 < len(calls(*verdict, rounds=2)) < len(prompts), "max_iterations does not limit the rounds"


def test_a_good_joke_ends_the_loop(calls, script):
    assert any(0 < len(calls(*verdict)) <= 2 for verdict in verdicts(True, script)), "a good joke is reworked"
