"""Replace secrets in text that is stored or shown."""

import json
from collections.abc import Iterable
from typing import AnyStr

SHORTEST_SECRET = 8
"""A shorter value would be found in ordinary words."""


def redact(content: AnyStr, secrets: Iterable[str]) -> AnyStr:
    """Replace each secret, also as JSON spells it. The longest go first, since one may hold another."""
    forms = {form for one in secrets if len(one) >= SHORTEST_SECRET for form in (one, json.dumps(one)[1:-1])}
    for form in sorted(forms, key=len, reverse=True):
        if isinstance(content, bytes):
            content = content.replace(form.encode(), b"[redacted]")
        else:
            content = content.replace(form, "[redacted]")
    return content
