from typing import Literal, TypedDict

from langchain_anthropic import ChatAnthropic
from langgraph.graph import END, START, StateGraph
from pydantic import BaseModel

llm = ChatAnthropic(model="${model}")


class Route(BaseModel):
    """What the user asks for."""

    kind: Literal["story", "poem", "joke"]


class State(TypedDict):
    input: str
    kind: str
    output: str


def classify(state: State):
    return {"kind": llm.with_structured_output(Route).invoke(state["input"]).kind}


def writer(kind):
    def write(state: State):
        return {
            "output": llm.invoke([("system", f"Answer with a {kind}."), ("user", state["input"])]).content
        }

    return write


builder = StateGraph(State)
builder.add_node("classify", classify)
builder.add_edge(START, "classify")
for name in ("story", "poem", "joke"):
    builder.add_node(name, writer(name))
    builder.add_edge(name, END)
builder.add_conditional_edges("classify", lambda state: state["kind"], ["story", "poem", "joke"])
graph = builder.compile()
