"""The built-in assistant's client for OpenAI's Responses API, for models that take tools only there."""

from collections.abc import Sequence
from typing import cast

from openai.types.responses import FunctionToolParam, Response, ResponseInputParam

from assistants.assistant import Ending
from assistants.builtin.chat import ChatReply, Offer, RequestedCall, RequestFailed
from assistants.builtin.openai_chat import OpenAIChat, parsed_arguments
from assistants.stream import Json
from assistants.transcript import ToolResult


class OpenAIResponses(OpenAIChat):
    async def _ask(self, system: str, messages: Sequence[Json], tools: Sequence[Offer]) -> ChatReply:
        response = None
        async with await self._client.responses.create(
            model=self._launch.model,
            instructions=system,
            input=cast(ResponseInputParam, list(messages)),
            tools=[_tool(offer) for offer in tools],
            max_output_tokens=self._launch.max_output,
            # Nothing is kept at the provider, so the next request has to repeat the reasoning.
            store=False,
            include=["reasoning.encrypted_content"],
            stream=True,
        ) as stream:
            async for event in stream:
                if event.type == "response.completed" or event.type == "response.incomplete":
                    response = event.response
        if response is None:
            raise RequestFailed(Ending("infra_error", "the model's reply broke off."))
        self._launch.raw("replies.jsonl", response.to_json(indent=None, warnings=False).encode() + b"\n")
        return _reply(response)

    def result_messages(self, results: Sequence[ToolResult]) -> list[Json]:
        return [{"type": "function_call_output", "call_id": each.id, "output": each.text} for each in results]


def _tool(offer: Offer) -> FunctionToolParam:
    return FunctionToolParam(
        type="function", name=offer.name, description=offer.description, parameters=offer.schema, strict=False
    )


def _reply(response: Response) -> ChatReply:
    items = response.output
    parts = [part for item in items if item.type == "message" for part in item.content]
    refusals = [part.refusal for part in parts if part.type == "refusal"]
    reason = response.incomplete_details and response.incomplete_details.reason
    return ChatReply(
        messages=[item.to_dict(warnings=False) for item in items],
        thinking="\n\n".join(
            part.text for item in items if item.type == "reasoning" for part in item.summary
        ),
        text=response.output_text or "\n\n".join(refusals),
        calls=[
            RequestedCall(item.call_id, item.name, parsed_arguments(item.arguments))
            for item in items
            if item.type == "function_call"
        ],
        cut=reason == "max_output_tokens",
        refused=reason == "content_filter" or bool(refusals),
    )
