"""The built-in assistant's client for OpenAI's Chat Completions API, which most model servers speak."""

import json
from collections.abc import Sequence
from typing import cast

import httpx2
import openai
from openai.lib.streaming.chat import ChatCompletionStreamState
from openai.types.chat import ChatCompletion, ChatCompletionFunctionToolParam, ChatCompletionMessageParam

from assistants.assistant import Ending, Launch
from assistants.builtin.chat import RETRIES, ChatReply, Offer, RequestedCall, RequestFailed
from assistants.failures import failure
from assistants.model_names import api_name, is_openai_model
from assistants.stream import Json
from assistants.transcript import ToolResult

_THINKING_FIELDS = ("reasoning_content", "reasoning")  # llama.cpp's name, and Ollama's


class OpenAIChat:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._client = openai.AsyncOpenAI(
            base_url=f"{launch.gateway_url}/v1",
            api_key=launch.token,
            http_client=openai.DefaultAsyncHttpxClient(trust_env=False),
            max_retries=RETRIES,
            timeout=None,  # The trial has its own limit, and a local model can be slow to start a reply.
        )

    async def ask(self, system: str, messages: Sequence[Json], tools: Sequence[Offer]) -> ChatReply:
        try:
            return await self._ask(system, messages, tools)
        except openai.APIStatusError as error:
            raise RequestFailed(failure(error.message, error.status_code)) from error
        except (openai.APIError, httpx2.HTTPError) as error:
            raise RequestFailed(Ending("infra_error", str(error))) from error

    async def _ask(self, system: str, messages: Sequence[Json], tools: Sequence[Offer]) -> ChatReply:
        completion = await self._complete([{"role": "system", "content": system}, *messages], tools)
        self._launch.raw("replies.jsonl", completion.to_json(indent=None, warnings=False).encode() + b"\n")
        return _reply(completion)

    async def _complete(self, messages: Sequence[Json], tools: Sequence[Offer]) -> ChatCompletion:
        model, limit = api_name(self._launch.model), self._launch.max_output
        hosted = is_openai_model(model)
        state = ChatCompletionStreamState()
        async with await self._client.chat.completions.create(
            model=model,
            messages=cast(Sequence[ChatCompletionMessageParam], messages),
            tools=[_tool(offer) for offer in tools] or openai.omit,
            # OpenAI's reasoning models refuse the old name, and Ollama ignores the new one.
            max_completion_tokens=limit if hosted else openai.omit,
            max_tokens=openai.omit if hosted else limit,
            stream=True,
            stream_options={"include_usage": True},
        ) as stream:
            finished = False
            async for chunk in stream:
                state.handle_chunk(chunk)
                finished = finished or any(choice.finish_reason for choice in chunk.choices)
        if not finished:
            raise RequestFailed(Ending("infra_error", "the model's reply broke off."))
        return state.current_completion_snapshot

    def result_messages(self, results: Sequence[ToolResult]) -> list[Json]:
        return [{"role": "tool", "tool_call_id": each.id, "content": each.text} for each in results]

    async def aclose(self) -> None:
        await self._client.close()


def _tool(offer: Offer) -> ChatCompletionFunctionToolParam:
    return {
        "type": "function",
        "function": {"name": offer.name, "description": offer.description, "parameters": offer.schema},
    }


def _reply(completion: ChatCompletion) -> ChatReply:
    choice = completion.choices[0]
    said = choice.message
    thinking = {name: text for name in _THINKING_FIELDS if (text := getattr(said, name, None))}
    calls = [
        RequestedCall(call.id, call.function.name, parsed_arguments(call.function.arguments))
        for call in said.tool_calls or ()
        if call.type != "custom"
    ]
    repeated = [_repeated(call) for call in calls]
    return ChatReply(
        messages=[{"role": "assistant", "content": said.content or "", "tool_calls": repeated, **thinking}],
        thinking=next(iter(thinking.values()), ""),
        text=said.content or said.refusal or "",
        calls=calls,
        cut=choice.finish_reason == "length",
        refused=choice.finish_reason == "content_filter" or bool(said.refusal),
    )


def parsed_arguments(text: str) -> Json | str:
    try:
        parsed = json.loads(text or "{}")
    except ValueError:
        return text
    return parsed if isinstance(parsed, dict) else text


def _repeated(call: RequestedCall) -> Json:
    """Servers parse the arguments of earlier calls, and refuse a request in which they are not JSON."""
    arguments = json.dumps(call.arguments if isinstance(call.arguments, dict) else {}, ensure_ascii=False)
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}
