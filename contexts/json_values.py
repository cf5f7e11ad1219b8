"""Change the strings within a JSON value."""

from collections.abc import Callable
from typing import Any


def with_texts(value: Any, change: Callable[[str], str], *, keys: bool = False) -> Any:
    """Return the value with each of its strings changed, and with `keys` also the keys of its objects."""
    if isinstance(value, dict):
        return {change(key) if keys else key: with_texts(value[key], change, keys=keys) for key in value}
    if isinstance(value, list | tuple):
        return [with_texts(item, change, keys=keys) for item in value]
    return change(value) if isinstance(value, str) else value
