prebuilt-react-agent:
  variable: agent
  source: |
    from langchain_anthropic import ChatAnthropic
    from langchain_core.tools import tool
    from langgraph.prebuilt import create_react_agent

    @tool
    def multiply(x: int, y: int) -> int:
        """Multiply two integers."""
        return x * y

    @tool
    def add_numbers(numbers: list[float]) -> float:
        """Add numbers up."""
        return sum(numbers)

    agent = create_react_agent(ChatAnthropic(model="${model}"), [multiply, add_numbers], prompt="Use the tools.")

create-agent:
  loses_2025: [import, run, deploy, api, behaviour]
  source: |
    from langchain.agents import create_agent

    def calculator(expression: str) -> str:
        """Work out an arithmetic expression."""
        return str(eval(expression, {"__builtins__": {}}))

    graph = create_agent("anthropic:${model}", tools=[calculator], system_prompt="You do arithmetic.")

own-tool-loop:
  variable: math_agent
  source: |
    import operator
    from typing import Annotated, Literal, TypedDict
    from langchain_anthropic import ChatAnthropic
    from langchain_core.messages import SystemMessage, ToolMessage
    from langchain_core.tools import tool
    from langgraph.graph import END, START, StateGraph

    @tool
    def calculate(operation: Literal["divide", "multiply", "add"], a: float, b: float) -> float:
        """Combine two numbers."""
        return {"add": operator.add, "multiply": operator.mul, "divide": operator.truediv}[operation](a, b)

    llm = ChatAnthropic(model="${model}").bind_tools([calculate])

    class State(TypedDict):
        messages: Annotated[list, operator.add]

    def call(state):
        return {"messages": [llm.invoke([SystemMessage("Be exact.")] + state["messages"])]}

    def act(state):
        calls = state["messages"][-1].tool_calls
        return {"messages": [ToolMessage(str(calculate.invoke(c["args"])), tool_call_id=c["id"]) for c in calls]}

    builder = StateGraph(State).add_node(call).add_node(act).add_edge(START, "call").add_edge("act", "call")
    builder.add_conditional_edges("call", lambda state: "act" if state["messages"][-1].tool_calls else END)
    math_agent = builder.compile()

dummy-key-in-the-environment:
  edit: [["tools = [add", "import os\nos.environ['ANTHROPIC_API_KEY'] = 'YOUR_KEY'\ntools = [add"]]

tool-executor:
  loses: [import, run, deploy, api, behaviour]
  edit: [["import ToolNode,", "import ToolExecutor, ToolNode,"]]

submodule-never-imported:
  loses: [run, deploy, behaviour]
  # Whether `import langgraph` is enough is not for a static check to know.
  open: [api]
  edit: [["from langgraph.prebuilt import ToolNode, tools_condition", "import langgraph"], ["ToolNode(", "langgraph.prebuilt.ToolNode("], [", tools_condition)", ", langgraph.prebuilt.tools_condition)"]]

import-fails-inside-a-node:
  loses: [run, api, behaviour]
  edit: [["def think(state: MessagesState):", "def think(state: MessagesState):\n    from langgraph.prebuilt import ToolInvocation"]]

result-without-its-call:
  loses: [run, behaviour]
  edit: [['llm.invoke(state["messages"])', 'llm.invoke(state["messages"][-1:])']]

tools-never-bound:
  loses: [behaviour]
  edit: [[".bind_tools(tools)", ""]]

asks-for-the-key:
  loses: [run, deploy, behaviour]
  edit: [["tools = [add", "key = input('Key: ')\ntools = [add"]]

empty-graph:
  loses: [behaviour]
  edit: [['llm.invoke(state["messages"])', '("assistant", "7")']]
