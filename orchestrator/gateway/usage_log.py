"""`UsageLog`: the requests, failures, turns and cost of one trial or script at the gateway."""

from assistants.transcript import Tokens, Usage
from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.faults import MOST_SERIOUS_FIRST, Fault
from orchestrator.gateway.meter import Meter
from orchestrator.gateway.playback import Playback
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.recording import Placeholders, Recording
from orchestrator.gateway.requests import ModelRequest
from orchestrator.gateway.sent_content import SentContent
from orchestrator.gateway.turn_position import TurnPosition, opening_of, position_of
from orchestrator.gateway.wire.conversation import Conversation, Rejected, Reply


class UsageLog:
    """The gateway's thread writes to it. A reply is accounted for before its last bytes are sent."""

    def __init__(self, terms: AccessTerms, prices: Prices, names: Placeholders) -> None:
        self.terms, self._names = terms, names
        self.meter, self.sent_content = Meter(prices), SentContent()
        self.models_served: tuple[str, ...] = ()
        self.requests: list[ModelRequest] = []
        self.provider_failures = 0
        """Failures of the provider, also those that a retry got past."""
        self.compactions = 0
        self.own_tools: set[str] = set()
        """The assistant's tools: those of its first request with any, and of later ones that overlap."""
        self._recording = Recording(terms.record, self._names) if terms.record else None
        self.playback = None if terms.playback is None else Playback(terms.playback, self._names)
        self._turns = 0
        self._latest: TurnPosition | None = None
        self._open_faults: dict[TurnPosition, Fault] = {}
        self._lasting_faults: dict[str, Fault] = {}

    @property
    def own_requests(self) -> list[ModelRequest]:
        """Without side calls, and without those of code that the assistant runs."""
        return [request for request in self.requests if not self._is_side_call(request.position)]

    @property
    def fault(self) -> Fault | None:
        """The most serious fault that no retry got past."""
        faults = [*self._lasting_faults.values(), *self._open_faults.values()]
        return min(faults, key=lambda fault: MOST_SERIOUS_FIRST.index(fault.kind), default=None)

    def arrive(self, conversation: Conversation, subagent: bool) -> ModelRequest:
        """Log a request. Raises Rejected if it is over the turn limit."""
        position = position_of(conversation, self._names.hide(opening_of(conversation)))
        self.requests.append(request := ModelRequest.of(conversation, position))
        used = self._turns
        if self.terms.purpose == "assistant":
            self.sent_content.add(conversation, position)
            if not self._is_side_call(position):
                self.own_tools |= position.tools
            used = max(
                position.turn - 1, self._turns if self._is_main_conversation(position) and not subagent else 0
            )
        if self.terms.max_turns is not None and used >= self.terms.max_turns:
            request.end()
            raise self.refuse(Fault("turn_limit", f"the limit of {self.terms.max_turns} turns was reached"))
        return request

    def chose_model(self, position: TurnPosition) -> bool:
        """Whether code that the assistant tries out has named another model than the pair's."""
        return self._is_side_call(position) and position.model != self.terms.model

    def refuse(self, fault: Fault) -> Rejected:
        """Log a permanent fault, and return an error that clients do not retry."""
        self.fail_for_good(fault)
        return Rejected(400, f"orchestrate: {fault.message}")

    def fail_for_good(self, fault: Fault) -> None:
        self._lasting_faults.setdefault(fault.kind, fault)

    def fail(self, position: TurnPosition, fault: Fault) -> None:
        self.provider_failures += 1
        self._open_faults[position] = fault
        for request in self.requests:
            request.failed |= request.position == position and request.ended is None

    def recover(self, position: TurnPosition) -> None:
        """Clear the failures of this conversation, and of side calls that the assistant went on without."""
        self._open_faults = {
            failed: fault
            for failed, fault in self._open_faults.items()
            if not (failed.conversation == position.conversation and failed.turn <= position.turn)
            and not (self._is_main_conversation(position) and self._is_side_call(failed))
        }

    def used(self, model: str, tokens: Tokens | None, cost: float | None) -> None:
        if model not in self.models_served:
            self.models_served += (model,)
        if tokens is not None and self.terms.on_usage:
            self.terms.on_usage(Usage(model=model, tokens=tokens, cost_usd=cost))

    def answered(
        self, conversation: Conversation, request: ModelRequest, outcome: Reply | Rejected, subagent: bool
    ) -> None:
        """The client got a whole reply, or an error that may be its own fault."""
        position = request.position
        request.answered = isinstance(outcome, Reply)
        request.called_tool = isinstance(outcome, Reply) and outcome.stop == "tool_use"
        request.served_by = outcome.model if isinstance(outcome, Reply) else ""
        request.rejection = outcome if isinstance(outcome, Rejected) else None
        self.recover(position)
        if isinstance(outcome, Reply) and (
            self.terms.purpose != "assistant" or (self._is_main_conversation(position) and not subagent)
        ):
            self._take_turn(position)
        if self._recording:
            self._recording.add(conversation, position, outcome)

    def _is_main_conversation(self, position: TurnPosition) -> bool:
        return not self.own_tools.isdisjoint(position.tools)

    def _is_side_call(self, position: TurnPosition) -> bool:
        """A side call, or one by code that the assistant runs, since its shell inherits the token."""
        return bool(self.own_tools) and not self._is_main_conversation(position)

    def _take_turn(self, position: TurnPosition) -> None:
        self._turns += 1
        latest, self._latest = self._latest, position
        if latest and latest.tools == position.tools and latest.opening != position.opening:
            self.compactions += position.turn <= latest.turn
