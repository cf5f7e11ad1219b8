"""Download or read one docs file as text, with size limits and retries."""

import gzip
import io
import re
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from contexts.certificates import ssl_context
from contexts.corpus import limits
from contexts.corpus.addresses import without_login
from contexts.errors import ContextError, Unreachable

if TYPE_CHECKING:
    import httpx

_ATTEMPTS = 4
_LONGEST_WAIT = 30.0
_TRANSIENT = {408, 429, *range(500, 600)} - {501}
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html|head|body)[\s>]", re.I)


class DeadLink(Unreachable):
    """There is no such document, and asking again will not help."""


class ConnectionFailed(Unreachable):
    """No connection could be made to the host."""


class _Transient(Exception):
    def __init__(self, reason: str, retry_after: str = "") -> None:
        super().__init__(reason)
        self.retry_after = retry_after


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


def _document(address: str, content: bytes, media_type: str = "", charset: str | None = None) -> Document:
    content = _unpacked(content)
    text = content.decode(charset or "utf-8", "replace")
    if not charset and Document(address, text, media_type).is_html:
        from bs4.dammit import EncodingDetector

        with suppress(LookupError):
            declared = EncodingDetector.find_declared_encoding(content, is_html=True)
            text = content.decode(declared or "utf-8", "replace")
    if "\0" in text:
        raise ContextError("not UTF-8 text")
    return Document(address, re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")), media_type)


def read_file(path: Path) -> Document:
    """Raises ContextError with a reason that does not repeat the path."""
    try:
        if not path.is_file():
            raise DeadLink("not a file" if path.exists() else "no such file")
        if path.stat().st_size > limits.FILE_BYTES:
            raise limits.TooLarge
        return _document(str(path), path.read_bytes())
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
    """An HTTP client that uses the proxies and certificates which the environment names."""
    import httpx

    try:
        return httpx.Client(
            verify=ssl_context(),
            follow_redirects=True,
            timeout=httpx.Timeout(30, connect=5),
            headers={"User-Agent": "orchestrate", "Accept": "text/markdown, text/html;q=0.9, */*;q=0.8"},
        )
    except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
        reason = without_login(str(error))
        raise ContextError(f"cannot use the proxy or CA bundle variables: {reason}. Correct them.") from error


def fetch(client: "httpx.Client", url: str) -> Document:
    """Retries transient errors. Raises ContextError with a reason that does not repeat the address."""
    transient, stop = retry_if_exception_type(_Transient), stop_after_attempt(_ATTEMPTS)
    try:
        return Retrying(retry=transient, stop=stop, wait=_backoff, reraise=True)(_get, client, url)
    except _Transient as error:
        raise Unreachable(f"{error}, {_ATTEMPTS} times") from error


def _backoff(state: RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "retry_after", "")
    return min(float(asked), _LONGEST_WAIT) if asked.isdecimal() else 0.25 * 2.0**state.attempt_number


def _get(client: "httpx.Client", url: str) -> Document:
    import httpx

    try:
        with client.stream("GET", url) as response:
            if response.is_success:
                return _received(response)
            reason = f"HTTP {response.status_code}"
            if response.history:
                reason += f" at {without_login(str(response.url))}"
            if response.status_code in _TRANSIENT:
                raise _Transient(reason, response.headers.get("retry-after", ""))
            raise DeadLink(reason)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        raise ConnectionFailed(f"no connection ({error})") from error
    except httpx.TooManyRedirects as error:
        raise DeadLink("endless redirects") from error
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, ValueError) as error:
        raise DeadLink(f"not a web address ({error})") from error
    except LookupError as error:
        raise ContextError("its charset is not a text encoding") from error
    except httpx.TimeoutException as error:
        raise Unreachable("no answer in 30 seconds") from error
    except httpx.HTTPError as error:
        raise _Transient(f"a broken reply ({error})") from error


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
    address = without_login(str(response.url)).partition("#")[0]
    return _document(address, bytes(content), media_type, response.charset_encoding and response.encoding)
