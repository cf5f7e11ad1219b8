"""One holder's right to use the gateway, and the account of what it did there."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import quote

from assistants.transcript import Tokens, Usage
from orchestrator.gateway.faults import GRAVEST_FIRST
from orchestrator.gateway.faults import Fault as Fault
from orchestrator.gateway.meter import Meter
from orchestrator.gateway.place import Place, opening_of, place_of
from orchestrator.gateway.playback import Playback
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import KEY_VARIABLES, URL_VARIABLES
from orchestrator.gateway.recording import Placeholders, Recording
from orchestrator.gateway.requests import ModelRequest
from orchestrator.gateway.seen import Seen
from orchestrator.gateway.wire.conversation import Conversation, Rejected, Reply, Responder
from orchestrator.spend import Purpose

if TYPE_CHECKING:
    from starlette.types import ASGIApp


@dataclass(frozen=True)
class Terms:
    purpose: Purpose
    trial: str | None = None
    responder: Responder | None = None
    """Answers every request, for free."""
    model: str | None = None
    """The pair's model."""
    substitute: str | None = None
    """Replaces the model that a forwarded request names."""
    max_turns: int | None = None
    """For an assistant, the turns of its main conversation. For any other holder, all of its requests."""
    placeholders: Mapping[str, str] = field(default_factory=dict)
    """Values by name, such as the workspace's path, that a recording holds as names."""
    record: Callable[[bytes], None] | None = None
    playback: bytes | None = None
    on_usage: Callable[[Usage], None] | None = None
    fallback: Responder | None = None
    """Answers a request whose provider has no key here."""


class Ticket:
    """The gateway's thread writes to it. A reply is accounted for before its last bytes are sent."""

    def __init__(self, terms: Terms, url: str, prices: Prices, hidden: Mapping[str, str]) -> None:
        self.terms, self.url = terms, url
        self.token = f"orchestrate-{secrets.token_hex(20)}"
        self.mounts: dict[str, ASGIApp] = {}
        self.meter, self.seen = Meter(prices), Seen()
        self.models_served: tuple[str, ...] = ()
        self.log: list[ModelRequest] = []
        self.troubles = 0
        """Failures of the provider, also those that a retry got past."""
        self.compactions = 0
        self.own_tools: set[str] = set()
        """Those of an assistant's first request with tools, and of each later one that shares any."""
        self._names = Placeholders({**terms.placeholders, **hidden, "TOKEN": self.token, "GATEWAY": url})
        self._recording = Recording(terms.record, self._names) if terms.record else None
        self.playback = None if terms.playback is None else Playback(terms.playback, self._names)
        self._turns = 0
        self._latest: Place | None = None
        self._open_faults: dict[Place, Fault] = {}
        self._lasting_faults: dict[str, Fault] = {}

    def environment(self, any_key: bool = False) -> dict[str, str]:
        """For the providers' SDKs. With `any_key` the address holds the token, so a made-up key works."""
        root = f"{self.url}/t/{self.token}" if any_key else self.url
        urls = {name: f"{root}/v1" if api == "openai" else root for api, name in URL_VARIABLES.items()}
        return {**urls, **dict.fromkeys(KEY_VARIABLES.values(), self.token)}

    def mount(self, name: str, app: "ASGIApp") -> str:
        """Serve an ASGI app until the ticket ends, at an address that only its holder knows."""
        self.mounts[name] = app
        return f"{self.url}/m/{self.token}/{quote(name)}"

    @property
    def requests(self) -> int:
        return len(self.log)

    @property
    def own_requests(self) -> list[ModelRequest]:
        """Without side calls, and without those of code that the assistant runs."""
        return [request for request in self.log if not self._is_aside(request.place)]

    @property
    def tokens(self) -> Tokens | None:
        return self.meter.tokens

    @property
    def cost_usd(self) -> float | None:
        return self.meter.cost_usd

    @property
    def cold_cost_usd(self) -> float | None:
        return self.meter.cold_cost_usd

    @property
    def fault(self) -> Fault | None:
        """The gravest of what was not recovered from."""
        faults = [*self._lasting_faults.values(), *self._open_faults.values()]
        return min(faults, key=lambda fault: GRAVEST_FIRST.index(fault.kind), default=None)

    @property
    def parted_at(self) -> int | None:
        return parting.turn if self.playback and (parting := self.playback.parting) else None

    @property
    def parted_why(self) -> str:
        return parting.why if self.playback and (parting := self.playback.parting) else ""

    def arrive(self, conversation: Conversation, subagent: bool) -> ModelRequest:
        """Take note of a request. Raises Rejected if it is one turn too many."""
        place = place_of(conversation, self._names.hide(opening_of(conversation)))
        self.log.append(request := ModelRequest.of(conversation, place))
        used = self._turns
        if self.terms.purpose == "assistant":
            self.seen.add(conversation, place)
            if not self._is_aside(place):
                self.own_tools |= place.tools
            used = max(place.turn - 1, self._turns if self._is_work(place) and not subagent else 0)
        if self.terms.max_turns is not None and used >= self.terms.max_turns:
            request.end()
            raise self.refuse(Fault("turn_limit", f"the limit of {self.terms.max_turns} turns was reached"))
        return request

    def chose_model(self, place: Place) -> bool:
        """Whether code that the assistant tries out has named another model than the pair's."""
        return self._is_aside(place) and place.model != self.terms.model

    def refuse(self, fault: Fault) -> Rejected:
        """An error that no client tries again, for a fault that no later request makes good."""
        self.spoil(fault)
        return Rejected(400, f"orchestrate: {fault.message}")

    def spoil(self, fault: Fault) -> None:
        self._lasting_faults.setdefault(fault.kind, fault)

    def fail(self, place: Place, fault: Fault) -> None:
        self.troubles += 1
        self._open_faults[place] = fault
        for request in self.log:
            request.failed |= request.place == place and request.ended is None

    def recover(self, place: Place) -> None:
        """An answer makes good its conversation's failures, and side calls that the work did without."""
        self._open_faults = {
            failed: fault
            for failed, fault in self._open_faults.items()
            if not (failed.conversation == place.conversation and failed.turn <= place.turn)
            and not (self._is_work(place) and self._is_aside(failed))
        }

    def used(self, model: str, tokens: Tokens | None, cost: float | None) -> None:
        if model not in self.models_served:
            self.models_served += (model,)
        if tokens is not None and self.terms.on_usage:
            self.terms.on_usage(Usage(model=model, tokens=tokens, cost_usd=cost))

    def answered(
        self, conversation: Conversation, request: ModelRequest, outcome: Reply | Rejected, subagent: bool
    ) -> None:
        """The holder got a whole reply, or an error that may be its own fault."""
        place = request.place
        request.answered = isinstance(outcome, Reply)
        request.rejection = outcome if isinstance(outcome, Rejected) else None
        self.recover(place)
        if isinstance(outcome, Reply) and (
            self.terms.purpose != "assistant" or (self._is_work(place) and not subagent)
        ):
            self._take_turn(place)
        if self._recording:
            self._recording.add(conversation, place, outcome)

    def _is_work(self, place: Place) -> bool:
        return not self.own_tools.isdisjoint(place.tools)

    def _is_aside(self, place: Place) -> bool:
        """A side call, or one by code that the assistant runs, since its shell inherits the token."""
        return bool(self.own_tools) and not self._is_work(place)

    def _take_turn(self, place: Place) -> None:
        self._turns += 1
        latest, self._latest = self._latest, place
        if latest and latest.tools == place.tools and latest.opening != place.opening:
            self.compactions += place.turn < latest.turn
