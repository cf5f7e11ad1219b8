"""Classify a provider's error by its status and its error code: whose fault it is, and whether to retry."""

import json
import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Literal

from orchestrator.gateway.wire.conversation import Rejected

Kind = Literal["transient", "limit", "too_large", "setup", "budget", "turn_limit", "playback"]
MOST_SERIOUS_FIRST: tuple[Kind, ...] = (
    "setup",
    "budget",
    "limit",
    "too_large",
    "transient",
    "playback",
    "turn_limit",
)

# The providers' documented error codes. Their messages are for people, and are only passed on.
_NO_CREDIT = re.compile(
    r"billing_error|insufficient_quota|credit_balance_exhausted|\w*(spend|usage|billing_hard)_limit_(reached|exceeded)"
    r"|\w+PerDay[\w-]*"  # the id of one of Gemini's daily quotas
)
_CODE_FIELD = re.compile(rb'"(?:code|type|error_code|quotaId)":\s*"([\w-]{1,200})"')
_RATE_FIGURES = re.compile(r"Limit:? (\d+), (?:Used:? \d+, )?Requested:? (\d+)")
_BAD_REQUEST = {"invalid_request_error", "context_length_exceeded", "invalid_prompt", "INVALID_ARGUMENT"}


@dataclass(frozen=True)
class Fault:
    """Something that was not the requester's doing, or a limit that we set."""

    kind: Kind
    message: str
    retry_after: float | None = None
    """Seconds, if the provider said."""


def rejection_of(status: int, body: bytes) -> Rejected:
    """Read the error body of any of the three providers. One of another shape is kept as the message."""
    try:
        error = json.loads(body)["error"]
        fields = error if isinstance(error, dict) else {"message": error}
        text = str(fields["message"])
    except (ValueError, LookupError, TypeError):
        fields, text = {}, body.decode(errors="replace")
    code = next((fields[key] for key in ("code", "type", "status") if isinstance(fields.get(key), str)), "")
    return Rejected(status, " ".join(text.split())[:500], code)


def fault_of_status(status: int, headers: Mapping[str, str], body: bytes, billed: str) -> Fault | None:
    """None where the status leaves open whether the request or the set-up is at fault."""
    error = rejection_of(status, body)
    said, wait = f"the provider answered {status}: {error.message}", _retry_after(headers, body)
    if status == 402 or any(_NO_CREDIT.fullmatch(code.decode()) for code in _CODE_FIELD.findall(body)):
        # A 429 may name a short wait even for a limit that lasts all day.
        fix = f"Raise the limit or add credit for {billed}."
        return Fault("limit", f"{said} {fix}", None if status == 429 else wait)
    if status == 429 and (fault := _over_rate_limit(said)):
        return fault
    if status in (401, 403, 407):
        return Fault("setup", f"{said} Check {billed}.")
    if status < 400:
        return Fault(
            "setup", f"the provider answered {status}, a redirect. Give its new address as base URL."
        )
    if status in (408, 409, 425, 429, 499) or status >= 500:
        return Fault("transient", said, wait)
    return None


def outcome_of_stream(error: str) -> Fault | Rejected:
    """For a reply that ended in an error. `error` starts with the provider's code, if it sent one."""
    code = error.partition(":")[0]
    if _NO_CREDIT.fullmatch(code):
        return Fault("limit", f"the provider ended its reply: {error} Raise the limit or add credit.")
    if code in _BAD_REQUEST:
        return Rejected(400, error, code)
    return _over_rate_limit(error) or Fault("transient", f"the provider's reply broke off: {error}")


def _over_rate_limit(said: str) -> Fault | None:
    """A request that alone is larger than the rate limit has the same code as one that only has to wait."""
    figures = _RATE_FIGURES.search(said)
    if figures and int(figures[2]) > int(figures[1]):
        return Fault("too_large", f"{said} Raise the account's rate limit, or use a context that holds less.")
    return None


def _retry_after(headers: Mapping[str, str], body: bytes) -> float | None:
    in_body = re.search(rb'"retryDelay":\s*"([\d.]+)s"', body)
    value = headers.get("retry-after") or (in_body[1].decode() if in_body else "")
    try:
        seconds = float(value)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        except ValueError:
            return None
    return max(seconds, 0.0) if math.isfinite(seconds) else None
