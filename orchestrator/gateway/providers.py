"""Where each protocol's requests go, and with which credential."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from assistants.assistant import Api
from contexts.redaction import SHORTEST_SECRET, redact
from orchestrator.errors import BadInput
from orchestrator.gateway.models import api_of
from orchestrator.network import LOOPBACK

KEY_VARIABLES: dict[Api, str] = {
    "anthropic": "ANTHROPIC_API_KEY",
    "openai": "OPENAI_API_KEY",
    "gemini": "GEMINI_API_KEY",
}
URL_VARIABLES: dict[Api, str] = {
    "anthropic": "ANTHROPIC_BASE_URL",
    "openai": "OPENAI_BASE_URL",
    "gemini": "GOOGLE_GEMINI_BASE_URL",
}
OWN_HOSTS: dict[Api, str] = {
    "anthropic": "api.anthropic.com",
    "openai": "api.openai.com",
    "gemini": "generativelanguage.googleapis.com",
}
KEY_HEADERS: dict[Api, str] = {
    "anthropic": "x-api-key",
    "openai": "authorization",
    "gemini": "x-goog-api-key",
}
AUTH_TOKEN, CUSTOM_HEADERS = "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS"


@dataclass(frozen=True)
class Provider:
    api: Api
    base_url: str = field(repr=False)
    key: str | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """More headers for every request, with names in lower case."""

    @property
    def address(self) -> str:
        """The base URL without any password or query."""
        parts = urlsplit(self.base_url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}".rstrip("/")

    @property
    def is_own(self) -> bool:
        return urlsplit(self.base_url).hostname == OWN_HOSTS[self.api]

    @property
    def is_loopback(self) -> bool:
        return urlsplit(self.base_url).hostname in LOOPBACK

    @property
    def root(self) -> str:
        """The base URL without the API's version, where a local server has its own endpoints."""
        return re.sub(r"/v1/?$|/$", "", self.base_url.partition("?")[0])

    def url(self, path: str, query: str) -> str:
        parts = urlsplit(self.base_url)
        root = parts.path.rstrip("/")
        if self.api == "openai" and re.search(r"/v\d", root):
            # OpenAI's SDKs take the version as part of the base URL, and other vendors put more after it.
            path = path.removeprefix("/v1")
        else:
            root = re.sub(r"/v1(beta)?$", "", root)
        return parts._replace(path=root + path, query="&".join(filter(None, (parts.query, query)))).geturl()

    def credential(self) -> dict[str, str]:
        if self.key is None or self.headers.get("authorization") == f"Bearer {self.key}":
            return dict(self.headers)
        key = f"Bearer {self.key}" if self.api == "openai" else self.key
        return {KEY_HEADERS[self.api]: key, **self.headers}


class Providers:
    def __init__(
        self,
        keys: Mapping[Api, str],
        urls: Mapping[Api, str],
        base_url: str | None = None,
        models: Iterable[str] = (),
        anthropic_headers: Mapping[str, str] | None = None,
    ) -> None:
        """`models` are the pairs' models, which tell whose key `base_url` is meant to get."""
        self._keys, self._urls, self._base_url = dict(keys), dict(urls), base_url
        self._headers: dict[Api, Mapping[str, str]] = {"anthropic": anthropic_headers or {}}
        self._meant = {api for model in models if (api := api_of(model))} or set(list(keys)[:1])

    @classmethod
    def from_environment(cls, base_url: str | None, models: Iterable[str] = ()) -> "Providers":
        keys = {api: _checked_key(name, key) for api, name, key in _variables(KEY_VARIABLES)}
        headers = _custom_headers()
        if token := os.environ.get(AUTH_TOKEN, "").strip():
            headers["authorization"] = f"Bearer {_checked_key(AUTH_TOKEN, token)}"
            keys = {"anthropic": token, **keys}
        urls = {api: _checked_url(name, url) for api, name, url in _variables(URL_VARIABLES)}
        return cls(keys, urls, _checked_url("--base-url", base_url) if base_url else None, models, headers)

    @classmethod
    def none(cls) -> "Providers":
        return cls({}, {})

    def route(self, api: Api, model: str | None = None) -> Provider | None:
        """`model` is the pair's model, when the request is for it."""
        key, own = self._keys.get(api), self._urls.get(api)
        headers = self._headers.get(api, {})
        if self._base_url and not _belongs_to_another(self._base_url, api):
            meant = api in self._meant or (model is not None and api_of(model) in (api, None))
            if meant or not (key or own):
                return Provider(api, self._base_url, key, headers)
        provider = Provider(api, own or f"https://{OWN_HOSTS[api]}", key, headers)
        return provider if key or not provider.is_own else None

    def has(self, api: Api) -> bool:
        return self.route(api) is not None

    def billed(self, api: Api, model: str | None = None) -> str:
        provider = self.route(api, model)
        if provider is None:
            return f"nothing, since {KEY_VARIABLES[api]} is not set"
        by_token = provider.headers.get("authorization") == f"Bearer {provider.key}"
        variable = AUTH_TOKEN if by_token else KEY_VARIABLES[api] if provider.key else "no key"
        return f"{variable} at {provider.address}"

    def api_for(self, model: str, apis: Sequence[Api]) -> Api | None:
        """The protocol, of those that an assistant speaks, in which the model can be reached."""
        home = api_of(model)
        if home in apis:
            return home if home and self.has(home) else None
        compatible = [api for api in apis if (to := self.route(api, model)) and not to.is_own]
        if compatible:
            return next((api for api in compatible if api in self._keys), compatible[0])
        # A name that we do not know may still be one of a provider's own, such as a fine-tuned model.
        return next((api for api in apis if self.has(api)), None) if home is None else None

    @property
    def secrets(self) -> list[str]:
        urls = filter(None, (self._base_url, *self._urls.values()))
        passwords = [password for url in urls if (password := urlsplit(url).password)]
        values = {*self._keys.values(), *passwords, *map(unquote, passwords)}
        return sorted((value for value in values if len(value) >= SHORTEST_SECRET), key=len, reverse=True)

    def redact(self, data: bytes) -> bytes:
        """For a provider's error, which may quote any header that we sent."""
        values = [value.rpartition(" ")[2] for value in self._headers["anthropic"].values()]
        return redact(data, [*self.secrets, *values])


def _variables(names: Mapping[Api, str]) -> list[tuple[Api, str, str]]:
    return [(api, name, value) for api, name in names.items() if (value := os.environ.get(name, "").strip())]


def _custom_headers() -> dict[str, str]:
    headers = {}
    for line in filter(str.strip, os.environ.get(CUSTOM_HEADERS, "").splitlines()):
        if not (header := re.fullmatch(r"\s*([\w-]+)\s*:\s*([ -~]*?)\s*", line, re.ASCII)):
            raise BadInput(f'{CUSTOM_HEADERS} has a line that is no header. Write each as "Name: value".')
        headers[header[1].lower()] = header[2]
    return headers


def _belongs_to_another(url: str, api: Api) -> bool:
    return urlsplit(url).hostname in {host for other, host in OWN_HOSTS.items() if other != api}


def _checked_key(name: str, key: str) -> str:
    if not re.fullmatch(r"[!-~]+", key):
        raise BadInput(f"{name} holds a space or a character that no key has. Set it to the key alone.")
    if key.startswith("sk-ant-oat"):
        raise BadInput(f"{name} holds a Claude.ai sign-in, which may not be relayed. Set it to an API key.")
    return key


def _checked_url(name: str, url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise BadInput(f"{name} is not an http or https address. Write it like http://localhost:11434.")
    return url.strip()
