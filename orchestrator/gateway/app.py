"""The gateway's ASGI app: authenticate a request, then forward it or answer it locally."""

import asyncio
import re
from typing import TYPE_CHECKING

from starlette.datastructures import Headers, QueryParams
from starlette.types import Receive, Scope, Send

from orchestrator.gateway.access import Access
from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.faults import Fault
from orchestrator.gateway.incoming import Incoming
from orchestrator.gateway.local import answer_locally
from orchestrator.gateway.models import api_of
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import KEY_VARIABLES, Provider, Providers
from orchestrator.gateway.routes import route_of
from orchestrator.gateway.wire.conversation import Rejected
from orchestrator.log import log
from orchestrator.spend import Ledger

if TYPE_CHECKING:
    from orchestrator.gateway.forwarder import Forwarder

GRACE_SECONDS = 5
"""When a trial ends, how long to wait for a paid reply to state its usage."""


class App:
    def __init__(self, providers: Providers, ledger: Ledger, prices: Prices) -> None:
        self._providers, self._ledger, self._prices = providers, ledger, prices
        self.accesses: dict[str, Access] = {}
        self._under_way: dict[asyncio.Task[object], Access] = {}
        self._paid: set[object] = set()
        self._forwarder: Forwarder | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        in_path = re.fullmatch(r"/([tm])/([^/]+)(/.*)", scope["path"])
        path = re.sub("/+", "/", in_path[3] if in_path else scope["path"]).rstrip("/")
        headers, query = Headers(scope=scope), scope["query_string"].decode("latin-1")
        route = route_of(scope["method"], path, headers)
        request = Incoming(scope["method"], path, query, headers, route, receive, send)
        tokens = [in_path[2]] if in_path else _keys(headers, query)
        access = next(filter(None, map(self.accesses.get, tokens)), None)
        if path in ("", "/api/hello"):
            await request.reply("application/json", b"{}")
        elif access is None:
            # MCP clients probe for a sign-in, and would take a 401 for one.
            unknown = Rejected(401, "orchestrate: this key is not that of a trial under way")
            await request.reject(unknown if route.action else _not_served(request))
        else:
            await self._serve(request, access, scope if in_path and in_path[1] == "m" else None)

    async def settle(self, access: Access | None = None) -> None:
        """Cancel the requests under way for one client, or for all."""
        tasks = [task for task, holder in self._under_way.items() if access in (holder, None)]
        if paid := [task for task in tasks if task in self._paid]:
            await asyncio.wait(paid, timeout=GRACE_SECONDS)
        for task in tasks:
            task.cancel()
        if tasks:
            await asyncio.wait(tasks, timeout=GRACE_SECONDS)

    async def close(self) -> None:
        await self.settle()
        if self._forwarder:
            await self._forwarder.upstream.close()

    async def _serve(self, request: Incoming, access: Access, mounted: Scope | None) -> None:
        task = asyncio.current_task()
        assert task is not None
        self._under_way[task] = access
        try:
            if mounted is None:
                await self._answer(request, access)
            elif app := access.mounts.get(request.path.split("/")[1]):
                await app(mounted, request.receive, request.send)
            else:
                raise _not_served(request)
        except Rejected as rejected:
            await request.reject(rejected)
        except Exception as error:
            log.exception("the gateway failed")
            said = self._providers.redact(f"{type(error).__name__}: {error}".encode(errors="replace"))
            refusal = access.usage.refuse(Fault("transient", f"the gateway failed: {said.decode()}"))
            if not request.started:
                await request.reject(refusal)
        finally:
            del self._under_way[task]
            self._paid.discard(task)

    async def _answer(self, request: Incoming, access: Access) -> None:
        await request.read()
        if request.route.action is None:
            raise _not_served(request)
        terms, api = access.terms, request.route.codec.api
        source = access.usage.playback or terms.responder
        if source is None and (provider := self._provider(request, terms)):
            await self._forward(request, access, provider)
        elif source := source or terms.fallback:
            await answer_locally(request, access, source)
        elif terms.purpose == "assistant" and terms.model and api_of(terms.model) not in (api, None):
            raise Rejected(401, f"orchestrate: this trial has no {api} model")
        else:
            raise access.usage.refuse(
                Fault("setup", f"no {api} model can be reached. Set {KEY_VARIABLES[api]}.")
            )

    def _provider(self, request: Incoming, terms: AccessTerms) -> Provider | None:
        api, model = request.route.codec.api, terms.substitute or terms.model
        named = api_of(str(request.fields.get("model"))) or ("gemini" if api == "gemini" else None)
        # Code that an assistant tries out may call another provider than the pair's.
        for_another = not terms.substitute and model is not None and named == api != api_of(model)
        provider = self._providers.route(api, None if for_another else model)
        if provider and provider.is_own and terms.substitute and api_of(terms.substitute) not in (api, None):
            return None
        return provider

    async def _forward(self, request: Incoming, access: Access, provider: Provider) -> None:
        from orchestrator.gateway.forwarder import Forwarder
        from orchestrator.gateway.forwarding import Forwarding

        self._forwarder = self._forwarder or Forwarder(self._providers, self._ledger, self._prices)
        self._paid.add(asyncio.current_task())
        if access.terms.substitute and request.method == "POST":
            request.name_model(access.terms.substitute)
        await Forwarding(request, access, provider, self._forwarder).run()


def _keys(headers: Headers, query: str) -> list[str]:
    """Each protocol has its own place for the key."""
    named = [headers.get(name, "") for name in ("x-api-key", "x-goog-api-key", "authorization")]
    return [value.rpartition(" ")[2] for value in named] + QueryParams(query).getlist("key")


def _not_served(request: Incoming) -> Rejected:
    return Rejected(404, f"orchestrate: {request.method} {request.path} is not a model endpoint")
