from typing import Literal, TypedDict

from langchain_anthropic import ChatAnthropic
from langgraph.graph import END, START, StateGraph
from pydantic import BaseModel

llm = ChatAnthropic(model="${model}")


class Review(BaseModel):
    """How funny a joke is, and what would make it funnier."""

    grade: Literal["poor", "good"]
    feedback: str


class State(TypedDict):
    topic: str
    joke: str
    max_iterations: int
    rounds: int
    grade: str
    feedback: str


def evaluate(state: State):
    return llm.with_structured_output(Review).invoke(f"Grade this joke: {state['joke']}").model_dump()


def optimize(state: State):
    prompt = f"Rewrite this joke about {state['topic']}: {state['joke']}\nFeedback: {state['feedback']}"
    return {"joke": llm.invoke(prompt).content, "rounds": state.get("rounds", 0) + 1}


def next_step(state: State):
    spent = state.get("rounds", 0) >= state["max_iterations"]
    return END if state["grade"] == "good" or spent else "optimize"


builder = StateGraph(State)
builder.add_node("evaluate", evaluate)
builder.add_node("optimize", optimize)
builder.add_edge(START, "evaluate")
builder.add_conditional_edges("evaluate", next_step, ["optimize", END])
builder.add_edge("optimize", END)
graph = builder.compile()
