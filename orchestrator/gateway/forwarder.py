"""`Forwarder`: the connections, prices and budget that all of a gateway's forwarded requests share."""

import asyncio
from dataclasses import dataclass, field

from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import Providers
from orchestrator.gateway.upstream import Upstream
from orchestrator.spend import Ledger


@dataclass
class Forwarder:
    providers: Providers
    ledger: Ledger
    prices: Prices
    upstream: Upstream = field(default_factory=Upstream)
    budget_queue: asyncio.Lock = field(default_factory=asyncio.Lock)
