"""Tell a provider's fault from the assistant's own, by the error that its program reports."""

import re

from assistants.assistant import Ending

_STATUS = r"(?:status|code|error|HTTP)\W{0,4}([45]\d\d)\b"
_SIGN_IN = (
    r"unauthori[sz]ed|authenticat|api key|log ?in\b|logged in|sign ?in\b|revoked|credit balance|billing"
)
_PASSING = (
    r"(rate|usage|session|weekly).limit|(hit|reached) your .*limit|quota|overloaded|high demand|unavailable"
    r"|resource.exhausted|server.error|connect|network|timed out|fetch failed"
)


def failure(message: str, status: object = None) -> Ending:
    """Only for what a program marks as an error: an answer may well discuss rate limits."""
    if not isinstance(status, int):
        named = re.search(_STATUS, message, re.IGNORECASE)
        status = int(named[1]) if named else 0
    if status in (408, 409, 429) or status >= 500:
        return Ending("infra_error", message)
    if status in (401, 402, 403, 404) or re.search(_SIGN_IN, message, re.IGNORECASE):
        return Ending("infra_error", message, fatal=True)
    if re.search(_PASSING, message, re.IGNORECASE):
        return Ending("infra_error", message)
    return Ending("crashed", message)
