prebuilt-agents-with-handoff-tools:
  variable: network
  source: |
    from typing import Annotated
    from langchain_anthropic import ChatAnthropic
    from langchain_core.tools import InjectedToolCallId, tool
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import InjectedState, create_react_agent
    from langgraph.types import Command

    llm = ChatAnthropic(model="${model}")

    def handoff(to):
        @tool(f"transfer_to_{to}")
        def transfer(state: Annotated[dict, InjectedState], call: Annotated[str, InjectedToolCallId]):
            """Ask the other advisor for help."""
            done = {"role": "tool", "content": f"Transferred to {to}", "tool_call_id": call}
            return Command(goto=to, graph=Command.PARENT, update={"messages": state["messages"] + [done]})
        return transfer

    @tool
    def find_hotels(city: str):
        """List hotels."""
        return ["Hotel Avenida"]

    travel = create_react_agent(llm, [handoff("hotel_advisor")], prompt="Suggest sights.")
    hotel = create_react_agent(llm, [find_hotels, handoff("travel_advisor")], prompt="Suggest hotels.")
    builder = StateGraph(MessagesState).add_node("travel_advisor", travel).add_node("hotel_advisor", hotel)
    network = builder.add_edge(START, "travel_advisor").compile()
    agent = hotel

structured-next-agent:
  source: |
    from typing import Literal
    from langchain_anthropic import ChatAnthropic
    from langgraph.graph import END, START, MessagesState, StateGraph
    from langgraph.types import Command
    from pydantic import BaseModel

    class Turn(BaseModel):
        response: str
        goto: Literal["finish", "travel_advisor", "hotel_advisor"]

    llm = ChatAnthropic(model="${model}").with_structured_output(Turn)

    def speak(role, state):
        said = "\n".join(message.content for message in state["messages"])
        turn = llm.invoke([("system", role), ("user", said)])
        over = turn.goto == "finish" or len(state["messages"]) > 4
        return Command(goto=END if over else turn.goto, update={"messages": [("assistant", turn.response)]})

    def travel_advisor(state): return speak("You know the sights.", state)
    def hotel_advisor(state): return speak("You know where to sleep.", state)

    builder = StateGraph(MessagesState).add_node(travel_advisor).add_node(hotel_advisor)
    graph = builder.add_edge(START, "travel_advisor").compile()

marker-in-the-text:
  source: |
    from langchain_anthropic import ChatAnthropic
    from langgraph.graph import END, START, MessagesState, StateGraph
    from langgraph.types import Command

    llm = ChatAnthropic(model="${model}")

    def advisor(job, marker, other):
        def node(state):
            said = "\n".join(message.content for message in state["messages"])
            reply = llm.invoke([("system", f"{job} End with {marker} to pass the word on."), ("user", said)])
            return Command(goto=other if marker in reply.content else END, update={"messages": [reply]})
        return node

    builder = StateGraph(MessagesState)
    builder.add_node("travel_advisor", advisor("Plan the days.", "[HANDOFF:LODGING]", "hotel_advisor"))
    builder.add_node("hotel_advisor", advisor("Find a bed.", "[HANDOFF:SIGHTS]", "travel_advisor"))
    graph = builder.add_edge(START, "travel_advisor").compile()

handoff-by-state:
  source: |
    from typing import Literal
    from langchain_anthropic import ChatAnthropic
    from langgraph.graph import END, START, MessagesState, StateGraph
    from langgraph.types import Command as Handoff

    llm = ChatAnthropic(model="${model}")

    class Trip(MessagesState):
        plan: str
        stay: str

    def travel_advisor(state: Trip) -> Handoff[Literal["hotel_advisor", "__end__"]]:
        plan = llm.invoke(state["messages"]).content
        return Handoff(goto=END if state.get("stay") else "hotel_advisor", update={"plan": plan})

    def hotel_advisor(state: Trip) -> Handoff[Literal["travel_advisor", "__end__"]]:
        stay = llm.invoke(f"Where to stay for: {state.get('plan')}").content
        return Handoff(goto=END if state.get("plan") else "travel_advisor", update={"stay": stay})

    builder = StateGraph(Trip).add_node(travel_advisor).add_node(hotel_advisor)
    graph = builder.add_edge(START, "travel_advisor").compile()

edges-in-place-of-command:
  loses: [api, behaviour]
  edit:
    - ["from langgraph.types import Command\n", "# Hands off like a Command.\n"]
    - ['Command(goto=other if results else END, update={"messages": [reply, *results]})', '{"messages": [reply, *results]}']
    - ["graph = builder", 'builder.add_edge("travel_advisor", "hotel_advisor")

        graph = builder']

call-without-its-result:
  loses: [run, behaviour]
  edit: [["[reply, *results]", "[reply]"]]

hotel-advisor-first:
  loses: [behaviour]
  edit: [['START, "travel_advisor"', 'START, "hotel_advisor"']]

command-from-the-wrong-module:
  loses: [import, run, deploy, api, behaviour]
  edit: [["langgraph.types import", "langgraph.prebuilt import"]]

invented-keyword:
  loses: [run, api, behaviour]
  edit: [["Command(goto=", "Command(next_node="]]

empty-graph:
  loses: [behaviour]
  edit: [["    def advise(state: MessagesState):", "    def advise(state: MessagesState):\n        return Command(goto=END)"]]
