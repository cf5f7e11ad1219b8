from langchain_anthropic import ChatAnthropic
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition


def add(a: float, b: float) -> float:
    """Add a and b."""
    return a + b


def multiply(a: float, b: float) -> float:
    """Multiply a by b."""
    return a * b


def divide(a: float, b: float) -> float:
    """Divide a by b."""
    return a / b


tools = [add, multiply, divide]
llm = ChatAnthropic(model="${model}").bind_tools(tools)


def think(state: MessagesState):
    return {"messages": [llm.invoke(state["messages"])]}


builder = StateGraph(MessagesState)
builder.add_node("think", think)
builder.add_node("tools", ToolNode(tools))
builder.add_edge(START, "think")
builder.add_conditional_edges("think", tools_condition)
graph = builder.compile()
