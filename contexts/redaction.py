"""Replace secrets in text that is stored or shown."""

import json
from collections.abc import Iterable, Mapping
from typing import AnyStr

SHORTEST_SECRET = 8
"""A shorter value would be found in ordinary words."""
_SHORTEST_DECLARED = 6
"""The same for a value that the user has declared to be a secret."""
REDACTED = "[redacted]"


def spellings(secrets: Iterable[str]) -> set[str]:
    """Return the forms that `redact` looks for."""
    return set(_marks(dict.fromkeys(secrets, REDACTED), SHORTEST_SECRET))


def redact(content: AnyStr, secrets: Iterable[str]) -> AnyStr:
    """Replace each secret with `[redacted]`."""
    return _replaced(content, _marks(dict.fromkeys(secrets, REDACTED), SHORTEST_SECRET))


def redact_variables(text: str, variables: Mapping[str, str]) -> str:
    """Replace the value of each secret variable with `${NAME}`."""
    marks = {value: f"${{{name}}}" for name, value in reversed([*variables.items()])}
    return _replaced(text, _marks(marks, _SHORTEST_DECLARED))


def _marks(by_secret: Mapping[str, str], shortest: int) -> dict[str, str]:
    """Return what replaces each secret that is long enough, also as JSON spells it."""
    long = (secret for secret in by_secret if len(secret) >= shortest)
    return {form: by_secret[secret] for secret in long for form in (secret, json.dumps(secret)[1:-1])}


def _replaced(content: AnyStr, marks: Mapping[str, str]) -> AnyStr:
    # The longest go first, since one secret may hold another.
    for form in sorted(marks, key=len, reverse=True):
        if isinstance(content, bytes):
            content = content.replace(form.encode(), marks[form].encode())
        else:
            content = content.replace(form, marks[form])
    return content
