"""What a model's name says about how to call it."""

import re


def api_name(model: str) -> str:
    """The name without `[1m]`, which is Claude Code's notation for a long window and unknown to the API."""
    return model.removesuffix("[1m]")


def is_openai_model(model: str) -> bool:
    """Whether it is one that OpenAI hosts, as opposed to one behind a compatible server."""
    return bool(re.match(r"(ft:)?(gpt-\d|o\d)", model))
