"""The built-in assistant's client for Anthropic's Messages API."""

from collections.abc import Sequence
from typing import cast

import anthropic
import httpx2
from anthropic.types import MessageParam, ToolParam

from assistants.assistant import Ending, Launch
from assistants.builtin.chat import RETRIES, ChatReply, Offer, RequestedCall, RequestFailed
from assistants.failures import failure
from assistants.model_names import api_name
from assistants.stream import Json
from assistants.transcript import ToolResult


class AnthropicChat:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._client = anthropic.AsyncAnthropic(
            base_url=launch.gateway_url,
            api_key=launch.token,
            http_client=anthropic.DefaultAsyncHttpxClient(trust_env=False),
            max_retries=RETRIES,
            timeout=None,  # The trial has its own limit, and a local model can be slow to start a reply.
        )

    async def ask(self, system: str, messages: Sequence[Json], tools: Sequence[Offer]) -> ChatReply:
        offers = [ToolParam(name=t.name, description=t.description, input_schema=t.schema) for t in tools]
        try:
            async with self._client.messages.stream(
                model=api_name(self._launch.model),
                max_tokens=self._launch.max_output,
                system=[{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
                messages=cast(Sequence[MessageParam], messages),
                tools=offers or anthropic.omit,
                cache_control={"type": "ephemeral"},
            ) as stream:
                reply = await stream.get_final_message()
        except anthropic.APIStatusError as error:
            # An error inside a stream carries the stream's own status, 200.
            status = error.status_code if error.status_code >= 400 else 500
            raise RequestFailed(failure(error.message, status)) from error
        except (anthropic.APIError, httpx2.HTTPError) as error:
            raise RequestFailed(Ending("infra_error", str(error))) from error
        self._launch.raw("replies.jsonl", reply.to_json(indent=None).encode() + b"\n")
        if reply.stop_reason is None:
            raise RequestFailed(Ending("infra_error", "the model's reply broke off."))
        blocks = reply.content
        return ChatReply(
            messages=[{"role": "assistant", "content": blocks}],
            thinking="\n\n".join(block.thinking for block in blocks if block.type == "thinking"),
            text="\n\n".join(block.text for block in blocks if block.type == "text"),
            calls=[
                RequestedCall(block.id, block.name, block.input)
                for block in blocks
                if block.type == "tool_use"
            ],
            cut=reply.stop_reason in ("max_tokens", "model_context_window_exceeded"),
            refused=reply.stop_reason == "refusal",
        )

    def result_messages(self, results: Sequence[ToolResult]) -> list[Json]:
        blocks = [
            {"type": "tool_result", "tool_use_id": each.id, "content": each.text, "is_error": each.is_error}
            for each in results
        ]
        return [{"role": "user", "content": blocks}]

    async def aclose(self) -> None:
        await self._client.close()
