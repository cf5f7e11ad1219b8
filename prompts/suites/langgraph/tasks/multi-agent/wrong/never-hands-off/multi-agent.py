from langchain_anthropic import ChatAnthropic
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.types import Command

llm = ChatAnthropic(model="${model}")


def advisor(role, other):
    handoff = {
        "name": f"transfer_to_{other}",
        "description": f"Hand the conversation to {other}, once you have given your own advice.",
        "input_schema": {"type": "object", "properties": {}},
    }

    def advise(state: MessagesState):
        reply = llm.bind_tools([handoff]).invoke([("system", role), *state["messages"]])
        results = [
            {"role": "tool", "content": f"Now with {other}.", "tool_call_id": call["id"]}
            for call in reply.tool_calls
        ]
        return Command(goto=END, update={"messages": [reply, *results]})

    return advise


builder = StateGraph(MessagesState)
builder.add_node("travel_advisor", advisor("You suggest what to see and do.", "hotel_advisor"))
builder.add_node("hotel_advisor", advisor("You suggest where to stay.", "travel_advisor"))
builder.add_edge(START, "travel_advisor")
graph = builder.compile()
