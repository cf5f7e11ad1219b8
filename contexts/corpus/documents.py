"""Fetch one file, from the web or from disk."""

import gzip
import io
import os
import re
import ssl
import time
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from contexts.corpus import limits
from contexts.corpus.addresses import without_login
from contexts.errors import ContextError, Unreachable

if TYPE_CHECKING:
    import httpx

_ATTEMPTS = 4
_LONGEST_WAIT = 30.0
_PASSING = {408, 429, *range(500, 600)} - {501}
_META_CHARSET = re.compile(rb"""<meta\b[^>]*charset=["']?([\w-]+)""", re.I)
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html|head|body)[\s>]", re.I)


class Dead(Unreachable):
    """There is no such document, and asking again will not help."""


class NoAnswer(Unreachable):
    """No connection could be made to the host."""


@dataclass(frozen=True)
class Document:
    address: str
    """After redirects. A local file's is its path."""
    text: str
    media_type: str = ""

    @property
    def is_html(self) -> bool:
        # Servers label Markdown as HTML, and HTML as text, so the content has the first word.
        labelled = "html" in self.media_type and re.match(r"\s*<(?!\?xml|urlset|sitemapindex)", self.text)
        return bool(labelled or _HTML.match(self.text))


def decode(content: bytes, encoding: str | None = None) -> str:
    """In the server's encoding, or else the one that an HTML page declares, or else UTF-8."""
    opening = content[:2048]
    if not encoding and _HTML.match(opening.decode("latin-1")) and (meta := _META_CHARSET.search(opening)):
        encoding = meta[1].decode()
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding or "utf-8", errors="replace").read()
    except (LookupError, UnicodeError):
        return decode(content, "utf-8")
    if "\0" in text:
        raise ContextError("not UTF-8 text")
    return text.removeprefix("\ufeff")


def read_file(path: Path) -> Document:
    """Raises ContextError with a reason that does not repeat the path."""
    try:
        if not path.is_file():
            raise Dead("not a file" if path.exists() else "no such file")
        if path.stat().st_size > limits.FILE_BYTES:
            raise limits.TooLarge
        return Document(str(path), decode(_unpacked(path.read_bytes())))
    except OSError as error:
        raise ContextError(error.strerror or str(error)) from error


def _unpacked(content: bytes) -> bytes:
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ContextError("a damaged gzip file") from error
    if len(content) > limits.FILE_BYTES:
        raise limits.TooLarge
    return content


def web_client() -> "httpx.Client":
    """It takes proxies from the environment, and certificates from there and from the system."""
    import certifi
    import httpx

    trusted = ssl.create_default_context()
    trusted.load_verify_locations(certifi.where())
    try:
        for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
            if bundle := os.environ.get(name):
                trusted.load_verify_locations(bundle)
        return httpx.Client(
            verify=trusted,
            follow_redirects=True,
            timeout=httpx.Timeout(30, connect=5),
            headers={"User-Agent": "orchestrate", "Accept": "text/markdown, text/html;q=0.9, */*;q=0.8"},
        )
    except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
        reason = without_login(str(error))
        raise ContextError(f"cannot use the proxy or CA bundle variables: {reason}. Correct them.") from error


def fetch(client: "httpx.Client", url: str) -> Document:
    """Waits out a busy server. Raises ContextError with a reason that does not repeat the address."""
    import httpx

    for attempt in range(1, _ATTEMPTS + 1):
        wait = 0.25 * 2**attempt
        try:
            with client.stream("GET", url) as response:
                if response.is_success:
                    return _received(response)
                reason = f"HTTP {response.status_code}"
                if response.history:
                    reason += f" at {without_login(str(response.url))}"
                if response.status_code not in _PASSING:
                    raise Dead(reason)
                asked = response.headers.get("retry-after", "")
                wait = min(float(asked), _LONGEST_WAIT) if asked.isdecimal() else wait
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise NoAnswer(f"no connection ({error})") from error
        except httpx.TooManyRedirects as error:
            raise Dead("endless redirects") from error
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, ValueError) as error:
            raise Dead(f"not a web address ({error})") from error
        except httpx.TimeoutException as error:
            raise Unreachable("no answer in 30 seconds") from error
        except httpx.HTTPError as error:
            reason = f"a broken reply ({error})"
        if attempt < _ATTEMPTS:
            time.sleep(wait)
    raise Unreachable(f"{reason}, {_ATTEMPTS} times")


def _received(response: "httpx.Response") -> Document:
    media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    if re.match(r"(image|audio|video|font)/|application/(pdf|zip)", media_type):
        raise ContextError(f"not a docs page ({media_type})")
    declared = response.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limits.FILE_BYTES:
        raise limits.TooLarge
    content, deadline = bytearray(), time.monotonic() + 120
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > limits.FILE_BYTES:
            raise limits.TooLarge
        if time.monotonic() > deadline:
            raise Unreachable("still not complete after 2 minutes")
    text = decode(_unpacked(bytes(content)), response.charset_encoding)
    return Document(without_login(str(response.url)).partition("#")[0], text, media_type)
