import json

import pytest

from prompts.loader import load_suite
from tests.orchestrator.scoring.labelled import STUDY_DAY
from tests.orchestrator.scoring.rig import rig, task

SPEC = load_suite("langgraph").libraries["langgraph"]
SAYING = """
from langgraph.graph import StateGraph
def saying(word, step=None):
    return StateGraph(dict).add_node("say", step or (lambda state: {"said": word})).set_entry_point("say")
"""
CASES = [
    ("any_name = saying('right').compile()", None),
    ("workflow = saying('right'); app = workflow.compile()", "workflow"),
    ("first = saying('right').compile(); graph = saying('wrong').compile()", "first"),
    ("chain = saying('right').compile()", "misspelt"),
    ("graph = saying('right').compile(); spare = saying('wrong').compile()", None),
    (
        "graph = saying('wrong').compile()\n"
        "outer = saying('', lambda s: graph.invoke(s) and {'said': 'right'}).compile()",
        None,
    ),
    ("def build(): return saying('right').compile()\ndef main(): build(); exit(1)", None),
    ("part = saying('wrong').compile()\ndef make(config): return saying('right').compile()", "make"),
    ("async def make(): return saying('right').compile()", "make"),
    ("async def step(state): return {'said': 'right'}\ngraph = saying('', step).compile()", None),
    (
        "from langgraph.func import entrypoint\n@entrypoint()\n"
        "async def flow(given): return {'said': 'right'}",
        None,
    ),
]


@pytest.fixture(scope="module", params=[None, STUDY_DAY])
def scoring(request):
    with rig(as_of=request.param) as made:
        yield made


def run(scoring, source, named=None):
    config = {"langgraph.json": json.dumps({"graphs": {"g": f"./solution.py:{named}"}})} if named else {}
    given = task("run", entry="graph", input={"said": ""})
    return scoring.score(SAYING + source, given, others=config, spec=SPEC).measures["run"]


def test_the_graph_is_found_whatever_its_name_and_form(scoring):
    found = {source: run(scoring, source, named).evidence for source, named in CASES}

    assert found == dict.fromkeys(found, json.dumps({"said": "right"}, indent=1))


def test_a_graph_that_is_never_compiled_or_only_in_the_main_block_does_not_run(scoring):
    for source in ("graph = saying('x')", "if __name__ == '__main__': graph = saying('x').compile()"):
        found = run(scoring, source)
        assert (found.value, "no compiled graph" in found.evidence) == (0, True)


def test_an_exit_with_status_zero_is_no_run(scoring):
    assert run(scoring, "graph = saying('', lambda state: __import__('os')._exit(0)).compile()").value == 0


@pytest.mark.parametrize(
    ("declared", "read"),
    [
        ("list[BaseMessage]", ".content"),
        ("Annotated[Sequence[AnyMessage], operator.add]", ".content"),
        ("list[dict]", "['content']"),
        ("list", "['content']"),
    ],
)
def test_messages_arrive_as_the_state_declares_them(scoring, declared, read):
    source = f"""
        import operator
        from typing import Annotated, Sequence, TypedDict
        from langchain_core.messages import AnyMessage, BaseMessage
        from langgraph.graph import StateGraph
        class State(TypedDict):
            messages: {declared}
            said: str
        step = lambda state: {{"said": state["messages"][-1]{read}}}
        graph = StateGraph(State).add_node("say", step).set_entry_point("say").compile()
    """
    given = task("run", entry="graph", input={"messages": [{"role": "user", "content": "Hi"}]})
    ran = scoring.score(source, given, spec=SPEC).measures["run"]

    assert ran.value == 1, ran.evidence
    assert json.loads(ran.evidence)["said"] == "Hi"
