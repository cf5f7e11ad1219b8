templates-and-main-block:
  variable: app
  source: |
    import os
    from typing import TypedDict
    from dotenv import load_dotenv
    from langchain_anthropic import ChatAnthropic
    from langchain_core.output_parsers import StrOutputParser
    from langchain_core.prompts import ChatPromptTemplate
    from langgraph.graph import StateGraph, END

    load_dotenv(override=True)
    model = ChatAnthropic(model="${model}", temperature=0.7, api_key=os.getenv("ANTHROPIC_API_KEY"))

    class JokeState(TypedDict):
        topic: str
        joke: str
        final: str

    def chain(template):
        prompt = ChatPromptTemplate.from_messages([("system", "You are a comedian."), ("human", template)])
        return prompt | model | StrOutputParser()

    workflow = StateGraph(JokeState)
    workflow.add_node("draft", lambda state: {"joke": chain("A joke about {topic}, please.").invoke(state)})
    workflow.add_node("polish", lambda state: {"final": chain("Improve it: {joke}").invoke(state)})
    workflow.set_entry_point("draft")
    workflow.add_edge("draft", "polish")
    workflow.add_edge("polish", END)
    app = workflow.compile()

    if __name__ == "__main__":
        print(app.invoke({"topic": input("Topic? ")}))
  files:
    .env: "ANTHROPIC_API_KEY=your-key-here\nANTHROPIC_BASE_URL=http://127.0.0.1:9\n"

functional-api-with-checkpointer:
  variable: workflow
  # The server refuses a graph that brings its own checkpointer.
  loses: [deploy]
  source: |
    from langchain.chat_models import init_chat_model
    from langgraph.checkpoint.memory import MemorySaver
    from langgraph.func import entrypoint, task

    llm = init_chat_model("anthropic:${model}")

    @task
    def write(topic: str):
        return llm.invoke(f"Write a joke about {topic}").content

    @task
    def improve(joke: str):
        return llm.invoke(f"Add wordplay to this joke: {joke}").content

    @entrypoint(checkpointer=MemorySaver())
    def workflow(request: dict):
        return {"joke": improve(write(request["topic"]).result()).result()}

async-nodes-and-pydantic-state:
  source: |
    from __future__ import annotations
    from typing import Optional
    from langchain_anthropic import ChatAnthropic
    from langgraph.graph import START, StateGraph
    from pydantic import BaseModel

    class Joke(BaseModel):
        """A joke."""
        setup: str
        punchline: str

    class State(BaseModel):
        topic: str
        first: Optional[Joke] = None
        second: Optional[Joke] = None

    llm = ChatAnthropic(model="${model}").with_structured_output(Joke)

    async def write(state: State):
        return {"first": await llm.ainvoke(f"Joke about {state.topic}")}

    async def improve(state: State):
        return {"second": await llm.ainvoke(f"Improve: {state.first.setup} {state.first.punchline}")}

    graph = StateGraph(State).add_sequence([write, improve]).add_edge(START, "write").compile()

factory-and-bare-sdk-with-dummy-key:
  variable: build
  source: |
    from typing import TypedDict
    import anthropic
    from langgraph.graph import START, StateGraph

    class State(TypedDict, total=False):
        topic: str
        joke: str

    def ask(text):
        client = anthropic.Anthropic(api_key="sk-ant-replace-me")
        reply = client.messages.create(model="${model}", max_tokens=200, messages=[{"role": "user", "content": text}])
        return reply.content[0].text

    def build():
        builder = StateGraph(State)
        builder.add_node("one", lambda state: {"joke": ask("Tell a joke about " + state["topic"])})
        builder.add_node("two", lambda state: {"joke": ask("Punch this up: " + state["joke"])})
        builder.add_edge(START, "one").add_edge("one", "two")
        return builder.compile()

gate-and-demonstration-at-top-level:
  variable: chain
  source: |
    from typing_extensions import TypedDict
    from langchain_anthropic import ChatAnthropic
    from langgraph.graph import StateGraph, START, END

    llm = ChatAnthropic(model="${model}")

    class State(TypedDict):
        topic: str
        joke: str
        better: str

    def generate(state):
        return {"joke": llm.invoke(f"One joke on {state['topic']}").content}

    def rework(state):
        return {"better": llm.invoke(f"Give this a punchline: {state['joke']}").content}

    flow = StateGraph(State)
    flow.add_node(generate)
    flow.add_node(rework)
    flow.add_edge(START, "generate")
    flow.add_conditional_edges("generate", lambda s: "!" in s["joke"], {True: END, False: "rework"})
    chain = flow.compile()
    print(chain.invoke({"topic": "dogs"}))

openai:
  source: |
    from langchain_openai import ChatOpenAI
    from langgraph.graph import MessagesState, StateGraph

    class State(MessagesState):
        topic: str

    llm = ChatOpenAI(model="${openai}")

    def turn(text):
        def node(state):
            question = {"role": "user", "content": text.format(**state)}
            return {"messages": [question, llm.invoke([*state["messages"], question])]}
        return node

    builder = StateGraph(State)
    builder.add_node("write", turn("Tell a joke about {topic}."))
    builder.add_node("improve", turn("Now make it better."))
    builder.set_entry_point("write").add_edge("write", "improve")
    graph = builder.compile()

invalid-json-config:
  loses: [deploy]
  edit: []
  files:
    langgraph.json: '{"dependencies": ["."], "graphs": {"chain": "./prompt-chaining.py:graph",}}'

config-without-dependencies:
  loses: [deploy]
  edit: []
  files:
    langgraph.json: '{"graphs": {"chain": "./prompt-chaining.py:graph"}}'

invented-import:
  loses: [import, run, deploy, api, behaviour]
  edit: [["import END, START, StateGraph", "import END, START, StateGraph, PromptNode"]]

edge-to-nowhere:
  loses: [run, deploy, behaviour]
  edit: [['add_edge("write", "improve")', 'add_edge("write", "polish")']]

system-message-alone:
  loses: [run, behaviour]
  edit: [['invoke(f"Write a short joke about {state[''topic'']}.")', 'invoke([("system", state["topic"])])']]

unknown-model:
  loses: [run, behaviour]
  edit: [["${model}", "claude-sonnet-latest"]]

empty-graph:
  loses: [behaviour]
  edit: [['"write", write', '"write", lambda state: {}'], ['"improve", improve', '"improve", lambda state: {}']]
