"""Forward one request to a provider and its reply back, unchanged, and account for both."""

import asyncio
import re
from dataclasses import dataclass, replace
from datetime import date

import httpx

from orchestrator.gateway.access import Access
from orchestrator.gateway.billing import Bill, output_tokens
from orchestrator.gateway.control import send_control
from orchestrator.gateway.faults import Fault, fault_of_status, outcome_of_stream, rejection_of
from orchestrator.gateway.forwarder import Forwarder
from orchestrator.gateway.incoming import Incoming
from orchestrator.gateway.models import find_model, retired
from orchestrator.gateway.providers import Provider
from orchestrator.gateway.requests import ModelRequest
from orchestrator.gateway.turn_position import TurnPosition
from orchestrator.gateway.upstream import fault_of_connection, returned_headers
from orchestrator.gateway.wire.conversation import Conversation, Rejected, Reply
from orchestrator.spend import BUDGET_SPENT

# Inside a JSON string a quote is escaped, so a model's own text cannot match.
_LAST_EVENT = re.compile(
    rb'"message_stop"|^data: ?\[DONE\]|"response\.(?:completed|failed|incomplete)"|"finishReason": ?"[A-Z]'
    rb'|"error": ?[{"]|"type": ?"error"',
    re.MULTILINE,
)
_RETRY = b"x-should-retry"
"""The header by which the providers' SDKs are told whether to send a request again."""


@dataclass
class Forwarding:
    request: Incoming
    access: Access
    provider: Provider
    shared: Forwarder

    async def run(self) -> None:
        request = self.request
        if request.route.action != "reply":
            await self._pass_on_free_request()
            return
        conversation = request.route.codec.read_request(request.path, request.fields)
        logged = self.access.usage.arrive(conversation, request.subagent)
        hung_up = asyncio.ensure_future(request.receive())
        hung_up.add_done_callback(lambda _: logged.end())
        try:
            await self._check_priced(logged.position)
            await self._pass_on(conversation, logged)
        finally:
            hung_up.cancel()

    async def _pass_on_free_request(self) -> None:
        position = TurnPosition(self.request.path, frozenset(), "", 1)
        response = await self._send(position)
        body = await self._read(response, position)
        if fault := None if response.is_success else self._fault(response, body):
            self.access.usage.fail(position, fault)
        else:
            self.access.usage.recover(position)
        await self.request.respond(response.status_code, returned_headers(response), body)

    async def _check_priced(self, position: TurnPosition) -> None:
        if self.shared.ledger.limit is None or self.shared.prices.known(position.model):
            return
        if self.access.usage.chose_model(position):
            raise Rejected(400, f'orchestrate: "{position.model}" has no known price to budget with')
        # A name that a script made up has no price either. That is the script's error, and asking is free.
        if (
            self.access.terms.purpose == "script"
            and self.provider.is_own
            and await self._is_unknown(position)
        ):
            raise Rejected(404, f"model: {position.model}")
        fix = "Add it to `prices` in the study file, or leave out the budget."
        raise self.access.usage.refuse(
            Fault("setup", f'"{position.model}" has no known price to budget with. {fix}')
        )

    async def _is_unknown(self, position: TurnPosition) -> bool:
        if not re.fullmatch(r"\w[\w.:@-]*", position.model):
            return True
        path = f"/{'v1beta' if self.provider.api == 'gemini' else 'v1'}/models/{position.model}"
        response = await self._send(position, look_up=path)
        body = await self._read(response, position)
        if not response.is_success and (fault := self._fault(response, body)):
            self.access.usage.fail(position, fault)
            raise rejection_of(response.status_code, body)
        return response.status_code == 404

    async def _reserved(self, conversation: Conversation) -> Bill:
        terms = self.access.terms
        bill = Bill(self.shared.ledger, self.shared.prices, terms.purpose, terms.trial, conversation)
        if not await bill.reserve(self.shared.budget_queue):
            raise self.access.usage.refuse(Fault("budget", BUDGET_SPENT))
        return bill

    async def _pass_on(self, conversation: Conversation, logged: ModelRequest) -> None:
        logged.queued = True
        bill, position = await self._reserved(conversation), logged.position
        if logged.ended:  # its sender gave up while it waited for the budget
            bill.release()
            return
        logged.leave_queue()
        try:
            response = await self._send(position)
        except asyncio.CancelledError:
            self._book(bill, position, Reply((), error="cancelled"))
            raise
        except Exception:
            bill.release()
            raise
        if response.is_success:
            await self._stream(response, bill, logged)
            return
        bill.release()
        body = await self._read(response, position)
        rejection = rejection_of(response.status_code, body)
        if fault := self._fault(response, body) or await self._setup_fault(conversation, position, rejection):
            self.access.usage.fail(position, fault)
        else:
            self.access.usage.answered(conversation, logged, rejection, self.request.subagent)
        headers = returned_headers(response)
        if fault and fault.kind in ("limit", "too_large") and fault.retry_after is None:
            headers = [(name, value) for name, value in headers if name != _RETRY] + [(_RETRY, b"false")]
        await self.request.respond(response.status_code, headers, body)

    async def _stream(self, response: httpx.Response, bill: Bill, logged: ModelRequest) -> None:
        """Reads to the end even if the client has gone, because the usage comes last."""
        request, sent, broken = self.request, 0, False
        chunks: list[bytes] = []
        content_type = response.headers.get("content-type", "")

        def read() -> Reply:
            return request.route.codec.read_reply(content_type, b"".join(chunks))

        logged.output_so_far = lambda: output_tokens(read())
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
            reply = read()
            if broken and reply.tokens is None and not reply.error:
                reply = replace(reply, error="the connection broke before the usage came")
            output = output_tokens(reply)
            logged.output_so_far = lambda: output
            self._book(bill, logged.position, reply)
            await response.aclose()
        rest = b"".join(chunks[sent:])
        if reply.error:
            rest = self.shared.providers.redact(rest)
            self._note_broken_reply(bill.conversation, logged, reply.error)
        elif not logged.ended:
            logged.stated_tokens = reply.input_tokens
            self.access.usage.answered(bill.conversation, logged, reply, request.subagent)
        # Leaving the response unfinished drops the connection, as the provider did.
        await request.write(rest, more=broken and reply.error is not None)

    def _note_broken_reply(self, conversation: Conversation, logged: ModelRequest, error: str) -> None:
        outcome = outcome_of_stream(self.shared.providers.redact(error.encode(errors="replace")).decode())
        if isinstance(outcome, Rejected):
            self.access.usage.answered(conversation, logged, outcome, self.request.subagent)
        elif not logged.ended:
            self.access.usage.fail(logged.position, outcome)

    def _book(self, bill: Bill, position: TurnPosition, reply: Reply) -> None:
        spend = bill.spend_for(reply)
        if reply.tokens is not None or not reply.error:
            self.access.usage.meter.add_paid(bill.conversation.api, position, reply, spend)
        try:
            self.shared.ledger.book(spend)
        except OSError as error:
            # The reply is paid for, so the client still gets it.
            self.access.usage.fail_for_good(Fault("transient", f"the spend could not be booked: {error}"))
        self.access.usage.used(spend.model, reply.tokens and spend.tokens, spend.cost_usd)

    def _fault(self, response: httpx.Response, body: bytes) -> Fault | None:
        billed = self.shared.providers.billed(self.provider.api, self.access.terms.model)
        return fault_of_status(response.status_code, response.headers, body, billed)

    async def _setup_fault(
        self, conversation: Conversation, position: TurnPosition, error: Rejected
    ) -> Fault | None:
        """A model that is missing, or an error about the account. An assistant's is left to the verdict."""
        terms, model = self.access.terms, position.model
        if self.access.usage.chose_model(position):
            return None
        # A script answers for the model that it names, unless only this endpoint lacks it.
        chosen_by_us = terms.purpose != "script" or bool(terms.substitute)
        exists = find_model(model) and not retired(model, date.today())
        if error.status in (404, 405, 410):
            said = f'{self.provider.address} does not serve "{model}" ({error.message})'
            missing = Fault("setup", f"{said}. It may be retired or misspelled: name another model.")
            return missing if chosen_by_us or (exists and not self.provider.is_own) else None
        if terms.purpose != "assistant" and (chosen_by_us or exists):
            control = await send_control(
                self.shared, self.provider, self.request, terms.purpose, conversation
            )
            if control and control.message == error.message:
                return Fault(
                    "setup", f"the provider answers every request with {error.status}: {error.message}"
                )
        return None

    async def _send(self, position: TurnPosition, look_up: str | None = None) -> httpx.Response:
        request = self.request
        query = "&".join(pair for pair in request.query.split("&") if not pair.startswith("key="))
        method, path, body = (
            ("GET", look_up, b"") if look_up else (request.method, request.path, request.body)
        )
        try:
            return await self.shared.upstream.send(
                self.provider, method, path, query, request.headers.raw, body, self.access.terms.time_limit
            )
        except httpx.HTTPError as error:
            raise self._unreachable(position, error) from None

    async def _read(self, response: httpx.Response, position: TurnPosition) -> bytes:
        try:
            return self.shared.providers.redact(await response.aread())
        except httpx.HTTPError as error:
            raise self._unreachable(position, error) from None
        finally:
            await response.aclose()

    def _unreachable(self, position: TurnPosition, error: Exception) -> Rejected:
        fault = fault_of_connection(self.provider, error)
        self.access.usage.fail(position, fault)
        return Rejected(502 if fault.kind == "transient" else 400, f"orchestrate: {fault.message}")
