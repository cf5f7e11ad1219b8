"""Pay for one request: reserve its cost in the ledger before it is sent, and book it afterwards."""

import asyncio
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime

from assistants.transcript import Tokens
from contexts.splitting import BYTES_PER_TOKEN, count_tokens
from orchestrator.gateway.models import find_model
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.standin.counting import count_request
from orchestrator.gateway.wire.conversation import Conversation, Reply, ToolUse
from orchestrator.spend import Admission, Ledger, Purpose, Reservation, Spend

_USUAL_OUTPUT = 1000
"""What is booked for a reply that we never saw, because the run was killed."""
_LONGEST_OUTPUT = 128_000
_TOKENIZER_MARGIN = 1.5


@dataclass
class Bill:
    ledger: Ledger
    prices: Prices
    purpose: Purpose
    trial: str | None
    conversation: Conversation
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    async def reserve(self, queue: asyncio.Lock) -> bool:
        """Wait until the request fits into the budget. False if it never will."""
        model, sent = self.conversation.model, count_request(self.conversation)
        longest = _output_limit(self.conversation)
        usual = Tokens(input=sent, output=min(longest, _USUAL_OUTPUT))
        reservation = Reservation(
            self._spend(model, usual, self.prices.cost(model, usual), estimated=True),
            least=self.prices.cost(model, Tokens(cache_read=sent)) or 0.0,
            most=self.prices.cost(model, Tokens(cache_write=int(sent * _TOKENIZER_MARGIN), output=longest))
            or 0.0,
        )
        async with queue:
            while (admission := await self._ask(reservation)) == "wait":
                await asyncio.sleep(0.05)
        return admission == "granted"

    async def _ask(self, reservation: Reservation) -> Admission:
        asking = asyncio.ensure_future(asyncio.to_thread(self.ledger.reserve, reservation))
        try:
            return await asyncio.shield(asking)
        except asyncio.CancelledError:
            await asking
            self.release()
            raise

    def release(self) -> None:
        """For a request that cost nothing."""
        self.ledger.release(self.id)

    def spend_for(self, reply: Reply) -> Spend:
        """A reply that broke off or states no usage is paid for all the same, so it gets an estimate."""
        tokens = reply.tokens or Tokens(input=count_request(self.conversation))
        if estimated := reply.tokens is None or reply.error is not None:
            tokens = tokens.model_copy(update={"output": output_tokens(reply)})
        cost = self.prices.cost_of_reply(self.conversation.model, reply, tokens)
        return self._spend(reply.model or self.conversation.model, tokens, cost, estimated=estimated)

    def _spend(self, model: str, tokens: Tokens, cost: float | None, *, estimated: bool) -> Spend:
        who = {"purpose": self.purpose, "trial": self.trial, "request": self.id}
        what = {"model": model, "tokens": tokens, "cost_usd": cost, "estimated": estimated}
        return Spend.model_validate({"time": datetime.now(UTC), **who, **what})


def output_tokens(reply: Reply) -> int:
    """As stated. A reply that is not whole states too few, so its text is counted too."""
    if reply.tokens and not reply.error:
        return reply.tokens.output
    texts = (str(part.arguments) if isinstance(part, ToolUse) else part.text for part in reply.parts)
    shown = max(sum(map(count_tokens, texts)), reply.streamed // BYTES_PER_TOKEN)
    return max(reply.tokens.output if reply.tokens else 0, shown + reply.hidden_tokens)


def _output_limit(conversation: Conversation) -> int:
    known = find_model(conversation.model)
    return conversation.max_output or (known.max_output if known else _LONGEST_OUTPUT)
