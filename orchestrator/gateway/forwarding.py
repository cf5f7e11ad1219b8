"""One request on its way to a provider and back: passed on unchanged, read, and paid for."""

import asyncio
import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

import httpx
from starlette.types import Message

from assistants.transcript import Tokens
from orchestrator.gateway.faults import Fault, error_message, fault_of_status, fault_of_stream
from orchestrator.gateway.incoming import Incoming
from orchestrator.gateway.models import find_model, retired
from orchestrator.gateway.place import Place
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import Provider, Providers
from orchestrator.gateway.standin.counting import count_request, count_tokens
from orchestrator.gateway.ticket import Ticket
from orchestrator.gateway.upstream import Upstream, fault_of_connection, returned_headers
from orchestrator.gateway.wire.conversation import Conversation, Rejected, Reply, ToolUse
from orchestrator.spend import Ledger, Spend

# Inside a JSON string a quote is escaped, so a model's own text cannot match.
_LAST_EVENT = re.compile(
    rb'"message_stop"|^data: ?\[DONE\]|"response\.(?:completed|failed|incomplete)"|"finishReason": ?"[A-Z]'
    rb'|"error": ?[{"]|"type": ?"error"',
    re.MULTILINE,
)


@dataclass
class Forwarding:
    request: Incoming
    ticket: Ticket
    provider: Provider
    upstream: Upstream
    providers: Providers
    ledger: Ledger
    prices: Prices

    async def run(self) -> None:
        request = self.request
        if request.route.action != "reply":
            await self._pass_on_free_request()
            return
        conversation = request.route.codec.read_request(request.path, request.fields)
        place = self.ticket.arrive(conversation, request.subagent)
        await self._check_budget(place)
        hung_up = asyncio.ensure_future(request.receive())
        try:
            await self._pass_on(conversation, place, hung_up)
        finally:
            hung_up.cancel()

    async def _pass_on_free_request(self) -> None:
        place = Place(self.request.path, frozenset(), "", 1)
        response = await self._send(place)
        body = await self._read(response, place)
        if fault := None if response.is_success else self._fault(response, body):
            self.ticket.fail(place, fault)
        else:
            self.ticket.recover(place)
        await self.request.respond(response.status_code, returned_headers(response), body)

    async def _check_budget(self, place: Place) -> None:
        if self.ledger.exhausted():
            raise self.ticket.refuse(Fault("budget", "the budget is spent"))
        if self.ledger.limit is None or self.prices.known(place.model):
            return
        if self.ticket.chose_model(place):
            raise Rejected(400, f'orchestrate: "{place.model}" has no known price to budget with')
        # A name that a script made up has no price either. That is the script's error, and asking is free.
        if self.ticket.terms.purpose == "script" and self.provider.is_own and await self._is_unknown(place):
            raise Rejected(404, f"model: {place.model}")
        fix = "Add it to `prices` in the study file, or leave out the budget."
        raise self.ticket.refuse(Fault("budget", f'"{place.model}" has no known price to budget with. {fix}'))

    async def _is_unknown(self, place: Place) -> bool:
        if not re.fullmatch(r"\w[\w.:@-]*", place.model):
            return True
        path = f"/{'v1beta' if self.provider.api == 'gemini' else 'v1'}/models/{place.model}"
        response = await self._send(place, look_up=path)
        body = await self._read(response, place)
        if not response.is_success and (fault := self._fault(response, body)):
            self.ticket.fail(place, fault)
            raise Rejected(response.status_code, error_message(body))
        return response.status_code == 404

    async def _pass_on(
        self, conversation: Conversation, place: Place, hung_up: asyncio.Future[Message]
    ) -> None:
        try:
            response = await self._send(place)
        except asyncio.CancelledError:
            self._book(conversation, place, Reply((), error="cancelled"))
            raise
        if response.is_success:
            await self._stream(response, conversation, place, hung_up)
            return
        body = await self._read(response, place)
        if fault := self._fault(response, body) or self._missing_model(response, body, place):
            self.ticket.fail(place, fault)
        else:
            earned = Rejected(response.status_code, error_message(body))
            self.ticket.answered(conversation, place, earned, self.request.subagent)
        await self.request.respond(response.status_code, returned_headers(response), body)

    async def _stream(
        self,
        response: httpx.Response,
        conversation: Conversation,
        place: Place,
        hung_up: asyncio.Future[Message],
    ) -> None:
        """Reads to the end even if the client has gone, because the usage comes last."""
        request, sent, broken = self.request, 0, False
        chunks: list[bytes] = []
        content_type = response.headers.get("content-type", "")
        # The end is held back until the reply is accounted for: its reader may ask for the totals at once.
        holding = "text/event-stream" not in content_type
        try:
            await request.start(response.status_code, returned_headers(response))
            async for chunk in response.aiter_bytes():
                before = chunks[-1][-32:] if chunks else b""
                chunks.append(chunk)
                holding = holding or bool(_LAST_EVENT.search(before + chunk))
                if not holding:
                    await request.write(chunk, more=True)
                    sent += 1
        except httpx.HTTPError:
            broken = True
        finally:
            reply = request.route.codec.read_reply(content_type, b"".join(chunks))
            if broken and reply.tokens is None and not reply.error:
                reply = replace(reply, error="the connection broke before the usage came")
            self._book(conversation, place, reply)
            await response.aclose()
        rest = b"".join(chunks[sent:])
        if reply.error:
            rest = self.providers.redact(rest)
            self._note_broken_reply(conversation, place, reply.error)
        elif not hung_up.done():
            self.ticket.answered(conversation, place, reply, request.subagent)
        # Leaving the response unfinished drops the connection, as the provider did.
        await request.write(rest, more=broken and reply.error is not None)

    def _note_broken_reply(self, conversation: Conversation, place: Place, error: str) -> None:
        error = self.providers.redact(error.encode(errors="replace")).decode()
        if fault := fault_of_stream(error):
            self.ticket.fail(place, fault)
        else:
            self.ticket.answered(conversation, place, Rejected(400, error), self.request.subagent)

    def _book(self, conversation: Conversation, place: Place, reply: Reply) -> None:
        """A reply that does not state its usage is paid for all the same, so the ledger gets an estimate."""
        ticket, served, tokens = self.ticket, reply.model or place.model, reply.tokens
        if tokens is not None or not reply.error:
            cost = ticket.meter.add_paid(conversation.api, place, served, tokens)
        booked = tokens or Tokens(input=count_request(conversation))
        if tokens is None or reply.error:
            texts = (str(part.arguments) if isinstance(part, ToolUse) else part.text for part in reply.parts)
            booked = booked.model_copy(update={"output": max(booked.output, sum(map(count_tokens, texts)))})
        spend = Spend(
            time=datetime.now(UTC),
            purpose=ticket.terms.purpose,
            trial=ticket.terms.trial,
            model=served,
            tokens=booked,
            cost_usd=self.prices.cost_of_reply(place.model, served, booked),
            estimated=booked != tokens,
        )
        try:
            self.ledger.book(spend)
        except Exception as error:
            # The reply is paid for, so its holder still gets it.
            ticket.spoil(Fault("transient", f"the spend could not be booked: {error}"))
        ticket.used(served, tokens, cost if tokens else None)

    def _fault(self, response: httpx.Response, body: bytes) -> Fault | None:
        billed = self.providers.billed(self.provider.api, self.ticket.terms.model)
        return fault_of_status(response.status_code, response.headers, body, billed)

    def _missing_model(self, response: httpx.Response, body: bytes, place: Place) -> Fault | None:
        """A script answers for the model that it names, unless only this endpoint lacks it."""
        terms, model = self.ticket.terms, place.model
        if response.status_code not in (404, 405, 410) or self.ticket.chose_model(place):
            return None
        lives_elsewhere = not self.provider.is_own and find_model(model) and not retired(model, date.today())
        if terms.purpose == "script" and not terms.substitute and not lives_elsewhere:
            return None
        said = f'{self.provider.address} does not serve "{model}" ({error_message(body)})'
        return Fault("auth", f"{said}. It may be retired or misspelled: name another model.")

    async def _send(self, place: Place, look_up: str | None = None) -> httpx.Response:
        request = self.request
        query = "&".join(pair for pair in request.query.split("&") if not pair.startswith("key="))
        method, path, body = (
            ("GET", look_up, b"") if look_up else (request.method, request.path, request.body)
        )
        try:
            return await self.upstream.send(self.provider, method, path, query, request.headers.raw, body)
        except httpx.HTTPError as error:
            raise self._unreachable(place, error) from None

    async def _read(self, response: httpx.Response, place: Place) -> bytes:
        try:
            return self.providers.redact(await response.aread())
        except httpx.HTTPError as error:
            raise self._unreachable(place, error) from None
        finally:
            await response.aclose()

    def _unreachable(self, place: Place, error: Exception) -> Rejected:
        fault = fault_of_connection(self.provider, error)
        self.ticket.fail(place, fault)
        return Rejected(502 if fault.kind == "transient" else 400, f"orchestrate: {fault.message}")
