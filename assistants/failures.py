"""Tell a provider's fault from the assistant's own, by the error that its program reports."""

import re

from assistants.assistant import Ending

RATE_LIMIT_WAIT = 60
OUTAGE_WAIT = 15

_STATUS = r"(?:status|code|error|HTTP)\W{0,4}([45]\d\d)\b"
_USED_UP = r"(hit|reached) your .*limit|(usage|session|weekly) limit reached"
_STATUS_BY_WORDS = {
    r"unauthori[sz]ed|authenticat|api key|log ?in\b|logged in|sign ?in\b|revoked|credit balance|billing": 401,
    r"rate.limit|quota|resource.exhausted": 429,
    r"overloaded|high demand|unavailable|server.error|connect|network|timed out|fetch failed": 503,
}


def failure(message: str, status: object = None) -> Ending:
    """An error of a program behind the gateway. The gateway saw its requests, so its words are not read."""
    if status in (401, 402, 403, 404):
        return Ending("infra_error", message, fatal=True)
    if isinstance(status, int) and (status in (408, 409, 429) or status >= 500):
        return Ending("infra_error", message)
    return Ending("crashed", message)


def direct_failure(message: str, status: object = None, *, answered: bool) -> Ending:
    """An error of a program that reaches its provider directly. Its words count where it gives no status.

    Use it only for what the program marks as an error: an answer may well discuss rate limits.
    `answered` is whether the model had said anything before.
    """
    status = status if isinstance(status, int) else _status_in(message)
    # A plan that is used up for hours has the same status as a moment's rate limit.
    if status in (429, None) and re.search(_USED_UP, message, re.IGNORECASE):
        return Ending("infra_error", message, fatal=True)
    ending = failure(message, status)
    if ending.status == "infra_error" and not ending.fatal:
        return Ending("infra_error", message, wait=RATE_LIMIT_WAIT if status == 429 else OUTAGE_WAIT)
    if ending.status == "crashed" and not answered:
        return Ending("infra_error", f"the model never answered: {message}")
    return ending


def _status_in(message: str) -> int | None:
    if named := re.search(_STATUS, message, re.IGNORECASE):
        return int(named[1])
    return next((code for words, code in _STATUS_BY_WORDS.items() if re.search(words, message, re.I)), None)
