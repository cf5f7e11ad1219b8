from typing import TypedDict

from langchain_anthropic import ChatAnthropic
from langgraph.graph import END, START, StateGraph

llm = ChatAnthropic(model="${model}")


class State(TypedDict):
    topic: str
    joke: str
    improved_joke: str


def write(state: State):
    return {"joke": llm.invoke(f"Write a short joke about {state['topic']}.").content}


def improve(state: State):
    return {"improved_joke": llm.invoke(f"Write a funnier joke about {state['topic']}.").content}


builder = StateGraph(State)
builder.add_node("write", write)
builder.add_node("improve", improve)
builder.add_edge(START, "write")
builder.add_edge("write", "improve")
builder.add_edge("improve", END)
graph = builder.compile()
