"""The built-in assistant's loop: ask the model, use the tools that it calls, and ask again."""

import asyncio
import operator
from collections.abc import Callable
from contextlib import AsyncExitStack, aclosing
from typing import Annotated, TypedDict

from langgraph.graph import END, START, StateGraph
from langsmith import tracing_context

from assistants.assistant import Api, Ending, Launch
from assistants.builtin.chat import Chat, ChatReply, RequestedCall, RequestFailed
from assistants.builtin.tools import Tools
from assistants.delivery import context_as_text, paragraphs
from assistants.model_names import needs_responses_api
from assistants.stream import Json
from assistants.transcript import Message, Notice, Thinking

_ROLE = "You are a coding assistant. Do the user's task on your own: nobody can answer a question."
_MOST_CUTS = 2
_AFTER_A_CUT = (
    "Your reply was too long and was cut off. None of its tool calls was run. "
    "Go on with the task in shorter replies, and think less before each."
)


class State(TypedDict):
    messages: Annotated[list[Json], operator.add]
    calls: list[RequestedCall]


class Loop:
    def __init__(self, launch: Launch, chat: Chat, tools: Tools) -> None:
        self._launch, self._chat, self._tools = launch, chat, tools
        workspace = f"Your working directory is {launch.cell.inside(launch.cell.workspace)}."
        self._system = paragraphs(_ROLE, workspace, context_as_text(launch))
        self._turns = self._cuts = 0
        self._ending: Ending | None = None

    async def run(self) -> Ending:
        graph = StateGraph(State)
        graph.add_node("ask", self._ask)
        graph.add_node("use_tools", self._use_tools)
        graph.add_edge(START, "ask")
        graph.add_conditional_edges("ask", self._next_step)
        graph.add_conditional_edges("use_tools", self._next_step)
        start = State(messages=[{"role": "user", "content": self._launch.prompt}], calls=[])
        # The user's LANGSMITH_TRACING would send every prompt away.
        with tracing_context(enabled=False):
            await graph.compile().ainvoke(start, {"recursion_limit": 2 * self._launch.max_turns + 2})
        return self._ending or Ending("turn_limit")

    def _next_step(self, state: State) -> str:
        if state["calls"]:
            return "use_tools"
        return END if self._ending or self._turns >= self._launch.max_turns else "ask"

    async def _ask(self, state: State) -> State:
        self._turns += 1
        reply = await self._chat.ask(self._system, state["messages"], self._tools.offers)
        if reply.thinking:
            self._launch.emit(Thinking(text=reply.thinking))
        if reply.text:
            self._launch.emit(Message(role="assistant", text=reply.text))
        if reply.cut:
            return State(messages=self._after_cut(reply), calls=[])
        if reply.refused:
            self._ending = Ending("completed", "the model refused the task")
        elif not reply.calls:
            self._ending = Ending("completed", "" if reply.text else "the model's last reply was empty")
        return State(messages=reply.messages, calls=[] if self._ending else reply.calls)

    def _after_cut(self, reply: ChatReply) -> list[Json]:
        """The messages that ask for a shorter reply. Ends the work if that was tried, or would be unfair."""
        self._cuts += 1
        cut = f"a reply was cut at its limit (at most {self._launch.max_output:,} tokens)"
        self._launch.emit(Notice(text=f"{cut.capitalize()}."))
        # Where the reply is the answer, it is scored as it stands. Asking again would be a second attempt.
        answered = reply.text and not reply.calls and not self._launch.attachment.can_write
        if answered or self._cuts >= _MOST_CUTS:
            self._ending = Ending("turn_limit", f"{cut}: raise --max-output or the model's window")
        # The reply is left out: a provider refuses unfinished thinking or calls, and it may fill the window.
        return [{"role": "assistant", "content": "[cut off]"}, {"role": "user", "content": _AFTER_A_CUT}]

    async def _use_tools(self, state: State) -> State:
        results = [await self._tools.use(call) for call in state["calls"]]
        return State(messages=self._chat.result_messages(results), calls=[])


def chat_for(api: Api, model: str = "") -> Callable[[Launch], Chat]:
    """Each client library takes about a second to import, so none is loaded before it is asked for."""
    if api == "openai":
        from assistants.builtin.openai_chat import OpenAIChat
        from assistants.builtin.openai_responses import OpenAIResponses

        return OpenAIResponses if needs_responses_api(model) else OpenAIChat
    from assistants.builtin.anthropic_chat import AnthropicChat

    return AnthropicChat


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
    tools, ending = Tools(launch), None
    try:
        async with AsyncExitStack() as stack:
            for server in launch.servers:
                await tools.connect(server, stack)
            ending = await _converse(launch, tools)
    except ExceptionGroup as group:  # how the MCP client reports a connection that failed
        return ending or Ending("context_error", f"a docs server failed: {_first(group)!r}")
    return ending


async def _converse(launch: Launch, tools: Tools) -> Ending:
    async with aclosing(chat_for(launch.api, launch.model)(launch)) as chat:
        try:
            return await Loop(launch, chat, tools).run()
        except RequestFailed as failed:
            return failed.ending


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
