"""What a model's name says about how to call it."""

import re


def api_name(model: str) -> str:
    """The name without `[1m]`, which is Claude Code's notation for a long window and unknown to the API."""
    return model.removesuffix("[1m]")


def is_openai_model(model: str) -> bool:
    """Whether it is one that OpenAI hosts, as opposed to one behind a compatible server."""
    return bool(re.match(r"(ft:)?(gpt-\d|o\d)", model))


def needs_responses_api(model: str) -> bool:
    """Whether OpenAI refuses it tools over Chat Completions: from GPT-5.6, and its pro and codex models."""
    version = re.match(r"gpt-(\d)(?:\.(\d+))?(?!\d)", model)
    recent = version is not None and (int(version[1]), int(version[2] or 0)) >= (5, 6)
    return recent or (is_openai_model(model) and bool(re.search(r"-(pro|codex)\b", model)))
