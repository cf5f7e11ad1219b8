"""Translate Claude Code's JSON output into transcript events and the trial's ending."""

from collections.abc import Iterator
from dataclasses import replace

from assistants.assistant import Ending, Launch
from assistants.delivery import tool_call
from assistants.failures import direct_failure, failure
from assistants.stream import Json, Reader, text_of
from assistants.transcript import Event, Message, Notice, Thinking, Tokens, ToolResult, Unknown

_STATUS = {"authentication_failed": 401, "billing_error": 402, "rate_limit": 429, "server_error": 500}


def is_control(event: Json) -> bool:
    """Whether it is meant for the SDK's client."""
    return str(event.get("type")).startswith("control_")


class ClaudeReader(Reader):
    def __init__(self, launch: Launch, direct: bool) -> None:
        super().__init__(launch)
        self._direct = direct
        self._reported = self._answered = self._plan_used_up = False
        self._status: int | None = None

    def translate(self, event: Json) -> Iterator[Event]:
        match event:
            case {"type": "system", "subtype": "init"}:
                self._check_start(event)
            case {"type": "system", "subtype": "api_retry"}:
                yield Notice(text=f"Retrying after an API error: {event.get('error')}")
            case {"type": "system", "subtype": "compact_boundary"}:
                yield Notice(text="The conversation was compacted.")
            case {"type": "system", "subtype": "status" | "thinking_tokens"} | {"type": "tool_progress"}:
                pass
            case {"type": "rate_limit_event", "rate_limit_info": {"status": str(status)}}:
                self._plan_used_up = status == "rejected"
            case {"type": "assistant", "error": str(error), "message": message}:
                self._status = _STATUS.get(error)
                yield Notice(text=text_of(message))
            case {"type": "assistant" | "user" as role, "message": {"content": list(blocks)}}:
                self._answered = self._answered or role == "assistant"
                yield from (self._block(role, block) for block in blocks)
            case {"type": "user", "message": {"content": str(text)}}:
                yield Notice(text=text)
            case {"type": "result"}:
                self.ending = self.ending or self._result(event)
            case _ if not is_control(event):
                yield Unknown(raw=event)

    def _block(self, role: str, block: Json) -> Event:
        match block:
            case {"type": "text", "text": text}:
                return Message(role="assistant", text=text) if role == "assistant" else Notice(text=text)
            case {"type": "thinking", "thinking": text}:
                return Thinking(text=text)
            case {"type": "tool_use", "id": call, "name": name}:
                return tool_call(self.launch, call, name, block.get("input"))
            case {"type": "tool_result", "tool_use_id": call}:
                text = text_of(block.get("content"))
                return ToolResult(id=call, text=text, is_error=bool(block.get("is_error")))
        return Unknown(raw=block)

    def _check_start(self, event: Json) -> None:
        """Empty setting sources have not always kept the machine's own servers and tools out."""
        ours = {server.name for server in self.launch.servers}
        seen = {server["name"] for server in event["mcp_servers"]}
        foreign = sorted(seen - ours) + [name for name in event["tools"] if name.startswith("Web")]
        if foreign:
            self.ending = Ending("context_error", f"Claude Code also loaded {', '.join(foreign)}.")
        self._reported = seen == ours and not foreign

    def _result(self, event: Json) -> Ending:
        said = str(
            event.get("result") or "; ".join(map(str, event.get("errors") or [])) or event.get("subtype")
        )
        if event.get("subtype") == "error_max_turns":
            ending = Ending("turn_limit")
        elif event.get("terminal_reason") == "blocking_limit" and not self._answered:
            ending = Ending(
                "context_error", "the prompt does not fit the window. Give the model a larger one."
            )
        elif event.get("api_error") == "max_output_tokens":
            ending = Ending("turn_limit", "its replies were cut at the limit on tokens: raise --max-output")
        elif event.get("stop_reason") == "refusal":
            ending = Ending("completed", "the model refused the task")
        # An API error arrives with the subtype `success`.
        elif event.get("is_error") or event.get("subtype") != "success":
            ending = self._failure(said, event.get("api_error_status") or self._status)
        else:
            ending = Ending("completed")
        cost = event.get("total_cost_usd")
        return replace(ending, tokens=_tokens(event), cost_usd=cost, context_reported=self._reported)

    def _failure(self, message: str, status: object) -> Ending:
        if not self._direct:
            return failure(message, status)
        if self._plan_used_up and status == 429:
            return Ending("infra_error", message, fatal=True)
        return direct_failure(message, status, answered=self._answered)


def _tokens(result: Json) -> Tokens | None:
    """The totals alone: a message repeats its usage on each of its blocks."""
    counts = [
        Tokens(
            input=usage.get("inputTokens") or 0,
            output=usage.get("outputTokens") or 0,
            cache_read=usage.get("cacheReadInputTokens") or 0,
            cache_write=usage.get("cacheCreationInputTokens") or 0,
        )
        for usage in (result.get("modelUsage") or {}).values()
    ]
    return sum(counts, Tokens()) if counts else None
