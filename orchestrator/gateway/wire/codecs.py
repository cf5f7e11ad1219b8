"""Which protocol a request's path belongs to."""

from urllib.parse import unquote, urlsplit

from orchestrator.gateway.wire.anthropic import MESSAGES
from orchestrator.gateway.wire.gemini import GENERATE_CONTENT
from orchestrator.gateway.wire.json_codec import Codec
from orchestrator.gateway.wire.openai_chat import CHAT
from orchestrator.gateway.wire.openai_responses import RESPONSES

ENDINGS: dict[str, Codec] = {
    "/v1/messages": MESSAGES,
    "/chat/completions": CHAT,
    "/responses": RESPONSES,
    ":generateContent": GENERATE_CONTENT,
    ":streamGenerateContent": GENERATE_CONTENT,
}


def codec_for(path: str) -> Codec | None:
    """None for a path that asks for no reply from a model, such as one that counts tokens."""
    route = unquote(urlsplit(path).path).rstrip("/")
    return next((codec for ending, codec in ENDINGS.items() if route.endswith(ending)), None)
