"""`AccessTerms`: who answers a trial's or a script's requests to the gateway, and within which limits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from assistants.transcript import Usage
from orchestrator.gateway.wire.conversation import Responder
from orchestrator.spend import Purpose


@dataclass(frozen=True)
class AccessTerms:
    purpose: Purpose
    trial: str | None = None
    responder: Responder | None = None
    """Answers every request, for free."""
    model: str | None = None
    """The pair's model."""
    substitute: str | None = None
    """Replaces the model that a forwarded request names."""
    max_turns: int | None = None
    """For an assistant, the turns of its main conversation. For any other client, all of its requests."""
    time_limit: float = 0
    """The trial's, in seconds. A silent provider is waited for at least this long."""
    placeholders: Mapping[str, str] = field(default_factory=dict)
    """Values by name, such as the workspace's path, that a recording holds as names."""
    record: Callable[[bytes], None] | None = None
    playback: bytes | None = None
    on_usage: Callable[[Usage], None] | None = None
    fallback: Responder | None = None
    """Answers a request whose provider has no key here."""
