"""`Access`: the token and the addresses with which one trial or script uses the gateway."""

import secrets
from collections.abc import Mapping
from typing import TYPE_CHECKING
from urllib.parse import quote

from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import KEY_VARIABLES, URL_VARIABLES
from orchestrator.gateway.recording import Placeholders
from orchestrator.gateway.usage_log import UsageLog

if TYPE_CHECKING:
    from starlette.types import ASGIApp


class Access:
    def __init__(self, terms: AccessTerms, url: str, prices: Prices, hidden: Mapping[str, str]) -> None:
        self.terms, self.url = terms, url
        self.token = f"orchestrate-{secrets.token_hex(20)}"
        self.mounts: dict[str, ASGIApp] = {}
        names = Placeholders({**terms.placeholders, **hidden, "TOKEN": self.token, "GATEWAY": url})
        self.usage = UsageLog(terms, prices, names)

    def environment(self, any_key: bool = False) -> dict[str, str]:
        """For the providers' SDKs. With `any_key` the address holds the token, so a made-up key works."""
        root = f"{self.url}/t/{self.token}" if any_key else self.url
        urls = {name: f"{root}/v1" if api == "openai" else root for api, name in URL_VARIABLES.items()}
        return {**urls, **dict.fromkeys(KEY_VARIABLES.values(), self.token)}

    def mount(self, name: str, app: "ASGIApp") -> str:
        """Serve an ASGI app until the access ends, at an address that only this client knows."""
        self.mounts[name] = app
        return f"{self.url}/m/{self.token}/{quote(name)}"
