"""Whose doing a failed request was, and whether trying again can help."""

import json
import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Literal

Kind = Literal["transient", "limit", "auth", "budget", "turn_limit", "playback"]
GRAVEST_FIRST: tuple[Kind, ...] = ("auth", "budget", "limit", "transient", "playback", "turn_limit")

_LIMIT = re.compile(
    r"credit balance|usage.limit|spend(ing)?.limit|insufficient.(quota|credit|balance)|billing.(error|hard)"
    r"|PerDay",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"API.key.(not.valid|invalid|expired)|organization has been disabled", re.IGNORECASE)
_EARNED = re.compile(r"(invalid_request_error|context_length_exceeded|invalid_prompt|INVALID_ARGUMENT)\b")


@dataclass(frozen=True)
class Fault:
    """Something that was not the requester's doing, or a limit that we set."""

    kind: Kind
    message: str
    retry_after: float | None = None
    """Seconds, if the provider said."""


def fault_of_status(status: int, headers: Mapping[str, str], body: bytes, billed: str) -> Fault | None:
    """None for an error that the request earned."""
    text = body.decode(errors="replace")
    said, wait = f"the provider answered {status}: {error_message(body)}", _retry_after(headers, text)
    if status == 402 or (status < 500 and _LIMIT.search(text)):
        return Fault("limit", f"{said} Raise the limit or add credit for {billed}.", wait)
    if status in (401, 403, 407) or _BAD_KEY.search(text):
        return Fault("auth", f"{said} Check {billed}.")
    if status < 400:
        return Fault("auth", f"the provider answered {status}, a redirect. Give its new address as base URL.")
    if status in (408, 409, 425, 429, 499) or status >= 500:
        return Fault("transient", said, wait)
    return None


def fault_of_stream(error: str) -> Fault | None:
    """For a reply that began well. `error` starts with the provider's own name for it, if it sent one."""
    if _LIMIT.search(error):
        return Fault("limit", f"the provider ended its reply: {error}")
    return None if _EARNED.match(error) else Fault("transient", f"the provider's reply broke off: {error}")


def error_message(body: bytes) -> str:
    """The message in any of the three providers' error bodies, or else the body's start."""
    try:
        error = json.loads(body)["error"]
        text = str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, LookupError, TypeError):
        text = body.decode(errors="replace")
    return " ".join(text.split())[:500]


def _retry_after(headers: Mapping[str, str], text: str) -> float | None:
    in_body = re.search(r'"retryDelay":\s*"([\d.]+)s"', text)
    value = headers.get("retry-after") or (in_body[1] if in_body else "")
    try:
        seconds = float(value)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        except ValueError:
            return None
    return max(seconds, 0.0) if math.isfinite(seconds) else None
