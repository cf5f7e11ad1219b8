"""Answer a model request without a provider, from the stand-in or a recording."""

import asyncio
import json

from orchestrator.gateway.access import Access
from orchestrator.gateway.faults import Fault
from orchestrator.gateway.incoming import Incoming
from orchestrator.gateway.playback import Playback
from orchestrator.gateway.standin.counting import count_request
from orchestrator.gateway.turn_position import TurnPosition
from orchestrator.gateway.wire.conversation import Conversation, Rejected, Reply, Responder
from orchestrator.spend import STAND_IN


async def answer_locally(request: Incoming, access: Access, source: Responder | Playback) -> None:
    if request.route.action != "reply":
        answer = _count(request) if request.route.action == "count" else _models(request, access)
        await request.reply("application/json", json.dumps(answer).encode())
        return
    codec = request.route.codec
    conversation = codec.read_request(f"{request.path}?{request.query}".rstrip("?"), request.fields)
    logged = access.usage.arrive(conversation, request.subagent)
    logged.end()  # no provider is waited for
    if isinstance(source, Playback):
        outcome = _played(source, access, conversation, logged.position)
    else:
        outcome = await asyncio.to_thread(_responded, source, conversation)
    access.usage.answered(conversation, logged, outcome, request.subagent)
    if isinstance(outcome, Rejected):
        await request.reject(outcome)
        return
    access.usage.meter.add_free(outcome.tokens)
    access.usage.used(outcome.model or conversation.model, outcome.tokens, None)
    await request.reply(*codec.write_reply(conversation, outcome))


def _responded(responder: Responder, conversation: Conversation) -> Reply | Rejected:
    try:
        return responder(conversation)
    except Rejected as rejected:
        return rejected


def _played(
    playback: Playback, access: Access, conversation: Conversation, position: TurnPosition
) -> Reply | Rejected:
    if outcome := playback.answer(conversation, position):
        return outcome
    if playback.is_side_call(position):
        raise Rejected(400, "orchestrate: the recording has no such side call")
    raise access.usage.refuse(Fault("playback", f"the recording has no reply for turn {position.turn}"))


def _count(request: Incoming) -> dict[str, int]:
    fields = {"max_tokens": 1, **request.fields.get("generateContentRequest", request.fields)}
    path = request.path.replace(":countTokens", ":generateContent")
    count = count_request(request.route.codec.read_request(path, fields))
    return {"totalTokens" if request.route.codec.api == "gemini" else "input_tokens": count}


def _models(request: Incoming, access: Access) -> dict[str, object]:
    named = request.path.partition("/models/")[2]
    name = named or access.terms.model or STAND_IN
    if request.route.codec.api == "gemini":
        model: dict[str, object] = {"name": f"models/{name}"}
        return model if named else {"models": [model]}
    model = {"id": name, "type": "model", "object": "model", "display_name": name}
    return model if named else {"object": "list", "data": [model], "has_more": False}
