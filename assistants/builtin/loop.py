"""The built-in assistant's loop: ask the model, use the tools that it calls, and ask again."""

import asyncio
import operator
from contextlib import AsyncExitStack
from typing import Annotated, TypedDict

import anthropic
import httpx2
from anthropic.types import MessageParam, ToolResultBlockParam, ToolUseBlock
from langgraph.graph import END, START, StateGraph
from langsmith import tracing_context

from assistants.assistant import Ending, Launch
from assistants.builtin.toolbox import Toolbox
from assistants.delivery import briefing, paragraphs
from assistants.failures import failure
from assistants.transcript import Message, Thinking

_ROLE = "You are a coding assistant. Do the user's task on your own: nobody can answer a question."
_REPLY_TOKENS = 16_000


class State(TypedDict):
    messages: Annotated[list[MessageParam], operator.add]
    calls: list[ToolUseBlock]


class Loop:
    def __init__(self, launch: Launch, client: anthropic.AsyncAnthropic, toolbox: Toolbox) -> None:
        self._launch, self._client, self._toolbox = launch, client, toolbox
        workspace = f"Your working directory is {launch.cell.inside(launch.cell.workspace)}."
        self._system = paragraphs(_ROLE, workspace, briefing(launch))
        self._turns = 0

    async def run(self) -> Ending:
        graph = StateGraph(State)
        graph.add_node("ask", self._ask)
        graph.add_node("use_tools", self._use_tools)
        graph.add_edge(START, "ask")
        graph.add_conditional_edges("ask", lambda state: "use_tools" if state["calls"] else END)
        graph.add_conditional_edges(
            "use_tools", lambda _: "ask" if self._turns < self._launch.max_turns else END
        )
        start = State(messages=[{"role": "user", "content": self._launch.prompt}], calls=[])
        # The user's LANGSMITH_TRACING would send every prompt away.
        with tracing_context(enabled=False):
            end = await graph.compile().ainvoke(start, {"recursion_limit": 2 * self._launch.max_turns + 2})
        return Ending("turn_limit" if end["calls"] else "completed")

    async def _ask(self, state: State) -> State:
        self._turns += 1
        async with self._client.messages.stream(
            model=self._launch.model,
            max_tokens=_REPLY_TOKENS,
            system=[{"type": "text", "text": self._system, "cache_control": {"type": "ephemeral"}}],
            messages=state["messages"],
            tools=self._toolbox.offers or anthropic.omit,
            cache_control={"type": "ephemeral"},
        ) as stream:
            reply = await stream.get_final_message()
        self._launch.raw("replies.jsonl", reply.to_json(indent=None).encode() + b"\n")
        for block in reply.content:
            if block.type == "text":
                self._launch.emit(Message(role="assistant", text=block.text))
            elif block.type == "thinking":
                self._launch.emit(Thinking(text=block.thinking))
        calls = [block for block in reply.content if block.type == "tool_use"]
        return State(messages=[{"role": "assistant", "content": reply.content}], calls=calls)

    async def _use_tools(self, state: State) -> State:
        results = [await self._toolbox.use(call.id, call.name, call.input) for call in state["calls"]]
        blocks = [
            ToolResultBlockParam(
                type="tool_result", tool_use_id=each.id, content=each.text, is_error=each.is_error
            )
            for each in results
        ]
        return State(messages=[{"role": "user", "content": blocks}], calls=state["calls"])


def work(launch: Launch) -> Ending:
    return asyncio.run(_until_stopped(launch))


async def _until_stopped(launch: Launch) -> Ending:
    working = asyncio.ensure_future(_work(launch))
    while not (working.done() or launch.stopped()):
        await asyncio.wait([working], timeout=0.1)
    if working.done():
        return working.result()
    working.cancel()
    launch.cell.kill()
    await asyncio.gather(working, return_exceptions=True)
    return Ending("crashed", "it was stopped.")


async def _work(launch: Launch) -> Ending:
    toolbox, ending = Toolbox(launch), None
    try:
        async with AsyncExitStack() as stack:
            for server in launch.servers:
                await toolbox.connect(server, stack)
            ending = await _converse(launch, toolbox)
    except ExceptionGroup as group:  # how the MCP client reports a connection that failed
        return ending or Ending("context_error", f"a docs server failed: {_first(group)!r}")
    return ending


async def _converse(launch: Launch, toolbox: Toolbox) -> Ending:
    http = anthropic.DefaultAsyncHttpxClient(trust_env=False)
    async with anthropic.AsyncAnthropic(
        base_url=launch.gateway_url, api_key=launch.token, http_client=http, max_retries=3
    ) as client:
        try:
            return await Loop(launch, client, toolbox).run()
        except anthropic.APIStatusError as error:
            return failure(error.message, error.status_code)
        except (anthropic.APIError, httpx2.HTTPError) as error:
            return Ending("infra_error", str(error))


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
