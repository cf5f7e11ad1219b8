"""A company's proxy and certificates, as the user's environment names them."""

import os
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")


def proxy_for(url: str) -> str | None:
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    # To a proxy, loopback is the proxy's own machine.
    if not proxy or parts.hostname in LOOPBACK or proxy_bypass(parts.netloc.rpartition("@")[2]):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def certificate_files() -> dict[str, Path]:
    """By the variable that names each."""
    named = {variable: os.environ.get(variable, "") for variable in _CERTIFICATE_VARIABLES}
    return {variable: Path(file).absolute() for variable, file in named.items() if os.access(file, os.R_OK)}
