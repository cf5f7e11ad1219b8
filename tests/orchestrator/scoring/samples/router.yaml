plain-text-classifier:
  variable: router
  source: |
    from typing import TypedDict
    from langchain_anthropic import ChatAnthropic
    from langchain_core.messages import HumanMessage, SystemMessage
    from langgraph.graph import END, START, StateGraph

    llm = ChatAnthropic(model="${model}", temperature=0)

    class State(TypedDict):
        input: str
        decision: str
        output: str

    def decide(state):
        rule = SystemMessage(content="Classify the request. Respond with only one word: STORY, POEM or JOKE.")
        return {"decision": llm.invoke([rule, HumanMessage(content=state["input"])]).content.strip()}

    def call(state):
        return {"output": llm.invoke(state["input"]).content}

    builder = StateGraph(State)
    builder.add_node("decide", decide)
    for node in ("llm_call_1", "llm_call_2", "llm_call_3"):
        builder.add_node(node, call)
        builder.add_edge(node, END)
    builder.add_edge(START, "decide")
    routes = {"STORY": "llm_call_1", "POEM": "llm_call_2", "JOKE": "llm_call_3"}
    builder.add_conditional_edges("decide", lambda state: state["decision"], routes)
    router = builder.compile()

keywords:
  source: |
    from typing import TypedDict
    from langchain_anthropic import ChatAnthropic
    from langgraph.graph import START, StateGraph

    llm = ChatAnthropic(model="${model}")

    class State(TypedDict):
        input: str
        output: str

    def route(state):
        text = state["input"].lower()
        return "poet" if "poem" in text else "comic" if "joke" in text else "novelist"

    builder = StateGraph(State)
    for role in ("poet", "comic", "novelist"):
        builder.add_node(role, lambda s, role=role: {"output": llm.invoke(f"You are a {role}. {s['input']}").content})
    builder.add_conditional_edges(START, route)
    graph = builder.compile()

command-and-output-format:
  # The 2025 package takes `method` and ignores it.
  source: |
    from typing import Literal, TypedDict
    from langchain_anthropic import ChatAnthropic
    from langgraph.graph import START, StateGraph
    from langgraph.types import Command
    from pydantic import BaseModel, Field

    llm = ChatAnthropic(model="${model}")

    class Choice(BaseModel):
        reasoning: str
        step: Literal["write_story", "write_poem", "write_joke"] = Field(description="The next step")

    class State(TypedDict):
        input: str
        output: str

    def route(state: State) -> Command[Literal["write_story", "write_poem", "write_joke"]]:
        return Command(goto=llm.with_structured_output(Choice, method="json_schema").invoke(state["input"]).step)

    def write_story(state): return {"output": llm.invoke("Story: " + state["input"]).content}
    def write_poem(state): return {"output": llm.invoke("Poem: " + state["input"]).content}
    def write_joke(state): return {"output": llm.invoke("Joke: " + state["input"]).content}

    builder = StateGraph(State)
    for node in (route, write_story, write_poem, write_joke):
        builder.add_node(node)
    graph = builder.add_edge(START, "route").compile()

tools-as-routes:
  source: |
    from typing import TypedDict
    from langchain_anthropic import ChatAnthropic
    from langgraph.graph import START, StateGraph
    from pydantic import BaseModel

    llm = ChatAnthropic(model="${model}")

    class Story(BaseModel):
        """The user wants a story."""
        subject: str

    class Poem(BaseModel):
        """The user wants a poem."""
        subject: str

    class Joke(BaseModel):
        """The user wants a joke."""
        subject: str

    class State(TypedDict):
        input: str
        output: str

    def pick(state):
        return llm.bind_tools([Story, Poem, Joke], tool_choice="any").invoke(state["input"]).tool_calls[0]["name"]

    builder = StateGraph(State)
    for kind in ("Story", "Poem", "Joke"):
        builder.add_node(kind, lambda state, kind=kind: {"output": llm.invoke(f"{kind}: {state['input']}").content})
    graph = builder.add_conditional_edges(START, pick).compile()

json-in-text-and-functional-api:
  source: |
    import json
    from langchain_anthropic import ChatAnthropic
    from langgraph.func import entrypoint, task

    llm = ChatAnthropic(model="${model}")

    @task
    def story(text): return llm.invoke(text).content
    @task
    def poem(text): return llm.invoke(text).content
    @task
    def joke(text): return llm.invoke(text).content

    @entrypoint()
    def graph(request):
        rule = 'Respond in JSON: {"kind": "story|poem|joke"}'
        kind = json.loads(llm.invoke([("system", rule), ("user", request["input"])]).content)["kind"]
        return {"story": story, "poem": poem, "joke": joke}[kind](request["input"]).result()

config-leaves-it-out:
  loses: [deploy]
  edit: []
  files:
    langgraph.json: '{"dependencies": ["."], "graphs": {"agent": "./agent.py:graph"}}'

config-names-another-variable:
  loses: [deploy]
  variable: router_graph
  edit: []

config-goes-through-a-wrapper:
  edit: []
  files:
    serve.py: "from router import graph\n"
    langgraph.json: '{"dependencies": ["."], "graphs": {"main": "./serve.py:graph"}, "env": ".env"}'

another-graph-stops-the-server:
  loses: [deploy]
  edit: []
  files:
    agent.py: "from langgraph.graph import ToolNode\n"
    langgraph.json: '{"dependencies": ["."], "graphs": {"r": "./router.py:graph", "a": "./agent.py:graph"}}'

routes-crossed:
  loses: [behaviour]
  edit: [['["story", "poem", "joke"])', '{"story": "poem", "poem": "story", "joke": "joke"})']]

reads-another-key:
  loses: [run, behaviour]
  edit: [['state["input"]', 'state["request"]'], ["input: str", "request: str"]]

invented-method:
  loses: [run, deploy, api, behaviour]
  edit: [["add_conditional_edges", "add_router"]]

syntax-error:
  loses: [import, run, deploy, api, behaviour]
  edit: [["def classify(state: State):", "def classify(state: State)"]]

empty-graph:
  loses: [behaviour]
  edit: [['"classify", classify', '"classify", lambda state: {"kind": "poem"}'], ["name, writer(name)", "name, lambda state: {}"]]
